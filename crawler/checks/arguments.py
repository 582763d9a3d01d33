"""The check spider's arguments, from `-a NAME=VALUE` or from the flags of `copytrail check`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from crawler.cli import judging
from crawler.configuration import Configuration
from index.errors import UsageError

NAMES = ("doc", "out", "engines", "keep", *judging.NAMES)


@dataclass(frozen=True)
class CheckArguments:
    paths: tuple[Path, ...]
    out: Path | None
    engines: str | None
    keep: bool
    judging: Mapping[str, Any]

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        """An unknown name is refused: ignoring the slip `engine=none` would send the text to the default engines."""
        values = {name.replace("-", "_"): value for name, value in given.items() if not name.startswith("_")}
        if unknown := sorted(values.keys() - NAMES):
            raise UsageError(f"check has no argument {unknown[0]!r}: it takes {', '.join(NAMES)}")
        if values.get("engines") is not None and not values["engines"].strip(", "):
            raise UsageError("engines is empty: name the engines, or write none to use the index alone")
        documents = values.get("doc") or ""
        names = [documents] if isinstance(documents, str) else documents
        if not all(names):
            raise UsageError("name the document: scrapy crawl check -a doc=FILE, or copytrail check FILE")
        return cls(
            paths=tuple(map(_path, names)),
            out=_path(values["out"]) if values.get("out") else None,
            engines=values.get("engines"),
            keep=Configuration(values).switch("keep"),
            judging={name: values[name] for name in judging.NAMES if name in values},
        )


def _path(name: str) -> Path:
    """A shell leaves the `~` in `-a doc=~/essay.txt` alone. Word's `~$essay.docx` is no home folder."""
    return Path(name).expanduser() if name.startswith("~/") else Path(name)
