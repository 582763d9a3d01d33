"""Which engines a run uses, and how the settings configure them."""

from importlib import import_module

from crawler.configuration import ENGINES, NO_ENGINE, Configuration
from crawler.engines.engine import Engine
from detection.errors import UsageError
from detection.urls import is_web_address

ENGINE_CLASSES: dict[str, type[Engine]] = {
    name: getattr(import_module(f"crawler.engines.{name}"), kind) for name, kind in ENGINES.items()
}


def choose_engines(configuration: Configuration) -> list[Engine]:
    """The engines that COPYTRAIL_ENGINES names. By default: the keyless ones, and any that has been configured."""
    names = configuration.names("COPYTRAIL_ENGINES")
    if not configuration.searches_web:
        return []
    for name in names:
        if name == NO_ENGINE:
            raise UsageError("the engine 'none' keeps the text on this machine, so it cannot be named beside others")
        if name not in ENGINES:
            raise UsageError(f"there is no engine {name!r}: choose from {', '.join(ENGINES)}, or {NO_ENGINE}")
    defaults = (name for name, kind in ENGINE_CLASSES.items() if _is_default(kind, configuration))
    return [_configured(ENGINE_CLASSES[name], configuration) for name in names or defaults]


def _is_default(kind: type[Engine], configuration: Configuration) -> bool:
    return kind.by_default and (not kind.needs or any(configuration.text(kind.setting(end)) for end in kind.needs))


def _configured(kind: type[Engine], configuration: Configuration) -> Engine:
    values = {suffix: configuration.text(kind.setting(suffix)) for suffix in ("URL", "KEY", *kind.needs)}
    if missing := [kind.setting(suffix) for suffix in kind.needs if not values[suffix]]:
        raise UsageError(f"the engine {kind.name} needs {' and '.join(missing)}")
    values["URL"] = values["URL"] or kind.default_url
    if not is_web_address(values["URL"]):
        raise UsageError(f"{kind.setting('URL')} must be an address that starts with http:// or https://")
    if not (values["KEY"].isascii() and values["KEY"].isprintable()):
        raise UsageError(f"{kind.setting('KEY')} holds characters that no key has: copy it again")
    delay = configuration.number(kind.setting("DELAY"), kind.default_delay)
    return kind(delay=delay, **{suffix.lower(): value for suffix, value in values.items()})
