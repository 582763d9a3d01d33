"""The flags that several commands share."""

import argparse
from typing import Any

from copytrail.options import OPTION_NAMES
from detection.matching.options import METHODS, MatchOptions
from detection.messages import LANGUAGES


def add_settings_flag(parser: argparse.ArgumentParser) -> None:
    text = "override a setting of the environment (may be repeated)"
    parser.add_argument(
        "-s", "--set", dest="settings", action="append", default=[], type=_assignment, metavar="NAME=VALUE", help=text
    )


def add_provenance_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("whose work it is").add_argument
    add("--author", metavar="NAME", help='the author, or several with semicolons: "Li Wei; Anna Popova"')
    add("--author-id", metavar="ID", help="the author's permanent id, such as a student number")
    add("--course", metavar="NAME", help="the course; within it, works under one name are by one person")
    add("--collection", metavar="NAME", help="the set that the work belongs to, such as an assignment")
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
    add("--own", action="append", metavar="PATH_OR_URL", help="the author's earlier work, which counts as own")
    add("--template", action="append", metavar="PATH", help="text that everyone was given: left out of the shares")
    add("--exclude", action="append", metavar="URL_OR_DOMAIN", help="list this source, but do not count it")
    add("--leave-out", action="append", metavar="SECTION", help="appendix, code, or a section title's first words")
    add("--template-common", action="store_true", help="treat text that most of the class shares as a template")
    add("--min-words", metavar="N", help="list passages of fewer than N matched words, but do not count them")
    add("--report-language", choices=LANGUAGES, help="the language of the report's labels (default: the work's)")
    add = parser.add_argument_group("matching").add_argument
    add("--method", choices=METHODS, help=f"how to match (default: {MatchOptions.method})")
    add("--max-missing", metavar="N", help="match a sentence when its source lacks at most N of its words")
    add("--thesaurus", action="append", metavar="FILE", help="a file of your own synonyms, added to the built-in ones")
    add("--unit-length", metavar="N", help=f"fewest characters in a unit (default: {MatchOptions.unit_length})")
    add("--block-words", metavar="N", help=f"fewest words in a block (default: {MatchOptions.block_words})")
    add("--block-characters", metavar="N", help=f"likewise for Chinese (default: {MatchOptions.block_characters})")


def option_values(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in OPTION_NAMES}


def _assignment(words: str) -> tuple[str, str]:
    name, equals, value = words.partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError("write a setting as NAME=VALUE")
    return name.strip(), value
