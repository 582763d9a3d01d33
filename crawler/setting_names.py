"""The names of copytrail's settings, so that a misspelt one is refused. `COPYTRAIL_ENGNES=none` must not search."""

from collections.abc import Iterable
from difflib import get_close_matches

from index.errors import UsageError

PREFIX = "COPYTRAIL_"
GENERAL = (
    "COPYTRAIL_ALLOW_PRIVATE_HOSTS",
    "COPYTRAIL_BROWSER",
    "COPYTRAIL_CACHE_HOURS",
    "COPYTRAIL_CONTACT",
    "COPYTRAIL_DEADLINE",
    "COPYTRAIL_ENGINES",
    "COPYTRAIL_EXTRACTION_TIMEOUT",
    "COPYTRAIL_FRESH_DAYS",
    "COPYTRAIL_HOME",
    "COPYTRAIL_INDEX",
    "COPYTRAIL_INDEX_API_KEY",
    "COPYTRAIL_INDEX_CA_FILE",
    "COPYTRAIL_INDEX_PASSWORD",
    "COPYTRAIL_QUERY_BUDGET",
    "COPYTRAIL_QUERY_LENGTH",
    "COPYTRAIL_REDIS_URL",
    "COPYTRAIL_SEMANTIC",
    "COPYTRAIL_WORKERS",
)
ALIKE = 0.85  # of two names after the prefix; less would take other programs' variables for slips


def engine_settings() -> list[str]:
    from crawler.engines.choice import ENGINES  # loads Scrapy, which most commands do without

    return [
        kind.setting(end) for kind in ENGINES.values() for end in dict.fromkeys(("URL", "DELAY", "KEY", *kind.needs))
    ]


def refuse_unknown(names: Iterable[str], *, only_slips: bool = False) -> None:
    """`only_slips` is for the environment, where Kubernetes and scripts put COPYTRAIL_* variables of their own."""
    for name in names:
        if not name.upper().startswith(PREFIX) or name in GENERAL or name in engine_settings():
            continue
        known = [setting.removeprefix(PREFIX) for setting in (*GENERAL, *engine_settings())]
        if alike := get_close_matches(name.upper().removeprefix(PREFIX), known, 1, ALIKE):
            raise UsageError(f"there is no setting {name}: did you mean {PREFIX}{alike[0]}?")
        if not only_slips:
            raise UsageError(f"there is no setting {name}: docs/settings.md lists them")


def refuse_general_slips(names: Iterable[str]) -> None:
    """For commands that ask no engine: a misspelt COPYTRAIL_INDEX must not send `add` to another index."""
    general = [setting.removeprefix(PREFIX) for setting in GENERAL]
    refuse_unknown(
        (name for name in names if get_close_matches(name.removeprefix(PREFIX), general, 1, ALIKE)), only_slips=True
    )
