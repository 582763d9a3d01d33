"""Render a page that is empty without JavaScript. Playwright is not even imported until one turns up."""

import asyncio
import shutil
from typing import TYPE_CHECKING

from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.fetching.component import Component
from crawler.fetching.errors import FetchError
from detection.errors import UsageError
from detection.messages import Message
from detection.settings import SWITCHES

if TYPE_CHECKING:
    from crawler.fetching.chromium import Chromium

PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
PAGES_AT_ONCE = 3  # each takes a core while it loads, and some 200 MB


class Browser(Component):
    """Renders pages in the program that COPYTRAIL_BROWSER names, or else in one of PROGRAMS or Playwright's own."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._choice = self.spider.configuration.browser
        self.is_off = self._choice.lower() == "none" or SWITCHES.get(self._choice.lower()) is False
        if self._choice and not self.is_off and not shutil.which(self._choice):
            raise UsageError(f"COPYTRAIL_BROWSER is {self._choice!r}, which is no program: name Chromium, or say off")
        self._turns = asyncio.Semaphore(PAGES_AT_ONCE)
        self._chromium: asyncio.Future[Chromium] | None = None

    async def render(self, url: str, markup: str) -> Response:
        """The page as its scripts leave it. Raises FetchError."""
        if self.is_off:
            raise FetchError("no_browser", Message("browser_off"))
        return await self.spider.unless_ended(self._render(url, markup))

    async def close(self) -> None:
        if self._chromium:
            await asyncio.wait([self._chromium])
            if not self._chromium.exception():
                await self._chromium.result().close()

    async def _render(self, url: str, markup: str) -> Response:
        self._chromium = self._chromium or asyncio.ensure_future(self._start())
        chromium = await asyncio.shield(self._chromium)
        async with self._turns:
            rendered = await chromium.render(url, markup)
        self.spider.count("pages/rendered")
        if rendered.url != url and not self.spider.may_redirect_to(rendered.url):
            raise FetchError("off_site", Message("script_off_site"))
        return rendered

    async def _start(self) -> "Chromium":
        from crawler.fetching.chromium import Chromium

        program = next(filter(None, map(shutil.which, [self._choice] if self._choice else PROGRAMS)), None)
        sandbox = self.spider.configuration.browser_sandbox
        return await Chromium.start(self.crawler, program, self.spider.user_agent, sandbox=sandbox)
