import pytest

from copytrail.monitoring.snapshot import IndexSize, take_snapshot
from crawler.history.runs import DAY, CrawlJob, State
from crawler.history.store import History

NOON = 20_000.5 * DAY
INDEX = IndexSize("/data/index.sqlite", 1200, 5_000_000)


class Past(History):
    """A history with a clock that the test moves."""

    def __init__(self, home):
        super().__init__(home, lambda: self.now)
        self.now = NOON
        self.index = INDEX
        self.service = None

    def ran(self, job, counts=None, state=State.COMPLETE, reason="finished", message=""):
        """`job` is a CrawlJob, a name, or None for a check."""
        run = self.begin("corpus" if job else "check", CrawlJob(job) if isinstance(job, str) else job)
        self.now += 60
        self.update(run.id, {"pages/indexed": 10} if counts is None else counts)
        self.end(run, state, reason, message)

    def snapshot(self):
        return take_snapshot(self, self.index, service=self.service)


@pytest.fixture
def past(tmp_path):
    return Past(tmp_path / "home")
