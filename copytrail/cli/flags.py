"""The flags that several commands share."""

import argparse
from typing import Any

from copytrail.options import OPTION_NAMES
from detection.matching.options import METHODS, MatchOptions
from detection.messages import LANGUAGES


def add_settings_flag(parser: argparse.ArgumentParser) -> None:
    text = "give a setting, in place of the environment's (may be repeated)"
    parser.add_argument(
        "-s", "--set", dest="settings", action="append", default=[], type=_assignment, metavar="NAME=VALUE", help=text
    )


def add_provenance_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("whose work it is").add_argument
    add("--author", metavar="NAME", help='part several with semicolons: "Li Wei; Anna Popova"')
    add("--author-id", metavar="ID", help="a number that the author keeps for good, which tells namesakes apart")
    add("--course", metavar="NAME", help="within one course, a platform's name for a student is one person's")
    add("--collection", metavar="NAME", help="the assignment, or a year's theses")
    add("--date", metavar="YYYY-MM-DD", help="when it was written or handed in")
    add(
        "--authors",
        metavar="CSV",
        help="a table of file, author, author_id, course, collection and date (default: authors.csv beside them)",
    )


def add_option_flags(parser: argparse.ArgumentParser) -> None:
    add_provenance_flags(parser)
    add = parser.add_argument_group(
        "judging (--own, --template, --exclude and --leave-out may be repeated)"
    ).add_argument
    add("--own", action="append", metavar="PATH_OR_URL", help="the author's earlier work: counted apart")
    add("--template", action="append", metavar="PATH", help="text that everyone was given: left out of the shares")
    add("--exclude", action="append", metavar="URL_OR_DOMAIN", help="a source that is listed but does not count")
    add("--leave-out", action="append", metavar="SECTION", help="appendix, code, or how a section's title begins")
    add("--template-common", action="store_true", help="take the text that most of the class shares for a template")
    add("--min-words", metavar="N", help="a passage of fewer matched words is listed but does not count")
    add("--report-language", choices=LANGUAGES, help="of the report's interface (default: the document's)")
    add = parser.add_argument_group("matching").add_argument
    add("--method", choices=METHODS, help=f"how to match (default: {MatchOptions.method})")
    add("--max-missing", metavar="N", help="match a sentence when its source lacks at most N of its words")
    add("--thesaurus", action="append", metavar="FILE", help="your own synonyms, beside the shipped ones")
    add("--unit-length", metavar="N", help=f"least characters in a unit (default: {MatchOptions.unit_length})")
    add("--block-words", metavar="N", help=f"least words in a block (default: {MatchOptions.block_words})")
    add("--block-characters", metavar="N", help=f"the same in Chinese (default: {MatchOptions.block_characters})")


def option_values(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in OPTION_NAMES}


def _assignment(words: str) -> tuple[str, str]:
    name, equals, value = words.partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError("write a setting as NAME=VALUE")
    return name.strip(), value
