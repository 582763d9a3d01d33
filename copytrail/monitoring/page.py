"""The dashboard's one page: no script, and nothing loaded from elsewhere."""

import re
from collections.abc import Mapping
from functools import cache, partial
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from copytrail.monitoring import wording
from copytrail.monitoring.charts import PERIODS, Period, charts
from copytrail.monitoring.health import failures
from copytrail.monitoring.snapshot import RECENT, Snapshot
from crawler.history.phrases import listed_causes, number, phrase, phrases, term
from crawler.history.store import History
from detection.messages import LANGUAGES, translated

RUNS_SHOWN = 25
# What is typed: a command between backticks, a flag, or a setting with its value if it has one.
_TYPED = re.compile(r"`([^`]+)`|(?<![\w/.-])(--[a-z][a-z-]+|[A-Z]+(?:_[A-Z]+)+\b(?:=\w+)?)", re.ASCII)


def render(
    history: History,
    snapshot: Snapshot,
    period: Period,
    language: str,
    query: Mapping[str, str],
    back: tuple[str, str] | None = None,
) -> str:
    """The page's links keep the choices in `query`."""
    template = _templates(language).get_template("dashboard.html")
    return template.render(
        snapshot=snapshot,
        failures=failures(snapshot),
        runs=snapshot.shown(RUNS_SHOWN),
        charts=charts(history, snapshot, period),
        period=period,
        periods=PERIODS,
        recent=wording.duration(RECENT),
        language=language,
        languages={one: phrases(one) for one in LANGUAGES},
        link=lambda **choice: f"?{urlencode({**query, **choice})}",
        back=back,
    )


@cache
def _templates(language: str) -> Environment:
    """Every message that a template prints comes out in the language."""
    made = Environment(
        loader=PackageLoader("copytrail.monitoring"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: translated(value, language),
    )
    made.globals.update(say=phrase, term=term)
    made.filters.update(
        number=number,
        causes=listed_causes,
        ago=wording.ago,
        duration=wording.duration,
        seconds=wording.seconds,
        file_size=wording.file_size,
        moment=wording.moment,
        with_code=partial(_with_code, language=language),
    )
    return made


def _with_code(message: str, language: str) -> Markup:
    """The message as HTML. Only the `code` elements are markup: all of its text is escaped."""
    text, parts, end = translated(message, language), [], 0
    for typed in _TYPED.finditer(text):
        parts += [text[end : typed.start()], Markup("<code>{}</code>").format(typed[1] or typed[2])]
        end = typed.end()
    return Markup().join([*parts, text[end:]])
