"""How much honest text is matched in a library on its subjects, of 1,000 documents and of 100,000.

The first thousand are real, and 73 of those are whole papers. No larger real collection is at hand, so the rest is
filler cut from those: it has their words and word pairs, but not their sense. Every match counts, even a quotation.
`exact` is the part of the matched text that lies in shared wording of 13 Chinese characters or 10 words, and so is
truly shared. `--show` prints the matches.
"""

import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.public_data import prose
from benchmarks.real_works import read_works
from benchmarks.scale_data import Filler, entry_of, labelled_set, library_set
from benchmarks.scores import verdict
from detection.analysis.analyser import analyse
from detection.corpus.corpus import Corpus
from detection.matching import thresholds
from detection.matching.matcher import Matcher
from detection.matching.options import MatchOptions
from detection.meaning.sentence_model import DEFAULT_MODEL
from detection.text.analysed import AnalysedText
from index.opening import open_store

SIZES, FILLER_WORDS, BATCH = (1000, 100_000), 150, 2000
HELD_OUT = 100
MORE_WITH_THE_MODEL = 0.005


def trials(language: str) -> tuple[list[str], dict[str, list[str]]]:
    """The real library, and each kind of honest text that is checked against it."""
    rewritten = library_set(f"rewritten-{language}")
    library, honest = [*rewritten.library.values()], rewritten.honest
    if language == "ru":
        stories = [text for name, text in labelled_set("ntrex-be-ru").texts.items() if "/documents/" in name]
        return [*library, *prose("ru-news").values()], {"Russian": honest, "Belarusian news": stories}
    if language == "en":
        russian, chinese = library_set("translated-ru-en"), library_set("translated-zh-en")
        others = {"Russian against English": russian.honest, "Chinese against English": chinese.honest}
        # A text that only one of the two libraries holds is the original of the other's honest text.
        both = [text for text in russian.library.values() if text in chinese.library.values()]
        return [*library[::2], *both], {"English": honest, **others}
    passages = list(prose("zh-wikipedia").values())
    step = len(passages) // HELD_OUT
    rest = [text for at, text in enumerate(passages) if at % step]
    return [*library, *rest], {"Chinese abstracts": honest, "Chinese Wikipedia": passages[::step]}


def measure(corpus: Corpus, texts: list[str], model: str | None) -> tuple[float, float]:
    """The share of the texts' letters that is matched, and the share of those that is exact. Twelve make a work."""
    totals = np.zeros(3)
    for first in range(0, len(texts), 12):
        work = analyse("\n\n".join(texts[first : first + 12]))
        found = Matcher(work, MatchOptions(semantic_model=model)).match(corpus.candidates(work).sources).found
        matched, exact = np.zeros((2, len(work.text)), bool)
        for source, passages in found:
            for passage in passages:
                for match in passage.sentences:
                    matched[match.start : match.end] = True
                    if "--show" in sys.argv:
                        theirs = source.analysed.text[match.source_start : match.source_end]
                        print(f"  {passage.kind:10} {work.text[match.start : match.end]!r}\n{'':13}{theirs!r}")
                for block in passage.blocks:
                    exact[block.start : block.end] |= _is_long(work, block.start, block.end)
        letters = np.array([*map(str.isalnum, work.text)])
        totals += [letters.sum(), (letters & matched).sum(), (letters & matched & exact).sum()]
    return totals[1] / totals[0], totals[2] / max(totals[1], 1)


def _is_long(text: AnalysedText, start: int, end: int) -> bool:
    words = text.words_between(start, end)
    return words.stop - words.start >= (thresholds.RUN_CHARACTERS if text.language == "zh" else thresholds.RUN_WORDS)


def main(languages: list[str]) -> int:
    targets = {}
    # Whole papers offer far more sentences to match by chance than abstracts do.
    papers = [one.text for one in read_works("papers").values()]
    for language in languages or ("ru", "en", "zh"):
        library, honest = trials(language)
        real = [*papers, *library][: SIZES[0]]
        filler = Filler(real)
        texts = (analyse(real[at]) if at < len(real) else filler.analysed(at, FILLER_WORDS) for at in range(SIZES[-1]))
        records = (entry_of(f"https://example.org/{at}", text) for at, text in enumerate(texts))
        with TemporaryDirectory() as name, Corpus(open_store("", home := Path(name)), home) as corpus:
            for size in SIZES:
                while missing := size - len(corpus):
                    corpus.add(islice(records, min(missing, BATCH)))
                for kind, own in honest.items():
                    plain, exact = measure(corpus, own, None)
                    semantic, _ = measure(corpus, own, DEFAULT_MODEL)
                    label = f"{kind}, {size:,}"
                    print(
                        f"{label:36}{plain:6.2%} matched, {exact:4.0%} of it exact; {semantic:6.2%} with the model",
                        flush=True,
                    )
                    targets[f"{label}: at most half a point more with the model"] = (
                        semantic - plain <= MORE_WITH_THE_MODEL
                    )
    return verdict(targets)


if __name__ == "__main__":
    sys.exit(main([word for word in sys.argv[1:] if word != "--show"]))
