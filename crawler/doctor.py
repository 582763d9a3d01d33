"""The doctor's spider: it tries the browser, and asks each engine one query that holds nobody's text.

It stands outside `spiders`, where Scrapy would offer it to `scrapy crawl`.
"""

import asyncio
from contextlib import closing
from dataclasses import replace
from typing import Any

from crawler.engines.client import SUSPENDED, EngineClient
from crawler.engines.engine import Reply
from crawler.engines.searcher import EnginePool
from crawler.fetching.browser import Browser
from crawler.fetching.errors import FetchError
from crawler.fetching.spider import PageSpider
from crawler.history.causes import engine_cause, engine_remedy
from crawler.queries.query import Query
from detection.languages import language_of
from detection.messages import Message

# The page is handed to the browser, so nothing is fetched from its address.
_ADDRESS = "http://doctor.invalid/"
_PAGE = "<body><script>document.body.append(('ren' + 'dered ').repeat(50))</script>"


class DoctorSpider(PageSpider):
    name = "doctor"

    def __init__(self, *context: Any, with_engines: bool) -> None:
        super().__init__(*context)
        self._with_engines = with_engines
        self.browser_fault: str | None = ""
        """None if the browser is turned off."""
        self.engine_faults: dict[str, str] = {}
        """For each engine that was asked. Empty for one that works."""

    async def run(self) -> None:
        if self._with_engines:
            pool = EnginePool.open(self.configuration, self.download, self.count)
            with closing(pool.cache):
                faults = await asyncio.gather(*map(_try_engine, pool.clients))
            self.engine_faults = {client.engine.name: fault for client, fault in zip(pool.clients, faults, strict=True)}
        self.browser_fault = await self._try_browser()

    async def _try_browser(self) -> str | None:
        browser = Browser(self.crawler)
        if browser.is_off:
            return None
        try:
            page = await browser.render(_ADDRESS, _PAGE)
        except FetchError as error:
            return str(error).removeprefix("it needs JavaScript, and ")
        finally:
            await browser.close()
        return "" if b"rendered " in page.body else "it runs no scripts: name another in COPYTRAIL_BROWSER"


async def _try_engine(client: EngineClient) -> str:
    language = language_of(client.engine.languages[0])
    query = Query(client.engine.known_words or language.common_words[-1], language.code, results=5)
    reply = await client.send(query) or Reply("failed")
    if reply.outcome == "empty":
        lapse = SUSPENDED if client.is_in_doubt(reply) else Reply("blocked", cause=Message("blocked_silently"))
        reply = replace(lapse, seconds=reply.seconds)
        client.count(f"cause/{reply.code}")
    client.tally(reply)
    cause = engine_cause(reply.code, reply.cause)
    return "" if reply.answered else f"{cause}: {engine_remedy(client.engine.name, reply.code)}"
