"""Take snapshots of one installation: its history, its index, its settings and its web service."""

from collections.abc import Callable

from copytrail.monitoring.gauge import PATIENCE, Gauge
from copytrail.monitoring.index_size import IndexGauge
from copytrail.monitoring.service import ServiceState
from copytrail.monitoring.snapshot import Snapshot, take_snapshot
from copytrail.monitoring.wording import seconds
from crawler.history.phrases import phrase
from crawler.history.store import History
from detection.settings import Configuration


def snapshots(
    history: History, configuration: Configuration, read_service: Callable[[], ServiceState | None]
) -> Callable[[], Snapshot]:
    index_gauge = IndexGauge(configuration)
    if_late = ServiceState(error=phrase("database_late", time=seconds(PATIENCE, "g")))
    service_gauge = Gauge[ServiceState | None](read_service, if_late)

    def take() -> Snapshot:
        index, service = index_gauge.start(), service_gauge.start()
        return take_snapshot(history, index(), configuration.engines, service())

    return take
