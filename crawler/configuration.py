"""The COPYTRAIL_* settings, from the environment and from `-s NAME=VALUE`. It loads without Scrapy."""

import argparse
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from platformdirs import user_data_path

from crawler.setting_names import PREFIX, refuse_general_slips, refuse_unknown
from index.errors import UsageError

if TYPE_CHECKING:
    from detection.corpus import Corpus

_SWITCHES = dict.fromkeys(("1", "on", "true", "yes"), True) | dict.fromkeys(("0", "off", "false", "no"), False)
_MOST_DIGITS = 18

Default = TypeVar("Default")


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.startswith(PREFIX)}


def add_settings_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-s",
        "--set",
        dest="settings",
        action="append",
        default=[],
        type=_assignment,
        metavar="NAME=VALUE",
        help="give a setting, in place of the environment's (may be repeated)",
    )


def _assignment(words: str) -> tuple[str, str]:
    name, equals, value = words.partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError("write a setting as NAME=VALUE")
    return name.strip(), value


@dataclass(frozen=True)
class Configuration:
    """Settings by name, each read as the type that its user expects. An empty value counts as unset."""

    values: Mapping[str, Any] = field(repr=False)  # they hold keys and passwords

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> Self:
        refuse_unknown(name for name, _ in arguments.settings)
        refuse_general_slips(environment())
        return cls(environment() | dict(arguments.settings))

    def text(self, name: str, default: str = "") -> str:
        value = self.values.get(name)
        return ("" if value is None else str(value).strip()) or default

    def names(self, name: str) -> tuple[str, ...]:
        """A list written with commas or spaces, in lower case and without repeats."""
        return tuple(dict.fromkeys(self.text(name).lower().replace(",", " ").split()))

    def choice(self, name: str, choices: Sequence[str]) -> str:
        """One of the choices, in any letter case. The first is the default."""
        text = self.text(name, choices[0])
        for choice in choices:
            if choice.lower() == text.lower():
                return choice
        raise UsageError(f"{name} is {text!r}: it must be one of {', '.join(choices)}")

    def switch(self, name: str, default: bool = False) -> bool:
        if not (text := self.text(name)):
            return default
        if text.lower() not in _SWITCHES:
            raise UsageError(f"{name} is {text!r}: it must be on or off (or 1 or 0)")
        return _SWITCHES[text.lower()]

    def integer(self, name: str, default: Default, minimum: int = 0) -> int | Default:
        if not (text := self.text(name)):
            return default
        if not (text.isdecimal() and len(text) <= _MOST_DIGITS and int(text) >= minimum):
            raise UsageError(f"{name} is {text!r}: it must be a whole number, {minimum} or more")
        return int(text)

    def number(self, name: str, default: Default, minimum: float = 0) -> float | Default:
        if not (text := self.text(name)):
            return default
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not minimum <= number < math.inf:
            raise UsageError(f"{name} is {text!r}: it must be a number such as 2 or 1.5, {minimum:g} or more")
        return number

    @property
    def home(self) -> Path:
        """The folder of the embedded index and the run history. Whoever first writes there creates it."""
        chosen = self.text("COPYTRAIL_HOME")
        home = Path(chosen).expanduser().absolute() if chosen else user_data_path("copytrail", appauthor=False)
        if home.exists() and not home.is_dir():
            raise UsageError(f"COPYTRAIL_HOME is {home}, which is a file: it must name a folder")
        return home

    def open_corpus(self, *, create: bool = True, allow_stale: bool = False) -> "Corpus":
        from detection.corpus import Corpus  # slow to load, and several commands have no use for it

        return Corpus.open(
            self.text("COPYTRAIL_INDEX"),
            home=self.home,
            api_key=self.text("COPYTRAIL_INDEX_API_KEY"),
            password=self.text("COPYTRAIL_INDEX_PASSWORD"),
            ca_file=self.text("COPYTRAIL_INDEX_CA_FILE"),
            create=create,
            allow_stale=allow_stale,
        )
