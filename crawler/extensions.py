"""The Scrapy extension that writes a spider's counts into the run history as it goes."""

import threading
from contextlib import suppress

from scrapy import signals
from scrapy.crawler import Crawler

from crawler.fetching.component import Component
from crawler.history.counts import Counts, counts_in
from crawler.history.store import History
from index.errors import StoreError

SAVE_EVERY = 2.0  # seconds; a killed run's counts are at most this old


class StatsRecorder(Component):
    """Saves the `copytrail/...` stats from a thread, so that a slow disk never holds up the downloads."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._closed = threading.Event()
        self._saver = threading.Thread(target=self._keep_saving, name="run history", daemon=True)
        crawler.signals.connect(self._begin, signals.spider_opened)
        crawler.signals.connect(self._end, signals.spider_closed)

    def _begin(self) -> None:
        self._saver.start()

    def _end(self) -> None:
        self._closed.set()
        self._saver.join()

    def _keep_saving(self) -> None:
        history, is_last = History(self.spider.configuration.home), False
        saved: Counts = {}
        while self.spider.run_id is not None and not is_last:
            is_last = self._closed.wait(SAVE_EVERY)
            # A save is a sign of progress, so the same counts are not saved again.
            if (counts := counts_in(self.crawler.stats.get_stats().copy())) != saved:
                with suppress(StoreError):
                    history.update(self.spider.run_id, counts)
                    saved = counts
