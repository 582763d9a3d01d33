"""Ask the index for its size, and answer in time even when it does not."""

import threading
from collections.abc import Callable
from concurrent.futures import Future

from copytrail.monitoring.snapshot import IndexSize, Snapshot, take_snapshot
from crawler.history.store import History
from detection.errors import EXPECTED_ERRORS, UsageError, as_copytrail_error
from detection.settings import Configuration
from index.errors import MissingIndexError

PATIENCE = 8.0  # seconds; Prometheus gives a scrape 10


class IndexGauge:
    """Measures the index, one request at a time, so that a hung server does not gather a thread for each scrape."""

    def __init__(self, configuration: Configuration, patience: float = PATIENCE) -> None:
        self._configuration = configuration
        self._patience = patience
        self._guard = threading.Lock()
        self._answer: Future[IndexSize] | None = None

    def measure(self) -> IndexSize:
        with self._guard:
            if self._answer is None or self._answer.done():
                self._answer = Future()
                threading.Thread(target=self._ask, args=(self._answer,), daemon=True).start()
            answer = self._answer
        try:
            return answer.result(self._patience)
        except TimeoutError:
            return IndexSize("", None, error=f"the index did not answer within {self._patience:g} s")

    def _ask(self, answer: Future[IndexSize]) -> None:
        try:
            answer.set_result(self._size())
        except Exception as error:  # noqa: BLE001 - raised in whoever waits
            answer.set_exception(error)

    def _size(self) -> IndexSize:
        try:
            with self._configuration.open_corpus(create=False) as corpus:
                corpus.require_known()
                return IndexSize(corpus.place, len(corpus), corpus.store.size_in_bytes())
        except MissingIndexError as missing:
            return IndexSize(missing.args[0], 0)
        except EXPECTED_ERRORS as error:
            if isinstance(as_copytrail_error(error), UsageError):
                raise
            return IndexSize("", None, error=str(error))


def snapshots(history: History, configuration: Configuration) -> Callable[[], Snapshot]:
    gauge = IndexGauge(configuration)
    return lambda: take_snapshot(history, gauge.measure(), configuration.engines)
