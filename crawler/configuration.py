"""The settings: their names, and their values from the environment and from the caller. It loads without Scrapy."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self, TypeVar

from platformdirs import user_data_path

from detection.corpus.corpus import Corpus
from detection.errors import UsageError
from detection.meaning.sentence_model import DEFAULT_MODEL
from index.opening import open_store
from index.private import tighten

PREFIX = "COPYTRAIL_"
# Each module of crawler.engines, with its class. Where several are free to take a query, the earliest gets it.
ENGINES = {
    "searxng": "Searxng",
    "yandex": "Yandex",
    "qianfan": "Qianfan",
    "google": "Google",
    "brave": "Brave",
    "duckduckgo": "DuckDuckGo",
    "baidu": "Baidu",
    "wikipedia": "Wikipedia",
    "openalex": "OpenAlex",
}
NO_ENGINE = "none"
SETTINGS = (
    *("ALLOW_PRIVATE_HOSTS", "BROWSER", "BROWSER_SANDBOX", "CACHE_HOURS", "CONTACT", "DEADLINE", "ENGINES"),
    *("EXTRACTION_TIMEOUT", "FRESH_DAYS", "HOME", "INDEX", "INDEX_API_KEY", "INDEX_CA_FILE", "INDEX_PASSWORD"),
    "INDEX_SHARDS",
    *("QUERY_BUDGET", "QUERY_LENGTH", "REDIS_URL", "SEMANTIC", "WORKERS", "YANDEX_FOLDER"),
    *("DATABASE_URL", "FILES", "PUBLIC_URL"),
    *(f"{engine.upper()}_{suffix}" for engine in ENGINES for suffix in ("URL", "DELAY", "KEY")),
)
# Scrapy's own settings that the docs offer, each number with its least value.
SCRAPY_INTEGERS = dict.fromkeys(("CONCURRENT_REQUESTS", "CONCURRENT_REQUESTS_PER_DOMAIN", "DOWNLOAD_MAXSIZE"), 1)
SCRAPY_INTEGERS |= dict.fromkeys(("REDIRECT_MAX_TIMES", "RETRY_TIMES"), 0)
SCRAPY_NUMBERS = {"DOWNLOAD_DELAY": 0, "DOWNLOAD_TIMEOUT": 0.1}
SCRAPY_SWITCHES = ("DOWNLOAD_VERIFY_CERTIFICATES", "ROBOTSTXT_OBEY")
SCRAPY_SETTINGS = (*SCRAPY_INTEGERS, *SCRAPY_NUMBERS, *SCRAPY_SWITCHES, "LOG_FILE", "LOG_LEVEL")
SWITCHES = dict.fromkeys(("1", "on", "true", "yes"), True) | dict.fromkeys(("0", "off", "false", "no"), False)
SLIP_SIMILARITY = 0.85  # of two names after the prefix; less would take other programs' variables for slips
_MOST_DIGITS = 18

Default = TypeVar("Default")


def refuse_unknown(names: Iterable[str], *, only_slips: bool = False) -> None:
    """Refuse misspelt names: a slip in `ENGINES=none` must not search. `only_slips` lets other programs' names pass."""
    for name in names:
        if not name.upper().startswith(PREFIX) or name.removeprefix(PREFIX) in SETTINGS:
            continue
        if alike := get_close_matches(name.upper().removeprefix(PREFIX), SETTINGS, 1, SLIP_SIMILARITY):
            raise UsageError(f"there is no setting {name}: did you mean {PREFIX}{alike[0]}?")
        if not only_slips:
            raise UsageError(f"there is no setting {name}: docs/settings.md lists them")


@dataclass(frozen=True)
class Configuration:
    """Settings by name, each read as the type that its user expects. An empty value counts as unset."""

    values: Mapping[str, Any] = field(repr=False)  # they hold keys and passwords
    has_own_engines: bool = False
    """The run chose its engines by a flag, whatever the settings say."""

    @classmethod
    def load(cls, overrides: Mapping[str, Any] | Iterable[tuple[str, Any]] = ()) -> Self:
        """The environment's COPYTRAIL_* settings, with the caller's over them."""
        environment = {name: value for name, value in os.environ.items() if name.startswith(PREFIX)}
        refuse_unknown(dict(overrides))
        refuse_unknown(environment, only_slips=True)
        return cls(environment | dict(overrides))

    def with_engines(self, names: str | None) -> Self:
        """The same, but for a run's own choice of engines if it has made one."""
        if names is not None and not names.strip(", "):
            raise UsageError("engines is empty: name the engines, or write none to use the index alone")
        if names is None:
            return self
        return replace(self, values={**self.values, "COPYTRAIL_ENGINES": names}, has_own_engines=True)

    @property
    def searches_web(self) -> bool:
        return self.names("COPYTRAIL_ENGINES") != (NO_ENGINE,)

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
        raise UsageError(f"{name} is {text!r}: it must be one of {', '.join(dict.fromkeys(choices))}")

    def switch(self, name: str, default: bool = False) -> bool:
        if not (text := self.text(name)):
            return default
        if text.lower() not in SWITCHES:
            raise UsageError(f"{name} is {text!r}: it must be on or off (or 1 or 0)")
        return SWITCHES[text.lower()]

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
        default = user_data_path("copytrail", appauthor=False)
        home = Path(chosen).expanduser().absolute() if chosen else default
        if home.exists() and not home.is_dir():
            raise UsageError(f"COPYTRAIL_HOME is {home}, which is a file: it must name a folder")
        if home == default:
            tighten(home)
        return home

    @property
    def semantic_model(self) -> str | None:
        """The name or the folder of the sentence model, if matching by meaning is on."""
        name = self.text("COPYTRAIL_SEMANTIC", "off")
        return {True: DEFAULT_MODEL, False: None, None: name}[SWITCHES.get(name.lower())]

    def open_corpus(self, *, create: bool = True) -> Corpus:
        names = ("COPYTRAIL_INDEX_API_KEY", "COPYTRAIL_INDEX_PASSWORD", "COPYTRAIL_INDEX_CA_FILE")
        shards = self.integer("COPYTRAIL_INDEX_SHARDS", 1, minimum=1)
        store = open_store(
            self.text("COPYTRAIL_INDEX"), self.home, *map(self.text, names), create=create, shards=shards
        )
        return Corpus(store, self.home, self.semantic_model)
