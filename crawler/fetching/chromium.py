"""Chromium, driven by scrapy-playwright and cut off from the network.

Whatever a page asks for is downloaded by Scrapy and handed in, so the guard, robots.txt, the limits, certificates and
proxies all apply, redirects included. What cannot be handed in (WebSockets, service workers, WebRTC) reaches nothing.
"""

import asyncio
import logging
import os
import re
from contextlib import suppress
from itertools import count
from typing import Any, Self
from urllib.parse import urlsplit

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page, Route
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy.http.request import NO_CALLBACK
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod

from crawler.fetching.errors import FetchError, too_large
from crawler.fetching.meta import RENDERED_HOST
from crawler.fetching.private_api import close_browser_context, launch_browser
from detection.messages import Message

logger = logging.getLogger(__name__)

PATIENCE = 15  # seconds given to a page that never comes to rest; it is then taken as it stands
QUIET = 1.0  # seconds without a request or a change of text, after which a page is at rest
EMPTY = 200  # characters; a page with fewer may be waiting on a timer
QUIET_WHEN_EMPTY = 4  # so it is given this many spells of QUIET
MOST_REQUESTS = 200  # for one page
LARGEST_RESOURCE = 20 * 2**20
_NEEDED = ("document", "script", "xhr", "fetch", "stylesheet")  # loaders wait for styles; text needs no pictures
_NOT_FORWARDED = ("host", "connection", "content-length", "accept-encoding", "content-encoding", "transfer-encoding")

_SANDBOX_FAILURE = re.compile("sandboxing failed|no usable sandbox|SUID sandbox|namespace", re.IGNORECASE)
_ARGUMENTS = [
    # Every connection must go to a proxy whose name, like every other name and number, does not resolve.
    "--proxy-server=http://offline.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-gpu",
]


class Chromium:
    def __init__(self, crawler: Crawler, user_agent: str) -> None:
        self._crawler, self._user_agent = crawler, user_agent
        self._handler = ScrapyPlaywrightDownloadHandler(crawler)
        self._numbers = count()

    @classmethod
    async def start(cls, crawler: Crawler, program: str | None, user_agent: str, *, sandbox: bool) -> Self:
        """Launch the browser. Raises FetchError if there is none, or if it needs a sandbox and cannot have one."""
        if sandbox and hasattr(os, "geteuid") and os.geteuid() == 0:
            raise FetchError("no_sandbox", Message("sandbox_as_root"))
        chromium = cls(crawler, user_agent)
        options = {"executable_path": program, "args": _ARGUMENTS, "handle_sigint": False, "handle_sigterm": False}
        try:
            await launch_browser(chromium._handler, options | {"chromium_sandbox": sandbox})
        except Exception as error:  # noqa: BLE001 - Playwright raises a bare Exception when its driver cannot run
            logger.info("The browser did not start: %s", error)
            await chromium.close()
            if sandbox and _SANDBOX_FAILURE.search(str(error)):
                raise FetchError("no_sandbox", Message("sandbox_failed")) from None
            trouble = Message("browser_failed", program=os.path.split(program)[1]) if program else Message("no_browser")
            raise FetchError("no_browser", trouble) from None
        return chromium

    async def render(self, url: str, markup: str) -> Response:
        """The page as its scripts leave it. `markup` is what was downloaded from its address."""
        settings = self._crawler.settings
        visit = _Visit(self._crawler, url, markup)
        context = f"page {next(self._numbers)}"  # one each, so that pages share no storage and no process
        meta = {
            "playwright": True,
            "playwright_context": context,
            "playwright_context_kwargs": {
                "service_workers": "block",
                "accept_downloads": False,
                "user_agent": self._user_agent,
            },
            "playwright_page_init_callback": visit.attach,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
            "playwright_page_methods": [PageMethod(visit.wait_for_rest)],
        }
        seconds = settings.getfloat("DOWNLOAD_TIMEOUT")
        try:
            async with asyncio.timeout(seconds):
                rendered = await self._handler.download_request(Request(url, meta=meta))
        except TimeoutError:
            raise FetchError("timeout", Message("rendering_timeout", seconds=seconds)) from None
        except Exception as error:  # noqa: BLE001 - Playwright raises a bare Exception when its driver has gone
            logger.info("Rendering %s failed: %s", url, error)
            raise FetchError("rendering_error", Message("rendering_error")) from None
        finally:
            with suppress(Exception):
                await close_browser_context(self._handler, context)
        if len(rendered.body) > (limit := settings.getint("DOWNLOAD_MAXSIZE")):
            raise too_large(limit)
        if not isinstance(rendered, TextResponse) or not rendered.url.startswith("http") or rendered.status >= 400:
            raise FetchError("rendering_error", Message("script_leads_nowhere"))
        # Without the shell's validators, which say nothing of the text that its scripts load.
        return HtmlResponse(
            rendered.url, headers={"Content-Type": "text/html; charset=utf-8"}, body=rendered.text.encode()
        )

    async def close(self) -> None:
        with suppress(Exception):  # Ctrl-C in a terminal may have ended the driver already
            await self._handler.close()


class _Visit:
    """One page in the browser."""

    def __init__(self, crawler: Crawler, url: str, markup: str) -> None:
        self._crawler = crawler
        self._reactor_loop = asyncio.get_running_loop()  # on Windows, the browser calls back in another
        self._markup = markup
        self._host = urlsplit(url).hostname
        self._asked = 0
        self._pending = 0

    async def attach(self, page: Page, _: Request) -> None:
        await page.route("**", self._serve)

    async def wait_for_rest(self, page: Page) -> None:
        state, spells = None, 0
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                while True:
                    await asyncio.sleep(QUIET)
                    with suppress(PlaywrightError):  # it is navigating
                        text = await page.evaluate("document.body?.innerText.length ?? 0")
                        before, state = state, (text, self._asked)
                        spells = spells + 1 if state == before and not self._pending else 0
                        if spells >= (QUIET_WHEN_EMPTY if text < EMPTY else 1):
                            return

    async def _serve(self, route: Route) -> None:
        self._pending += 1
        try:
            answer = await self._answer(route)
            with suppress(PlaywrightError):  # the page has closed
                await (route.fulfill(**answer) if answer else route.abort())
        finally:
            self._pending -= 1

    async def _answer(self, route: Route) -> dict[str, Any] | None:
        if markup := self._markup:  # the first request is for the page itself, which we have
            self._markup = ""
            return {"body": markup, "content_type": "text/html; charset=utf-8"}
        wanted = route.request
        if wanted.resource_type not in _NEEDED or wanted.method not in ("GET", "POST") or self._asked >= MOST_REQUESTS:
            return None
        self._asked += 1
        headers = {name: value for name, value in wanted.headers.items() if name not in _NOT_FORWARDED}
        meta = {
            RENDERED_HOST: self._host,
            "download_maxsize": LARGEST_RESOURCE,
            "download_timeout": PATIENCE,
        }
        try:
            request = Request(wanted.url, NO_CALLBACK, wanted.method, headers, wanted.post_data_buffer, meta=meta)
            download = self._crawler.engine.download_async(request)
            response = await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(download, self._reactor_loop))
        except Exception as error:  # noqa: BLE001 - to the page, any of them is a failed request
            logger.debug("The browser did not get %s: %s", wanted.url, error)
            return None
        if 300 <= response.status < 400:  # Scrapy has followed every redirect that may be followed
            return None
        received = {
            name.decode("latin-1"): b", ".join(values).decode("latin-1")
            for name, values in response.headers.items()
            if name.decode("latin-1").lower() not in (*_NOT_FORWARDED, "set-cookie")
        }
        return {"status": response.status, "headers": received, "body": response.body}
