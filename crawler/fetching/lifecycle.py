"""How a spider's run ends: by itself, at a limit, on Ctrl-C or on an error."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self, TypeVar

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider

from crawler.fetching.errors import FetchError
from crawler.fetching.private_api import flush_download_queues
from detection.messages import Message

Result = TypeVar("Result")


class StoppableSpider(Spider):
    """A spider whose work is one coroutine, `run`. It can stop at once, where Scrapy would finish every download."""

    error: BaseException | None = None
    """What made the run fail. Only the first error is kept: the others follow from it."""
    reason = ""
    """Why it ended: `finished`, `failed`, or what else was passed to `stop`."""

    def __init__(self) -> None:
        super().__init__()
        self._ended: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._threads = ThreadPoolExecutor(8, "spider")  # not asyncio's own, which slow name look-ups can all occupy

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider.on_started, signals.engine_started)
        crawler.signals.connect(spider.on_idle, signals.spider_idle)
        crawler.signals.connect(spider.on_closed, signals.spider_closed)
        return spider

    async def run(self) -> None:
        """The whole run. A stop cancels it, and the spider closes when it returns."""
        raise NotImplementedError

    async def in_thread(self, function: Callable[..., Result], *arguments: Any) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._threads, function, *arguments)

    def spawn(self, coroutine: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
        """Start a task that fails the run if it raises, and is cancelled by a stop."""
        task = asyncio.ensure_future(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._on_task_done)
        if self.ended:
            task.cancel()
        return task

    @property
    def ended(self) -> bool:
        """Whether nothing more will be downloaded."""
        return self._ended.done()

    async def unless_ended(self, work: Awaitable[Result]) -> Result:
        """Wait for the work, but cancel it and raise FetchError as soon as the run ends."""
        task = asyncio.ensure_future(work)
        try:
            await asyncio.wait([task, self._ended], return_when=asyncio.FIRST_COMPLETED)
            if not task.done():
                raise FetchError("stopped", Message("stopped"))
            return task.result()
        finally:
            task.cancel()

    def stop_after(self, seconds: float | None, reason: str) -> None:
        if seconds:
            asyncio.get_running_loop().call_later(seconds, self.stop, reason)

    def stop(self, reason: str) -> None:
        """Abandon what is queued or under way, and close."""
        if not self.ended:
            self.reason = reason
            self._ended.set_result(None)
            for task in self._tasks:
                task.cancel()

    def fail(self, error: BaseException) -> None:
        self.error = self.error or error
        self.stop("failed")

    def on_started(self) -> None:
        self.spawn(self.run()).add_done_callback(lambda _: self.stop("finished"))
        self._closing = asyncio.ensure_future(self._close_when_ended())

    async def _close_when_ended(self) -> None:
        await self._ended
        engine = self.crawler.engine
        flush_download_queues(self.crawler)
        while not engine.running and self.crawler.crawling:  # it starts just after it says that it has
            await asyncio.sleep(0.01)
        if engine.spider is not None:
            await engine.close_spider_async(reason=self.reason)

    def _on_task_done(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.fail(error)

    def on_idle(self) -> None:
        raise DontCloseSpider

    async def on_closed(self, reason: str) -> None:
        self.stop(reason)  # one of Scrapy's own limits may have closed it
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._threads.shutdown(cancel_futures=True)
