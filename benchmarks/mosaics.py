"""A work of 200 sentences, each from another of 2,000 real texts: as they are, and with every fifth word replaced.

`compare` is given the true sources, and `check` has to find them in the index. A sentence is found when its own source
matches half of it.
"""

import random
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from tempfile import TemporaryDirectory

from benchmarks.public_data import prose
from benchmarks.scale_data import labelled_set, library_set
from benchmarks.scores import verdict
from detection.analysis.analyser import analyse
from detection.corpus.corpus import Corpus
from detection.corpus.records import make_record
from detection.matching.matcher import Matcher
from detection.matching.options import MatchOptions
from detection.settings import Configuration
from detection.source import Source
from detection.text.extracted import ExtractedText

TEXTS, SENTENCES, FEWEST_WORDS = 2000, 200, 12
SEED = 1
"""The thresholds were set on the draw of 0."""
VERBATIM_TARGET, INDEX_TARGET = 0.98, 0.97


def library(name: str) -> list[str]:
    return [text for _, text in sorted(library_set(name).library.items())]


def corpora() -> Iterator[tuple[str, list[str]]]:
    yield "English news and abstracts", [*library("rewritten-en"), *library("translated-ru-en")]
    yield "English sources of PAN 2013", [*labelled_set("pan-en").sources.values()]
    yield "Russian news and essays", [*library("rewritten-ru"), *prose("ru-news").values()]


def pieces(texts: Iterable[str]) -> list[str]:
    """Long texts are cut up, so that there are enough."""
    cut = (text.split(" ") for text in texts)
    return [" ".join(words[at : at + 300]) for words in cut for at in range(0, len(words), 300)]


def drawn(corpus: Corpus, urls: list[str], chance: random.Random) -> Iterator[tuple[str, str]]:
    for url in urls:
        text = corpus.source(url).analysed
        sentences = [
            text.text[start:end].split() for start, end in zip(text.sentence_starts, text.sentence_ends, strict=True)
        ]
        if long := [
            words
            for words in sentences
            if sum(word.isalpha() for word in words) >= FEWEST_WORDS - 1 and words[-1].endswith(".")
        ]:
            yield url, " ".join(chance.choice(long))


def found(sentences: dict[str, str], sources: Iterable[Source]) -> set[str]:
    """The addresses whose sentences are found in the work that they make."""
    matcher, starts, at = Matcher(analyse("\n\n".join(sentences.values())), MatchOptions()), {}, 0
    for url, sentence in sentences.items():
        starts[url], at = at, at + len(sentence) + 2
    urls = set()
    for source in (one for one in sources if one.url in sentences):
        start, length = starts[source.url], len(sentences[source.url])
        matches = (match for passage in matcher.passages(source.analysed) for match in passage.sentences)
        if sum(max(min(one.end, start + length) - max(one.start, start), 0) for one in matches) >= length / 2:
            urls.add(source.url)
    return urls


def measure(corpus: Corpus, sentences: dict[str, str]) -> tuple[float, float]:
    """The shares that `compare` and `check` find."""
    candidates = corpus.candidates(analyse("\n\n".join(sentences.values()))).sources
    by_compare, by_check = found(sentences, map(corpus.source, sentences)), found(sentences, candidates)
    return len(by_compare) / len(sentences), len(by_check) / len(sentences)


def main() -> int:
    targets = {}
    for name, whole in corpora():
        chance = random.Random(SEED)
        chance.shuffle(cut := pieces(whole))
        texts = {str(at): text for at, text in enumerate(cut[:TEXTS])}
        words = [word for text in texts.values() for word in text.split() if word.isalpha() and word.islower()]
        with (
            TemporaryDirectory() as home,
            Configuration(home_folder=str(home)).open_corpus() as corpus,
        ):
            corpus.add(make_record(url, ExtractedText(text)) for url, text in texts.items())
            copied = dict(islice(drawn(corpus, [*texts], chance), SENTENCES))
            edited = {
                url: " ".join(chance.choice(words) if at % 5 == 2 else word for at, word in enumerate(sentence.split()))
                for url, sentence in copied.items()
            }
            (most, verbatim), (by_compare, by_check) = measure(corpus, copied), measure(corpus, edited)
        targets[f"{name}, verbatim: check {verbatim:.1%}, compare {most:.1%}"] = verbatim >= VERBATIM_TARGET
        targets[f"{name}, edited: check {by_check:.1%}, compare {by_compare:.1%}"] = (
            by_check >= INDEX_TARGET * by_compare
        )
    return verdict(targets)


if __name__ == "__main__":
    sys.exit(main())
