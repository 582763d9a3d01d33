"""The smallest PageSpider, for tests/support/fetching.py. Its arguments make it misbehave."""

import json
import pickle
import sys

from scrapy import Request
from scrapy.utils.request import request_from_dict

from crawler.middlewares import connections
from crawler.middlewares.losses import PageLost
from crawler.middlewares.marks import as_engine_request
from crawler.spiders.pages import PageSpider
from index.errors import CopytrailError
from index.store import StoreError


def say(**fields):
    print(json.dumps(fields), flush=True)


def full_disk(*_):
    raise StoreError("the disk is full")


class Probe(PageSpider):
    name = "probe"
    wants_sources = True
    wants_links = True
    urls = engines = "[]"
    public = ""
    """A loopback address that is to count as public, since a test can serve from no other kind."""
    crash_in = refuse_in = break_index = deadline = ""

    def misbehave(self, place):
        if place == self.crash_in:
            raise ZeroDivisionError("on purpose")
        if place == self.refuse_in:
            raise CopytrailError("refused on purpose")

    async def begin(self):
        self.misbehave("begin")
        if self.break_index:
            setattr(self.corpus, self.break_index, full_disk)
        if self.public:
            connections.is_public = lambda address: address == self.public

    async def start(self):
        self.misbehave("start")
        for url in json.loads(self.engines):
            try:
                say(url=f"engine {url}", status=(await self.download(as_engine_request(Request(url)))).status)
            except PageLost as loss:
                say(url=f"engine {url}", status="lost", cause=loss.cause)
        for url in json.loads(self.urls):
            request = self.page_request(url, context={"asked": url})
            # As a queue in Redis would hand it back.
            yield request_from_dict(pickle.loads(pickle.dumps(request.to_dict(spider=self))), spider=self)

    def take_page(self, response):
        self.misbehave("callback")
        return super().take_page(response)

    async def page_done(self, page):
        self.misbehave("page_done")
        assert page.context == {"asked": page.url}
        if self.deadline:
            self.stop_after(float(self.deadline))
        stored = self.corpus.source(page.final_url)
        say(
            **{name: getattr(page, name) for name in ("url", "final_url", "status", "cause", "detail", "links")},
            vanished=page.vanished,
            is_failure=page.is_failure,
            text=page.source and page.source.analysed.text,
            stored=stored is not None,
        )

    async def finish(self):
        self.misbehave("finish")
        stats = {name: value for name, value in self.crawler.stats.get_stats().items() if name.startswith("copytrail")}
        say(stats=stats, stopped=self.stopped, documents=len(self.corpus), playwright="playwright" in sys.modules)
