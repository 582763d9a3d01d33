"""Ask the index for its size."""

from functools import partial

from copytrail.monitoring.gauge import PATIENCE, Gauge
from copytrail.monitoring.snapshot import IndexSize
from copytrail.monitoring.wording import seconds
from crawler.history.phrases import phrase
from detection.errors import EXPECTED_ERRORS, UsageError, as_copytrail_error
from detection.settings import Configuration
from index.errors import MissingIndexError


class IndexGauge(Gauge[IndexSize]):
    def __init__(self, configuration: Configuration, patience: float = PATIENCE) -> None:
        if_late = IndexSize("", None, error=phrase("index_late", time=seconds(patience, "g")))
        super().__init__(partial(_size, configuration), if_late, patience)


def _size(configuration: Configuration) -> IndexSize:
    try:
        with configuration.open_corpus(create=False) as corpus:
            corpus.require_known()
            return IndexSize(corpus.place, len(corpus), corpus.store.size_in_bytes())
    except MissingIndexError as missing:
        return IndexSize(missing.args[0], 0)
    except EXPECTED_ERRORS as error:
        if isinstance(as_copytrail_error(error), UsageError):
            raise
        return IndexSize("", None, error=str(error))
