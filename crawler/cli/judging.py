"""The flags that say how to match and judge, shared by `compare`, `check` and the spider's `-a` arguments."""

import argparse
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from detection.checking import Rules, load_source
from detection.matching.options import METHODS, MatchOptions
from detection.report.rules import is_web_address, web_parts
from detection.report.wording import LANGUAGES
from index.errors import UsageError

DEFAULT_SEMANTIC_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_NUMBERS = ("max_missing", "unit_length", "block_characters", "block_words")
NAMES = ("method", *_NUMBERS, "thesaurus", "own", "template", "exclude", "report_language")
"""Each is a flag (`--max-missing`) and a spider argument (`-a max_missing=`)."""


@dataclass(frozen=True)
class Judging:
    options: MatchOptions
    rules: Rules
    language: str | None
    """Of the report's interface. None follows the document."""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("judging (each of --own, --template and --exclude may be repeated)").add_argument
    add("--own", action="append", metavar="FILE_OR_URL", help="the author's earlier work: counted apart")
    add("--template", action="append", metavar="FILE", help="text that everyone was given: left out of the shares")
    add("--exclude", action="append", metavar="URL_OR_DOMAIN", help="a source that is listed but does not count")
    add("--report-language", choices=LANGUAGES, help="of the report's interface (default: the document's)")
    add = parser.add_argument_group("matching").add_argument
    add("--method", choices=METHODS, help=f"how to match (default: {MatchOptions.method})")
    add("--max-missing", metavar="N", help="match a sentence when its source lacks at most N of its words")
    add("--thesaurus", action="append", metavar="FILE", help="your own synonyms, beside the shipped ones")
    add("--unit-length", metavar="N", help=f"least characters in a unit (default: {MatchOptions.unit_length})")
    add("--block-words", metavar="N", help=f"least words in a block (default: {MatchOptions.block_words})")
    add("--block-characters", metavar="N", help=f"the same in Chinese (default: {MatchOptions.block_characters})")


def spider_arguments(arguments: argparse.Namespace) -> dict[str, Any]:
    """The flags that were given, as keyword arguments for a spider."""
    return {name: value for name in NAMES if (value := getattr(arguments, name)) is not None}


def from_values(values: Mapping[str, Any], semantic: str | None = None) -> Judging:
    """Read `vars(arguments)` or a spider's arguments, and load the files that they name.

    `semantic` is the setting COPYTRAIL_SEMANTIC; None takes it from the environment.
    """
    given = {name.replace("-", "_"): value for name, value in values.items() if value not in (None, "")}
    options = MatchOptions(
        method=given.get("method", MatchOptions.method),
        thesauri=tuple(Path(name).expanduser() for name in _several(given.get("thesaurus"))),
        semantic_model=semantic_model(os.environ.get("COPYTRAIL_SEMANTIC", "") if semantic is None else semantic),
        **{name: _number(name, given[name]) for name in _NUMBERS if name in given},
    )
    language = given.get("report_language")
    if language not in (None, *LANGUAGES):
        raise UsageError(f"there is no report language {language!r}: choose one of {', '.join(LANGUAGES)}")
    own = _several(given.get("own"))
    rules = Rules(
        own=tuple(load_source(Path(name).expanduser()) for name in own if not is_web_address(name)),
        own_urls=tuple(_address("own", name) for name in own if is_web_address(name)),
        templates=tuple(load_source(Path(name).expanduser()) for name in _several(given.get("template"))),
        excluded=tuple(pattern for name in _several(given.get("exclude")) for pattern in _exclusions(name)),
    )
    return Judging(options, rules, language)


def semantic_model(setting: str) -> str | None:
    word = str(setting).strip()
    if word.lower() in ("", "0", "off", "false", "no"):
        return None
    return DEFAULT_SEMANTIC_MODEL if word.lower() in ("1", "on", "true", "yes") else word


def _number(name: str, value: Any) -> int:
    try:
        return int(value)
    except ValueError:
        raise UsageError(f"{name.replace('_', '-')} must be a whole number, not {value!r}") from None


def _several(value: Any) -> list[str]:
    """`-a` cannot be repeated, so commas part several values, unless they are within an address or a file's name."""
    values: list[str] = []
    for text in map(str, value if isinstance(value, list | tuple) else [value] if value else []):
        if os.path.exists(text):  # noqa: PTH110 (Path.exists raises on a long address)
            values.append(text)
            continue
        pieces: list[str] = []
        for piece in text.split(","):
            if pieces and is_web_address(pieces[-1]) and not _stands_alone(piece):
                pieces[-1] += f",{piece}"
            else:
                pieces.append(piece.strip())
        values += filter(None, pieces)
    return values


def _stands_alone(piece: str) -> bool:
    """Whether what follows a comma is a new value, and not the rest of `/wiki/Pushkin,_Alexander`."""
    if is_web_address(piece.strip()) or piece.startswith(" ") or os.path.exists(piece):  # noqa: PTH110
        return True
    name, _, ending = piece.partition("/")[0].rpartition(".")
    return name[:1].isalnum() and "_" not in name and ending.isalpha() and ending not in ("html", "htm", "php", "pdf")


def _address(flag: str, text: str) -> str:
    try:
        web_parts(text)
    except ValueError:
        raise UsageError(f"{flag}: {text!r} is not an address, a domain or an existing file") from None
    return text


def _exclusions(text: str) -> list[str]:
    """`example.org` may be a domain and a folder of saved pages at once."""
    path = os.path.expanduser(text)  # noqa: PTH111
    if is_web_address(text) or not (os.path.exists(path) or Path(path).is_absolute()):  # noqa: PTH110
        return [_address("exclude", text)]
    return [str(Path(path).resolve()), text]
