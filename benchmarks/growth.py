"""What ten times the text costs, from two texts to their report: 50,000 words each against 500,000."""

import random
import sys
import time
import tracemalloc
from collections.abc import Callable
from itertools import accumulate

import wordfreq

from benchmarks.scores import verdict
from detection.document import Document
from detection.text.extracted import ExtractedText
from tests.support.texts import judged

SMALL, LARGE, MOST = 50_000, 500_000, 12
WORDS_A_SENTENCE, SENTENCES_A_PARAGRAPH = 16, 6
REPEATS = 3


def _sentences(words: int, seed: int) -> list[list[str]]:
    listed = {
        word: frequency for word, frequency in wordfreq.get_frequency_dict("en", "small").items() if word.isalpha()
    }
    drawn = random.Random(seed).choices(list(listed), cum_weights=list(accumulate(listed.values())), k=words)
    return [drawn[at : at + WORDS_A_SENTENCE] for at in range(0, words, WORDS_A_SENTENCE)]


def _text(sentences: list[list[str]]) -> str:
    return "".join(
        " ".join(words).capitalize() + (". " if number % SENTENCES_A_PARAGRAPH else ".\n\n")
        for number, words in enumerate(sentences, 1)
    )


def _edited(words: list[str]) -> list[str]:
    return [word if at % 5 else "indeed" for at, word in enumerate(words, 1)]


def mixed(words: int) -> tuple[str, str]:
    """Paragraphs in a new order: a third copied, a third with every fifth word replaced, a third new."""
    source, new, step = _sentences(words, 1), _sentences(words, 2), SENTENCES_A_PARAGRAPH
    firsts = random.Random(3).sample(range(0, len(source), step), len(source) // step)
    versions = (source, list(map(_edited, source)), new)
    document = [one for turn, at in enumerate(firsts) for one in versions[turn % 3][at : at + step]]
    return _text(document), _text(source)


def repeated(words: int) -> tuple[str, str]:
    """One sentence throughout, edited in the document."""
    sentence, count = _sentences(WORDS_A_SENTENCE, 4)[0], words // WORDS_A_SENTENCE
    return _text([_edited(sentence)] * count), _text([sentence] * count)


def repeated_exactly(words: int) -> tuple[str, str]:
    source = repeated(words)[1]
    return f"A preface comes first.\n\n{source}", source


def compare(document: str, source: str) -> float:
    ours, theirs = (Document.of(ExtractedText(text), name, name) for name, text in (("a", document), ("b", source)))
    return judged(ours, [theirs.as_source()]).shares.borrowed


def cost(texts: Callable[[int], tuple[str, str]], words: int) -> tuple[float, float]:
    """The least CPU seconds of a few runs, and the peak bytes allocated."""
    document, source = texts(words)
    seconds = []
    for _ in range(REPEATS):
        started = time.process_time()
        borrowed = compare(document, source)
        seconds.append(time.process_time() - started)
    tracemalloc.start()
    compare(document, source)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"{texts.__name__:17}{words:8,} words {min(seconds):6.2f} s {peak / 1e6:5.0f} MB  {borrowed:.0%} borrowed",
        flush=True,
    )
    return min(seconds), peak


def main() -> int:
    targets = {}
    for texts in (mixed, repeated, repeated_exactly):
        small, large = cost(texts, SMALL), cost(texts, LARGE)
        for what, before, after in zip(("time", "memory"), small, large, strict=True):
            targets[f"{texts.__name__}: {after / before:.1f} times the {what}, at most {MOST}"] = after / before <= MOST
    return verdict(targets)


if __name__ == "__main__":
    sys.exit(main())
