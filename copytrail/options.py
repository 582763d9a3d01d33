"""The options of a check or a comparison, as flags, spider arguments and the Python API all give them."""

import datetime
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self, TypedDict

from detection.errors import UsageError
from detection.judging.rules import Rules, web_parts
from detection.library.files import found_files
from detection.matching.options import MatchOptions
from detection.meaning.sentence_model import sentence_model
from detection.provenance import provenance_of
from detection.report.wording import require_interface_language
from detection.settings import Configuration, parse_integer, parse_switch
from detection.source import Source
from detection.urls import has_web_scheme
from index.records import Provenance

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
ReportLanguage = Literal["en", "ru", "zh"]

_NUMBERS = ("max_missing", "unit_length", "block_characters", "block_words")


class OptionValues(TypedDict, total=False):
    """The options of a check. Each is also a flag (`--max-missing`) and a spider argument."""

    author: str
    author_id: str
    course: str
    collection: str
    date: str | datetime.date
    authors: PathLike
    own: Paths
    template: Paths
    exclude: Paths
    leave_out: str | Iterable[str]
    template_common: bool
    min_words: int
    report_language: ReportLanguage
    method: Literal["sentences", "units", "blocks"]
    thesaurus: Paths
    max_missing: int
    unit_length: int
    block_characters: int
    block_words: int


OPTION_NAMES = tuple(OptionValues.__annotations__)


@dataclass(frozen=True)
class Options:
    """The options, checked, and with the files and the model that they name loaded."""

    matching: MatchOptions
    rules: Rules
    report_language: str | None = None
    keep: bool = False
    provenance: Provenance = Provenance()
    author_list: Path | None = None

    @classmethod
    def load(cls, values: Mapping[str, Any], configuration: Configuration, *, keep: bool = False) -> Self:
        """An unknown name is refused: ignoring the slip `engine=none` would send the text to the default engines."""
        if unknown := sorted(values.keys() - OPTION_NAMES):
            raise UsageError(f"there is no argument {unknown[0]!r}: docs/commands.md lists them")
        given = {name: value for name, value in values.items() if value not in (None, "")}
        matching = MatchOptions(
            method=given.get("method", MatchOptions.method),
            thesauri=tuple(map(user_path, _several(given.get("thesaurus")))),
            semantic_model=configuration.semantic_model,
            **{name: parse_integer(name, given[name]) for name in _NUMBERS if name in given},
        )
        provenance = provenance_of(*map(given.get, ("author", "collection", "date", "course", "author_id")))
        author_list = user_path(given["authors"]) if "authors" in given else None
        own = _several(given.get("own"))
        rules = Rules(
            own=_sources([name for name in own if not has_web_scheme(name)], author_list),
            own_urls=tuple(_address("own", name) for name in own if has_web_scheme(name)),
            templates=_sources(_several(given.get("template")), None),
            excluded=tuple(pattern for name in _several(given.get("exclude")) for pattern in _exclusions(name)),
            leave_out=tuple(_several(given.get("leave_out"))),
            common_is_template=parse_switch("template_common", given.get("template_common")),
            min_words=parse_integer("min_words", given.get("min_words", 0)),
        )
        require_interface_language(given.get("report_language"))
        if matching.semantic_model:
            sentence_model(matching.semantic_model)  # so that it fails before any query is spent
        return cls(matching, rules, given.get("report_language"), keep, provenance, author_list)


def user_path(name: PathLike) -> Path:
    """A path with its `~/` expanded, as a shell does not in `-a doc=~/essay.txt`. Word's `~$essay.docx` is no home."""
    if not (text := os.fspath(name)):
        raise UsageError("a file's name is empty")
    return Path(text).expanduser() if text.startswith("~/") else Path(text)


def user_paths(names: Paths) -> list[Path]:
    paths = list(map(user_path, [names] if isinstance(names, str | os.PathLike) else names))
    if not paths:
        raise UsageError("name at least one file or folder")
    return paths


def _sources(names: list[str], author_list: Path | None) -> tuple[Source, ...]:
    """The documents in files, folders and archives. One that cannot be read would change the verdict, so it raises."""
    if not names:
        return ()
    with found_files(user_paths(names), author_list) as files:
        return tuple(file.read().as_source() for file in files if not file.is_other_type)


def _several(value: Any) -> list[str]:
    """One option's values. `-a` cannot be repeated, so commas part them, except within an address or a file's name."""
    values: list[str] = []
    for text in map(str, [value] if isinstance(value, str | os.PathLike) else value or []):
        if os.path.exists(text):
            values.append(text)
            continue
        pieces: list[str] = []
        for piece in text.split(","):
            if pieces and has_web_scheme(pieces[-1]) and not _stands_alone(piece):
                pieces[-1] += f",{piece}"
            else:
                pieces.append(piece.strip())
        values += filter(None, pieces)
    return values


def _stands_alone(piece: str) -> bool:
    """Whether what follows a comma is a new value, and not the rest of `/wiki/Pushkin,_Alexander`."""
    if has_web_scheme(piece.strip()) or piece.startswith(" ") or os.path.exists(piece):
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
    """The patterns for one `exclude` value. `example.org` may be a domain and a folder of saved pages at once."""
    path = os.path.expanduser(text)
    if has_web_scheme(text) or not (os.path.exists(path) or Path(path).is_absolute()):
        return [_address("exclude", text)]
    return [str(Path(path).resolve()), text]
