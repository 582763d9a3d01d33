"""How a run ends: by itself, at its deadline, on Ctrl-C or on an error, and with which exit code."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self, TypeVar

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider

from crawler.configuration import Configuration
from crawler.exit_codes import ExitCode
from crawler.middlewares.losses import PageLost
from index.errors import CopytrailError, UsageError

logger = logging.getLogger(__name__)

EXPECTED_ERRORS = (CopytrailError, OSError)
"""What a user can put right. Anything else is a fault in the program, and gets its traceback."""

Result = TypeVar("Result")


class Stopped(asyncio.CancelledError):
    """Ends a task that asks for a download after the run has stopped."""


def verdict_on(error: BaseException) -> tuple[ExitCode, str]:
    if isinstance(error, EXPECTED_ERRORS):
        return ExitCode.WRONG_USAGE if isinstance(error, UsageError) else ExitCode.FAILED, str(error)
    return ExitCode.FAILED, f"internal error ({type(error).__name__}: {error}); please report it, with the traceback"


class StoppableSpider(Spider):
    """A spider that can stop at once. Scrapy alone would sit out every download that it has begun."""

    exit_code = ExitCode.COMPLETE
    error: str | None = None
    """Why the run failed, in one line."""
    stopped: str | None = None
    """Why the run was cut short: `deadline`, `interrupted`, `failed`, or what was passed to `stop`."""

    configuration: Configuration
    _ended: asyncio.Future[Any]
    _tasks: set[asyncio.Task[Any]]
    _threads: ThreadPoolExecutor
    _closing: asyncio.Task[None] | None = None
    _started = False

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.configuration = Configuration(crawler.settings)
        spider._ended = asyncio.get_running_loop().create_future()
        spider._tasks = set()
        # Not asyncio's own threads, which slow name look-ups can all occupy.
        spider._threads = ThreadPoolExecutor(8, "spider")
        crawler.signals.connect(spider._on_engine_started, signals.engine_started)
        crawler.signals.connect(spider._on_idle, signals.spider_idle)
        return spider

    async def in_thread(self, function: Callable[..., Result], *arguments: Any) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._threads, function, *arguments)

    def spawn(self, coroutine: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
        """Start a task that keeps the spider open, fails the run if it raises, and is cancelled by a stop."""
        task = asyncio.ensure_future(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._on_task_done)
        if self.ended:
            task.cancel()
        return task

    @property
    def ended(self) -> bool:
        """Nothing more will be downloaded."""
        return self._ended.done()

    async def unless_ended(self, work: Awaitable[Result]) -> Result:
        """Wait for the work, but cancel it and raise PageLost as soon as the run ends."""
        task = asyncio.ensure_future(work)
        try:
            if not self.ended:
                await asyncio.wait([task, self._ended], return_when=asyncio.FIRST_COMPLETED)
            if not task.done():
                raise PageLost("stopped", "the run ended first")
            return task.result()
        finally:
            task.cancel()

    def stop_after(self, seconds: float) -> None:
        """Set the deadline. 0 means none."""
        if seconds:
            asyncio.get_running_loop().call_later(seconds, self.stop, "deadline")

    def stop(self, reason: str) -> None:
        if self.ended:
            return
        self.stopped = reason
        if reason in ("deadline", "interrupted"):
            self.exit_code = ExitCode.INCOMPLETE
        self.end()

    def fail(self, error: BaseException) -> None:
        """End the run on an error. Only the first one is told: the others follow from it."""
        if self.error is None:
            if not isinstance(error, EXPECTED_ERRORS):
                logger.error("The run failed", exc_info=error)
            self.exit_code, self.error = verdict_on(error)
            self.stop("failed")

    def end(self) -> None:
        """Abandon what is queued or under way, and close."""
        if self.ended:
            return
        self._ended.set_result(None)
        for task in self._tasks:
            task.cancel()
        if self._started:
            self._close()

    async def settle(self) -> None:
        """Wait until the spawned tasks have gone, however the spider came to close."""
        self.end()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _close(self) -> None:
        engine = self.crawler.engine
        # Requests that wait for their host's turn would otherwise be refused one delay apart.
        for slot in engine.downloader.slots.values():
            slot.delay = 0
            slot.close()
            engine.downloader._process_queue(slot)
        self._closing = asyncio.ensure_future(self._close_engine())

    async def _close_engine(self) -> None:
        engine = self.crawler.engine
        while not engine.running and self.crawler.crawling:  # it starts just after it says that it has
            await asyncio.sleep(0.01)
        if engine.spider is not None:
            await engine.close_spider_async(reason=self.stopped or "finished")

    def _on_engine_started(self) -> None:
        self._started = True
        if self.ended:
            self._close()

    def _on_task_done(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.fail(error)

    def _on_idle(self) -> None:
        if self._tasks or self.ended:
            raise DontCloseSpider
