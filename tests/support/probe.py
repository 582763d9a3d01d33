"""The smallest PageSpider, for tests/support/fetching.py. It prints each outcome, and misbehaves on demand."""

import asyncio
import json
import sys

from scrapy import Request

from copytrail.cli.exit_codes import ExitCode, run_command
from crawler.fetching import handler
from crawler.fetching.errors import FetchError
from crawler.fetching.meta import as_engine_request
from crawler.fetching.spider import PageSpider
from crawler.running import run_spider
from detection.errors import CopytrailError
from detection.settings import Configuration
from index.errors import StoreError


def say(**fields):
    print(json.dumps(fields), flush=True)


def full_disk(*_):
    raise StoreError("the disk is full")


class Probe(PageSpider):
    name = "probe"
    wants_sources = True
    wants_links = True
    urls = engines = ()
    public = ""
    """A loopback address that is to count as public, since a test can serve from no other kind."""
    crash_in = refuse_in = break_index = deadline = ""

    def __init__(self, *context, **arguments):
        super().__init__(*context)
        self.fresh_for = self.configuration.fresh_days * 86400
        vars(self).update(arguments)
        self.misbehave("init")

    def misbehave(self, place):
        if place == self.crash_in:
            raise ZeroDivisionError("on purpose")
        if place == self.refuse_in:
            raise CopytrailError("refused on purpose")

    async def run(self):
        self.misbehave("run")
        if self.break_index:
            setattr(self.corpus, self.break_index, full_disk)
        if self.public:
            handler.is_public = lambda address: address == self.public
        for url in self.engines:
            try:
                say(url=f"engine {url}", status=(await self.download(as_engine_request(Request(url)))).status)
            except FetchError as loss:
                say(url=f"engine {url}", status="lost", cause=loss.cause)
        await asyncio.gather(*(self.spawn(self.visit(url)) for url in self.urls))

    def parse(self, response):
        self.misbehave("callback")
        return super().parse(response)

    async def visit(self, url):
        page = await self.fetch_page(url)
        self.misbehave("task")
        self.stop_after(self.deadline, "deadline")
        say(
            **{name: getattr(page, name) for name in ("url", "final_url", "status", "cause", "detail", "links")},
            vanished=page.vanished,
            is_failure=page.is_failure,
            text=page.source and page.source.analysed.text,
            stored=self.corpus.source(page.final_url) is not None,
        )


def main():
    settings, arguments = map(json.loads, sys.argv[1:])
    configuration = Configuration.load(settings)
    with configuration.open_corpus() as corpus:
        spider = run_spider(Probe, configuration, corpus, None, print, **arguments)
        stats = {name: value for name, value in spider.crawler.stats.get_stats().items() if "copytrail" in name}
        say(stats=stats, stopped=spider.reason, documents=len(corpus), playwright="playwright" in sys.modules)
    return ExitCode.COMPLETE if spider.reason == "finished" else ExitCode.INCOMPLETE


if __name__ == "__main__":
    sys.exit(run_command(main))
