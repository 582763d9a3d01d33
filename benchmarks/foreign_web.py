"""How many sources of translated passages the queries find, on a web that holds them only in another language.

The web is a translated set's English library, or the Belarusian stories for their Russian versions. Its engine is that
of `queries`, and each work has the default budget. A source counts as found when it is fetched.
"""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.queries import Web
from benchmarks.scale_data import labelled_set, library_set
from benchmarks.scores import verdict
from detection.corpus.corpus import Corpus
from detection.document import Document
from detection.text.extracted import ExtractedText
from index.opening import open_store

Trial = tuple[dict[str, str], dict[str, list[str]]]
"""The web's pages by address, and the addresses of each work's sources."""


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


def main() -> int:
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
    sys.exit(main())
