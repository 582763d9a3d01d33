"""The Scrapy extension that writes each run into the history as it goes."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

from crawler.cli.terminal import printable
from crawler.configuration import Configuration
from crawler.exit_codes import ExitCode
from crawler.monitoring.figures import EXIT_CODE, PREFIX, Counts, counts_in
from crawler.monitoring.history import History, HistoryError, OpenRun
from crawler.monitoring.runs import State
from crawler.spiders.pages import PageSpider
from index.store import StoreError

# A killed run's figures are at most this many seconds old. Each write is one small transaction.
SAVE_EVERY = 2.0
_ERROR = f"{PREFIX}error"
_PROBLEM = f"{PREFIX}problem"  # why a run is incomplete, if its spider says
_STATES = {ExitCode.COMPLETE: State.COMPLETE, ExitCode.INCOMPLETE: State.INCOMPLETE}


class RunRecorder:
    """Records the `copytrail/...` stats under COPYTRAIL_HOME. A spider's `job`, if it has one, names the run.

    A history that cannot be written costs one warning, never the run.
    """

    def __init__(self, crawler: Crawler, history: History) -> None:
        self.crawler = crawler
        self.history = history
        self._run: OpenRun | None = None
        self._ended = threading.Event()
        # A thread, so that neither a slow disk nor a busy reactor holds up the other.
        self._saver = threading.Thread(target=self._keep_saving, name="run history", daemon=True)
        self._warned = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        recorder = cls(crawler, History(Configuration(crawler.settings).home))
        crawler.signals.connect(recorder.begin, signals.spider_opened)
        crawler.signals.connect(recorder.end, signals.spider_closed)
        return recorder

    def begin(self) -> None:
        spider = self.crawler.spider
        assert spider is not None
        with self._forgiving():
            self._run = self.history.begin(spider.name, getattr(spider, "job", None))
            self._saver.start()

    def end(self, reason: str) -> None:
        if self._run is None:
            return
        self._ended.set()
        self._saver.join()
        stats = self.crawler.stats.get_stats()
        state = _STATES.get(stats.get(EXIT_CODE, ExitCode.FAILED), State.FAILED)
        with self._forgiving():
            self.history.end(
                self._run, self._counts(), state, reason, printable(stats.get(_ERROR) or stats.get(_PROBLEM, ""))
            )
            if state is not State.FAILED and isinstance(spider := self.crawler.spider, PageSpider):
                with suppress(StoreError):  # one point fewer on a chart
                    self.history.note_size(len(spider.corpus))

    def _keep_saving(self) -> None:
        assert self._run is not None
        while not self._ended.wait(SAVE_EVERY):
            with self._forgiving():
                self.history.update(self._run, self._counts())

    def _counts(self) -> Counts:
        return counts_in(self.crawler.stats.get_stats().copy())

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except HistoryError as error:
            if not self._warned:
                print(f"copytrail: this run is not being recorded: {printable(str(error))}", file=sys.stderr)
            self._warned = True
