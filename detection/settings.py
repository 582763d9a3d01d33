"""The settings as one typed value, and the functions that read a switch, a number or a list from what a user typed.

The field `query_budget` is the setting COPYTRAIL_QUERY_BUDGET, and so on. docs/settings.md describes each of them.
"""

import math
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypedDict

from msgspec import Meta, inspect
from platformdirs import user_data_path

from detection.corpus.corpus import Corpus
from detection.errors import UsageError
from detection.meaning.sentence_model import DEFAULT_MODEL
from index.opening import open_store
from index.private import tighten

PREFIX = "COPYTRAIL_"
ENGINES = (
    "searxng", "yandex", "qianfan", "google", "brave", "duckduckgo", "baidu", "wikipedia", "openalex", "references",
)  # fmt: skip
"""Where several are free to take a query, the earliest gets it."""
NO_ENGINE = "none"
SWITCHES = dict.fromkeys(("1", "on", "true", "yes"), True) | dict.fromkeys(("0", "off", "false", "no"), False)
SLIP_SIMILARITY = 0.85  # of two names after the prefix; less would take other programs' variables for slips
DEADLINE = 3600  # seconds for each document: the largest default budget at DuckDuckGo's pace, with time to fetch
_MOST_DIGITS = 18

Positive = Annotated[int, Meta(ge=1)]


@dataclass(frozen=True)
class EngineSettings:
    """COPYTRAIL_<ENGINE>_URL and the like. Each engine has defaults of its own."""

    url: str = field(default="", repr=False)
    key: str = field(default="", repr=False)
    delay: float | None = None
    folder: str = ""


class ScrapySettings(TypedDict, total=False):
    """Those of Scrapy's own settings that the docs offer. Scrapy reads their defaults from crawler/settings.py."""

    CONCURRENT_REQUESTS: Positive
    CONCURRENT_REQUESTS_PER_DOMAIN: Positive
    DOWNLOAD_DELAY: float
    DOWNLOAD_TIMEOUT: Annotated[float, Meta(ge=0.1)]
    DOWNLOAD_MAXSIZE: Positive
    REDIRECT_MAX_TIMES: int
    RETRY_TIMES: int
    ROBOTSTXT_OBEY: bool
    DOWNLOAD_VERIFY_CERTIFICATES: bool
    LOG_LEVEL: Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"]
    LOG_FILE: str


@dataclass(frozen=True, kw_only=True)
class Configuration:
    """Every setting with its default. No number is below 0. A field that may hold a secret stays out of the repr."""

    home_folder: str = ""
    """COPYTRAIL_HOME as it was given. `home` is the folder itself."""
    index: str = field(default="", repr=False)
    index_password: str = field(default="", repr=False)
    index_api_key: str = field(default="", repr=False)
    index_ca_file: str = ""
    index_shards: Positive = 1

    query_budget: Positive | None = None
    deadline: float | None = None
    fresh_days: float = 7  # longer spares more downloads, and misses more edits
    semantic: str = "off"
    engines: tuple[str, ...] = ()
    query_length: Annotated[int, Meta(ge=20)] = 38  # the control queries need 20, and Baidu reads no more than 38
    cache_hours: float = 12  # long enough to run a check again, short enough for a nightly crawl to see new results
    arxiv_url: str = field(default="https://arxiv.org", repr=False)

    public_url: str = field(default="", repr=False)
    database_url: str = field(default="", repr=False)
    files: str = ""

    oidc_issuer: str = ""
    oidc_client_id: str = ""
    oidc_client_secret: str = field(default="", repr=False)
    oidc_scopes: str = "openid profile"
    oidc_groups_claim: str = "groups"
    oidc_number_claim: str = ""
    ldap_url: str = field(default="", repr=False)
    ldap_base: str = ""
    ldap_filter: str = "(uid={name})"
    ldap_bind_dn: str = ""
    ldap_bind_password: str = field(default="", repr=False)
    ldap_ca_file: str = ""
    ldap_number_attribute: str = ""
    administrator_groups: str = ""
    examiner_groups: str = ""
    student_groups: str = ""

    contact: str = ""
    allow_private_hosts: bool = False
    browser: str = ""
    browser_sandbox: bool = True
    workers: Positive | None = None
    extraction_timeout: Annotated[float, Meta(ge=1)] = 120  # a PDF of 1,000 pages takes a fraction of it
    redis_url: str = field(default="", repr=False)

    engine_settings: Mapping[str, EngineSettings] = field(default_factory=dict)
    scrapy_settings: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """All that was given without the prefix."""
    has_own_engines: bool = False
    """The run chose its engines by a flag, whatever the settings say."""

    @classmethod
    def load(cls, overrides: Mapping[str, Any] | Iterable[tuple[str, Any]] = ()) -> Self:
        """The environment's COPYTRAIL_* settings, with the caller's over them. An empty value counts as unset."""
        environment = {name: value for name, value in os.environ.items() if name.startswith(PREFIX)}
        refuse_unknown(dict(overrides))
        refuse_unknown(environment, only_slips=True)
        given = {name: value for name, value in (environment | dict(overrides)).items() if _text(value)}
        unprefixed = {name: value for name, value in given.items() if not name.startswith(PREFIX)}
        engines = {name: EngineSettings(**_read(given, fields)) for name, fields in _ENGINE_FIELDS.items()}
        scrapy = unprefixed | _read(given, SCRAPY_SETTINGS)
        return cls(**_read(given, _OWN_FIELDS), engine_settings=engines, scrapy_settings=scrapy)

    def with_engines(self, names: str | None) -> Self:
        """The same, but for a run's own choice of engines if it has made one."""
        if names is not None and not parse_names(names):
            raise UsageError("engines is empty: name the engines, or write none to use the index alone")
        return self if names is None else replace(self, engines=parse_names(names), has_own_engines=True)

    @property
    def searches_web(self) -> bool:
        return self.engines != (NO_ENGINE,)

    @property
    def home(self) -> Path:
        """The folder of the embedded index and the run history. Whoever first writes there creates it."""
        default = user_data_path("copytrail", appauthor=False)
        home = Path(self.home_folder).expanduser().absolute() if self.home_folder else default
        if home.exists() and not home.is_dir():
            raise UsageError(f"COPYTRAIL_HOME is {home}, which is a file: it must name a folder")
        if home == default:
            tighten(home)
        return home

    @property
    def semantic_model(self) -> str | None:
        """The name or the folder of the sentence model, if it is to give its second opinion."""
        return {True: DEFAULT_MODEL, False: None, None: self.semantic}[SWITCHES.get(self.semantic.lower())]

    def open_corpus(self, *, create: bool = True) -> Corpus:
        access = self.index_api_key, self.index_password, self.index_ca_file
        store = open_store(self.index, self.home, *access, create=create, shards=self.index_shards)
        return Corpus(store, self.home)


def _fields(model: type, prefix: str, without: Iterable[str] = ()) -> dict[str, inspect.Field]:
    """The model's fields, by the names of their settings."""
    fields: Iterable[inspect.Field] = inspect.type_info(model).fields  # type: ignore[attr-defined]
    return {prefix + one.name.removesuffix("_folder").upper(): one for one in fields if one.name not in without}


_OWN_FIELDS = _fields(Configuration, PREFIX, without=("engine_settings", "scrapy_settings", "has_own_engines"))
_ENGINE_FIELDS = {
    name: _fields(EngineSettings, f"{PREFIX}{name.upper()}_", without=() if name == "yandex" else ("folder",))
    for name in ENGINES
}
SCRAPY_SETTINGS = _fields(ScrapySettings, "")
SETTINGS = [name.removeprefix(PREFIX) for fields in (_OWN_FIELDS, *_ENGINE_FIELDS.values()) for name in fields]


def refuse_unknown(names: Iterable[str], *, only_slips: bool = False) -> None:
    """Refuse misspelt names: a slip in `ENGINES=none` must not search. `only_slips` lets other programs' names pass."""
    for name in names:
        if not name.upper().startswith(PREFIX) or name.removeprefix(PREFIX) in SETTINGS:
            continue
        if alike := get_close_matches(name.upper().removeprefix(PREFIX), SETTINGS, 1, SLIP_SIMILARITY):
            raise UsageError(f"there is no setting {name}: did you mean {PREFIX}{alike[0]}?")
        if not only_slips:
            raise UsageError(f"there is no setting {name}: docs/settings.md lists them")


def parse_switch(name: str, value: object) -> bool:
    """An empty value is off. `name` is the setting or the argument, for the error."""
    if (text := _text(value) or "off").lower() not in SWITCHES:
        raise UsageError(f"{name} is {text!r}: it must be on or off (or 1 or 0)")
    return SWITCHES[text.lower()]


def parse_integer(name: str, value: object, minimum: int = 0) -> int:
    if not ((text := _text(value)).isdecimal() and len(text) <= _MOST_DIGITS and int(text) >= minimum):
        raise UsageError(f"{name} is {text!r}: it must be a whole number, {minimum} or more")
    return int(text)


def parse_names(text: str) -> tuple[str, ...]:
    """A list written with commas or spaces, in lower case and without repeats."""
    return tuple(dict.fromkeys(text.lower().replace(",", " ").split()))


def _read(given: Mapping[str, Any], fields: Mapping[str, inspect.Field]) -> dict[str, Any]:
    return {one.name: _parse(name, _text(given[name]), one.type) for name, one in fields.items() if name in given}


def _parse(name: str, text: str, kind: inspect.Type) -> Any:
    """The text as the field's type. `msgspec.convert` would refuse `on` and `.5`, which people do write."""
    match kind:
        case inspect.UnionType(types=(optional, _)):
            return _parse(name, text, optional)
        case inspect.BoolType():
            return parse_switch(name, text)
        case inspect.IntType(ge=least):
            return parse_integer(name, text, least or 0)
        case inspect.FloatType(ge=least):
            with suppress(ValueError):
                if (least or 0) <= float(text) < math.inf:
                    return float(text)
            raise UsageError(f"{name} is {text!r}: it must be a number such as 2 or 1.5, {least or 0:g} or more")
        case inspect.LiteralType(values=choices):
            if text.upper() not in choices:
                raise UsageError(f"{name} is {text!r}: it must be one of {', '.join(map(str, choices))}")
            return text.upper()
        case inspect.VarTupleType():
            return parse_names(text)
    return text


def _text(value: object) -> str:
    return "" if value is None else str(value).strip()
