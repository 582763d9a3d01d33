"""How much borrowed text the planner finds with a tenth of the queries that sending every chunk takes.

The retrieval runs against the demo's full-text engine, which holds the sources of three labelled sets and the prose
beside them. Only the sockets are left out. The labels are used for scoring alone.
"""

import asyncio
import json
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch
from urllib.parse import parse_qs, urlsplit
from zipfile import ZipFile

from scrapy.http import TextResponse

from benchmarks.public_data import DATA, prose
from benchmarks.scale_data import labelled_set, library_set
from benchmarks.scores import verdict
from crawler.engines.cache import AnswerCache
from crawler.engines.client import EngineClient
from crawler.engines.searcher import EnginePool
from crawler.engines.searxng import Searxng
from crawler.fetching.outcome import PageOutcome
from crawler.queries.keywords import DocumentFrequencies, keyword_queries, keywords
from crawler.queries.planner import Planner
from crawler.queries.query import Query
from crawler.search.retrieval import SourceRetrieval
from detection.analysis.analyser import analyse
from detection.corpus.corpus import Corpus
from detection.document import Document
from detection.judging.rules import Rules
from detection.matching.options import MatchOptions
from detection.settings import Configuration
from detection.source import Source
from detection.text.extracted import ExtractedText
from examples.search_server import PAGE_SIZE, SearchIndex
from index.opening import open_store

# Language: its set, and how many of the set's documents with borrowed text are taken, evenly spaced.
SETS = {"Russian": ("paraplag-ru", 38), "English": ("pan-en", 184), "Chinese": ("planted-zh", 103)}
TARGET = 0.90
ONE_QUERY = 1000  # a query length at which the 15 keywords go together
WAYS = ("planner", "every tenth chunk", "15 keywords, one query", "15 keywords, split")

Trial = tuple[dict[str, str], dict[str, list[str]]]
"""The web's pages by address, and the addresses of each work's sources."""


class Web:
    """Stands in for the spider: it answers queries and hands over pages without a network or an index."""

    def __init__(self, texts, corpus):
        self.corpus = corpus
        self.texts = texts
        self.index = SearchIndex(texts)
        self.requests = 0
        self._source = cache(lambda url: Source(url, analyse(texts[url])))

    async def download(self, request):
        self.requests += 1
        fields = parse_qs(urlsplit(request.url).query)
        reply = self.index.search(fields["q"][0], int(fields["pageno"][0]))
        return TextResponse(request.url, body=json.dumps(reply).encode())

    async def fetch_page(self, url, **_):
        return PageOutcome(url, url, "fresh", source=self._source(url))

    async def compute(self, function, *arguments):
        return function(*arguments)

    def spawn(self, coroutine):
        return asyncio.ensure_future(coroutine)

    def results(self, queries):
        urls = set()
        for query in queries:
            pages = range(1, -(-query.results // PAGE_SIZE) + 1)
            hits = [url for page in pages for url in self.index.find(query.text, page)]
            urls.update(hits[: query.results])
        return urls

    def pool(self):
        client = EngineClient(Searxng("http://127.0.0.1", delay=0), self.download, lambda *_: None)
        return EnginePool([client], AnswerCache(Path(), hours=0))

    async def retrieve(self, document, budget):
        retrieval = SourceRetrieval(document, MatchOptions(), Rules(), self.pool(), self, budget)
        await retrieval.run()
        return set(retrieval.results.fetched)


def web_texts():
    texts = {}
    for name, _ in SETS.values():
        with ZipFile(DATA / "pairs" / f"{name}.zip") as archive:
            files = [file for file in archive.namelist() if file.startswith("sources/") and file.endswith(".txt")]
            texts |= {f"{name}/{file}": archive.read(file).decode() for file in files}
    for path in sorted((DATA / "prose").glob("*.jsonl.gz")):
        texts |= prose(path.name.removesuffix(".jsonl.gz"))
    return texts


def labelled_documents(name, most):
    """Each document, with the offsets that it borrowed from each source."""
    with ZipFile(DATA / "pairs" / f"{name}.zip") as archive:
        cases = defaultdict(dict)
        for pair in map(json.loads, archive.read("pairs.jsonl").splitlines()):
            if pair["cases"]:
                cases[pair["document"]][f"{name}/{pair['source']}"] = pair["cases"]
        files = sorted(cases)
        for file in dict.fromkeys(files[(2 * at + 1) * len(files) // (2 * most)] for at in range(most)):
            borrowed = {
                url: {offset for start, end, *_ in spans for offset in range(start, end)}
                for url, spans in cases[file].items()
            }
            yield Document.of(ExtractedText(archive.read(file).decode()), file, file), borrowed


def measure(web, documents):
    """Borrowed characters whose source each way finds, counting only those that sending every chunk finds too."""
    totals = Counter()
    for document, borrowed in documents:
        planner = Planner(document)
        phrases = [Query(chunk.words, chunk.language, exact=True) for chunk in planner.chunks]
        best = keywords(planner.words, DocumentFrequencies())
        # A phrase that no true source holds cannot find one, so leaving those out changes only the time taken.
        true_sources = SearchIndex({url: web.texts[url] for url in borrowed})
        held = {phrase for phrase in phrases if true_sources.find(phrase.text)}
        web.requests = 0
        found = (
            asyncio.run(web.retrieve(document, max(1, len(phrases) // 10))),
            web.results(held.intersection(phrases[9::10])),
            web.results(keyword_queries(best, ONE_QUERY)),
            web.results(keyword_queries(best, Configuration.query_length)),
        )
        by_every_chunk = text_from(borrowed, web.results(held))
        totals.update(
            {way: len(text_from(borrowed, urls) & by_every_chunk) for way, urls in zip(WAYS, found, strict=True)}
        )
        totals.update(
            documents=1,
            chunks=len(phrases),
            requests=web.requests,
            pages=len(found[0]),
            borrowed=len(text_from(borrowed, borrowed)),
            by_every_chunk=len(by_every_chunk),
            by_planner=len(text_from(borrowed, found[0])),
        )
    return totals


def text_from(borrowed, urls):
    return set().union(*(offsets for url, offsets in borrowed.items() if url in urls))


def report(language, totals):
    """Print one language's figures, and say whether it meets the target."""
    share = totals["planner"] / totals["by_every_chunk"]
    print(
        f"{language}: {totals['documents']} documents, {totals['requests']:,} requests for {totals['chunks']:,} chunks,"
        f" {totals['pages']:,} pages fetched"
    )
    for way in WAYS:
        verdict = f"  (target {TARGET:.0%}: {'met' if share >= TARGET else 'MISSED'})" if way == "planner" else ""
        print(f"  {way:<24}{totals[way] / totals['by_every_chunk']:7.1%} of what every chunk finds{verdict}")
    print(
        f"  of all borrowed text, every chunk finds {totals['by_every_chunk'] / totals['borrowed']:.1%}"
        f" and the planner {totals['by_planner'] / totals['borrowed']:.1%}"
    )
    return share >= TARGET and totals["requests"] * 10 <= totals["chunks"]


def in_one_language() -> int:
    texts = web_texts()
    print(f"Spending queries, on a web of {len(texts):,} texts")
    with TemporaryDirectory() as home, Corpus(open_store("", Path(home)), Path(home)) as corpus:
        web = Web(texts, corpus)
        met = [report(language, measure(web, labelled_documents(*SETS[language]))) for language in SETS]
    return 0 if all(met) else 1


def translated(name: str) -> Trial:
    works = library_set(name)
    return works.library, works.true_sources


def belarusian() -> Trial:
    """The set's pairs, turned round."""
    stories = labelled_set("ntrex-be-ru")
    pages = {name: text for name, text in stories.texts.items() if "/documents/" in name}
    return pages, {
        stories.texts[source]: [page] for page, sources in stories.true_sources.items() for source in sources
    }


def found(trial: Trial, corpus: Corpus) -> float:
    web, hits = Web(trial[0], corpus), []
    for text, sources in trial[1].items():
        work = Document.of(ExtractedText(text), "work", "work")
        fetched = asyncio.run(web.retrieve(work, None))
        hits += [source in fetched for source in sources]
    return sum(hits) / len(hits)


def in_other_languages() -> int:
    """The sources of translated passages that the default budget fetches, where the web has only the originals."""
    trials = {name: translated(name) for name in ("translated-ru-en", "translated-zh-en")} | {
        "ntrex-be-ru": belarusian()
    }
    targets = {}
    with TemporaryDirectory() as home, Corpus(open_store("", Path(home)), Path(home)) as corpus:
        for name, trial in trials.items():
            with patch("crawler.queries.planner.ForeignQueries", return_value=None):
                plain = found(trial, corpus)
            share = found(trial, corpus)
            targets[f"{name}: {share:.0%} of the sources, more than {plain:.0%} in its own language"] = share > plain
    return verdict(targets)


if __name__ == "__main__":
    sys.exit(max(in_one_language(), in_other_languages()))
