"""Which engines a run uses, and how the settings configure them."""

from importlib import import_module

from crawler.engines.engine import Engine
from detection.errors import UsageError
from detection.settings import ENGINES, NO_ENGINE, Configuration, EngineSettings
from detection.urls import is_web_address

ENGINE_CLASSES: dict[str, type[Engine]] = {
    name: kind
    for name in ENGINES
    for kind in vars(import_module(f"crawler.engines.{name}")).values()
    if isinstance(kind, type) and issubclass(kind, Engine) and kind is not Engine
}


def choose_engines(configuration: Configuration) -> list[Engine]:
    """The engines that COPYTRAIL_ENGINES names. By default: the keyless ones, and any that has been configured."""
    names = configuration.engines
    if not configuration.searches_web:
        return []
    for name in names:
        if name == NO_ENGINE:
            raise UsageError("the engine 'none' keeps the text on this machine, so it cannot be named beside others")
        if name not in ENGINES:
            raise UsageError(f"there is no engine {name!r}: choose from {', '.join(ENGINES)}, or {NO_ENGINE}")
    given = {name: configuration.engine_settings.get(name, EngineSettings()) for name in ENGINES}
    defaults = (name for name, kind in ENGINE_CLASSES.items() if _is_default(kind, given[name]))
    return [configured(ENGINE_CLASSES[name], given[name]) for name in names or defaults]


def _is_default(kind: type[Engine], given: EngineSettings) -> bool:
    return kind.by_default and (not kind.needs or any(getattr(given, name) for name in kind.needs))


def configured(kind: type[Engine], given: EngineSettings) -> Engine:
    needed = {name: getattr(given, name) for name in kind.needs}
    if missing := [kind.setting(name.upper()) for name, value in needed.items() if not value]:
        raise UsageError(f"the engine {kind.name} needs {' and '.join(missing)}")
    if not is_web_address(url := given.url or kind.default_url):
        raise UsageError(f"{kind.setting('URL')} must be an address that starts with http:// or https://")
    if not (given.key.isascii() and given.key.isprintable()):
        raise UsageError(f"{kind.setting('KEY')} holds characters that no key has: copy it again")
    delay = kind.default_delay if given.delay is None else given.delay
    return kind(**{"url": url, "key": given.key, "delay": delay, **needed})
