"""Scripted engines, and a clock that skips its waits."""

import asyncio
import json
import math
import selectors
from collections import Counter
from itertools import pairwise
from urllib.parse import parse_qs, urlsplit

from scrapy.http import TextResponse

from crawler.engines.searcher import EnginePool, Searcher
from crawler.queries.query import Query
from detection.settings import Configuration
from detection.text.spans import Span


class SkippingSelector(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout=None):
        self.now += timeout
        return super().select(0)


def run(coroutine):
    selector = SkippingSelector()
    loop = asyncio.SelectorEventLoop(selector)
    loop.time = lambda: selector.now
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        return runner.run(coroutine)


def found(text, count=1, first=0):
    """Results in the form of every engine used here."""
    snippet = f"a page that says {text} and more"
    urls = [f"http://site.test/{text.replace(' ', '-')}/{number}" for number in range(first, first + count)]
    entries = [{"url": url, "link": url, "title": url[-9:], "content": snippet, "snippet": snippet} for url in urls]
    brave = [entry | {"description": snippet} for entry in entries]
    reply = {"results": entries, "organic": entries, "query": {"search": entries}, "web": {"results": brave}}
    return 200, {}, reply | {"meta": {"count": count}}


def finds(text, page, number):
    return found(text)


def finds_only_common_words(text, page, number):
    return found(text, int(" " not in text))


def refuses(status, **headers):
    return lambda *_: (status, {name.replace("_", "-"): value for name, value in headers.items()}, {})


class Engines:
    """Each script is called with the query, the page and the request's number, and gives status, headers and body."""

    def __init__(self, settings=(), **scripts):
        self.scripts = scripts
        self.sent = {name: [] for name in scripts}
        self.times = {name: [] for name in scripts}
        self.stats = Counter()
        self.told = []
        self.settings = dict(settings)

    async def download(self, request):
        name = urlsplit(request.url).path.split("/")[1]
        form = {key: value for key, (value,) in parse_qs(urlsplit(request.url).query).items()}
        form |= json.loads(request.body or "{}")
        text = form.get("q") or form.get("srsearch") or form["search"]
        self.sent[name].append(text)
        self.times[name].append(asyncio.get_running_loop().time())
        page = int(form.get("pageno") or form.get("page") or 1)
        status, headers, body = self.scripts[name](text.strip('"'), page, len(self.sent[name]))
        return TextResponse(request.url, status, headers, json.dumps(body).encode())

    def pool(self, home):
        settings = {"COPYTRAIL_HOME": home}
        for name in self.scripts:
            prefix = f"COPYTRAIL_{name.upper()}"
            settings |= {f"{prefix}_URL": f"http://127.0.0.1:1/{name}", f"{prefix}_KEY": "k", f"{prefix}_DELAY": 1}
        return EnginePool.open(
            Configuration.load(settings | self.settings).with_engines(",".join(self.scripts)),
            self.download,
            lambda name, amount: self.stats.update({name: amount}),
            self.told.append,
        )

    def searcher(self, home, budget=math.inf):
        return Searcher(self.pool(home), ["en"], budget)

    def ask(self, home, queries=5, budget=math.inf, at_once=1):
        """Sets `hits`, and returns the searcher."""
        searcher = self.searcher(home, budget)
        waiting = iter(numbered(queries) if isinstance(queries, int) else queries)
        self.hits = []

        async def keep_asking():
            while searcher.may_ask and (query := next(waiting, None)):
                self.hits.extend(await searcher.ask(query))

        async def ask_all():
            await asyncio.gather(*(keep_asking() for _ in range(at_once)))
            self.hits.extend(await searcher.settle())

        run(ask_all())
        searcher._pool.cache.close()
        return searcher


def numbered(count):
    return [Query(f"{number}lamp {number}wick", "en", exact=True, place=Span(0, 1)) for number in range(count)]


def pauses(times):
    return [round(later - earlier) for earlier, later in pairwise(times)]
