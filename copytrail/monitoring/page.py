"""The dashboard's one page: no script, and nothing loaded from elsewhere."""

from jinja2 import Environment, PackageLoader

from copytrail.monitoring import wording
from copytrail.monitoring.charts import PERIODS, Period, charts
from copytrail.monitoring.health import failures
from copytrail.monitoring.snapshot import RECENT, Snapshot
from crawler.history.store import History

RUNS_SHOWN = 25

_TEMPLATES = Environment(
    loader=PackageLoader("copytrail.monitoring"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_TEMPLATES.filters.update(
    number="{:,}".format,
    counted=wording.counted,
    duration=wording.duration,
    file_size=wording.file_size,
    listed=wording.listed,
    moment=wording.moment,
)


def render(history: History, snapshot: Snapshot, period: Period, back: tuple[str, str] | None = None) -> str:
    return _TEMPLATES.get_template("dashboard.html").render(
        snapshot=snapshot,
        failures=failures(snapshot),
        runs=snapshot.shown(RUNS_SHOWN),
        charts=charts(history, snapshot, period),
        period=period,
        periods=PERIODS,
        recent=RECENT,
        back=back,
    )
