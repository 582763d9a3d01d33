"""Which engines a run uses, and how the settings configure them."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from crawler.configuration import Configuration
from crawler.engines.baidu import Baidu
from crawler.engines.brave import Brave
from crawler.engines.duckduckgo import DuckDuckGo
from crawler.engines.engine import Engine
from crawler.engines.google import Google
from crawler.engines.openalex import OpenAlex
from crawler.engines.qianfan import Qianfan
from crawler.engines.searxng import Searxng
from crawler.engines.wikipedia import Wikipedia
from crawler.engines.yandex import Yandex
from index.errors import UsageError

# Where several are free to take a query, the earliest gets it.
_KINDS: tuple[type[Engine], ...] = (Searxng, Yandex, Qianfan, Google, Brave, DuckDuckGo, Baidu, Wikipedia, OpenAlex)
ENGINES = {kind.name: kind for kind in _KINDS}
NONE = "none"


def named_engines(configuration: Configuration, names: str | None) -> tuple[str, ...]:
    """The names in the `engines` argument, or else in the setting. Empty if the user has made no choice."""
    return Configuration({"engines": names}).names("engines") or configuration.names("COPYTRAIL_ENGINES")


def choose_engines(configuration: Configuration, names: Sequence[str]) -> list[Engine]:
    """The named engines. By default: the keyless ones, and any that has been configured."""
    if list(names) == [NONE]:
        return []
    for name in names:
        if name == NONE:
            raise UsageError("the engine 'none' keeps the text on this machine, so it cannot be named beside others")
        if name not in ENGINES:
            raise UsageError(f"there is no engine {name!r}: choose from {', '.join(ENGINES)}, or {NONE}")
    kinds = [ENGINES[name] for name in names] or [kind for kind in _KINDS if _is_default(kind, configuration)]
    return [_configured(kind, configuration) for kind in kinds]


def _is_default(kind: type[Engine], configuration: Configuration) -> bool:
    return kind.by_default and (not kind.needs or any(configuration.text(kind.setting(end)) for end in kind.needs))


def _configured(kind: type[Engine], configuration: Configuration) -> Engine:
    values = {suffix: configuration.text(kind.setting(suffix)) for suffix in ("URL", "KEY", *kind.needs)}
    if missing := [kind.setting(suffix) for suffix in kind.needs if not values[suffix]]:
        raise UsageError(f"the engine {kind.name} needs {' and '.join(missing)}")
    values["URL"] = values["URL"] or kind.default_url
    if not _is_web_address(values["URL"]):
        raise UsageError(f"{kind.setting('URL')} must be an address that starts with http:// or https://")
    if not (values["KEY"].isascii() and values["KEY"].isprintable()):
        raise UsageError(f"{kind.setting('KEY')} holds characters that no key has: copy it again")
    delay = configuration.number(kind.setting("DELAY"), kind.default_delay)
    return kind(delay=delay, **{suffix.lower(): value for suffix, value in values.items()})


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
