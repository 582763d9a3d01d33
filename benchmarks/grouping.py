"""Group 10,000 documents among which near-copies are planted, then add 100 more."""

import argparse
import random
import re
import sys
from collections.abc import Iterator
from itertools import combinations, islice

from benchmarks.scale_data import Filler, entry_of, fillers, labelled_set, prose
from benchmarks.scale_stores import Figure, Subject, open_subjects, report
from detection.analysis.analyser import analyse
from detection.corpus.records import make_record
from detection.groups.folding import fold_mirrors
from detection.groups.grouping import members_by_leader
from detection.groups.updating import updated_groups
from detection.text.extracted import ExtractedText
from index.records import Record

FAMILIES, ADDED = 100, 100
"""Families in each language, each of a real text and one to four near-copies."""
_SENTENCE = re.compile(r"(?<=[.!?。！？])")
_WORD = re.compile(r"[\u4e00-\u9fff]{1,2}|[^\W\u4e00-\u9fff]+")


def near_copy(text: str, stranger: str, chance: random.Random) -> str:
    """Up to a fifth of the sentences go, up to a tenth of the words are replaced, and up to a tenth more is added."""
    dropped, replaced, added = chance.uniform(0, 0.2), chance.uniform(0, 0.1), chance.uniform(0, 0.1)
    kept = "".join(sentence for sentence in _SENTENCE.split(text) if chance.random() >= dropped)
    others = _WORD.findall(stranger)
    edited = _WORD.sub(lambda word: chance.choice(others) if chance.random() < replaced else word[0], kept)
    return f"{stranger[: int(added * len(text))]}\n\n{edited}"


def real_texts() -> list[list[str]]:
    """Russian, English and Chinese texts of a page or more, less those that the data sets hold twice."""
    collections = prose("ru-news"), labelled_set("pan-en").sources, prose("zh-articles")
    chosen = []
    for texts in collections:
        pages = [text[:8000] for text in texts.values() if len(text) > 2000][:600]
        chosen.append([pages[fold[0]] for fold in fold_mirrors([*map(analyse, pages)])])
    return chosen


def planted(texts: list[list[str]], makers: list[Filler], families: int) -> Iterator[Record]:
    """An address is `FAMILY/COPY`. The other real texts stay single, and many of them share a subject."""
    chance = random.Random(0)
    for pages, maker in zip(texts, makers, strict=True):
        for number, text in enumerate(chance.sample(pages, len(pages))):
            family = f"{maker.language}-{number}"
            yield make_record(f"{family}/0", ExtractedText(text))
            for copy in range(1, chance.randint(2, 5) if number < families else 1):
                stranger = maker.analysed(chance.getrandbits(40)).text
                yield make_record(f"{family}/{copy}", ExtractedText(near_copy(text, stranger, chance)))


def pairwise_f1(groups: list[list[str]], urls: list[str]) -> tuple[float, float, float]:
    """With precision and recall."""
    families: dict[str, list[str]] = {}
    for url in urls:
        families.setdefault(url.partition("/")[0], []).append(url)
    found, true = (
        {pair for one in parts for pair in combinations(sorted(one), 2)} for parts in (groups, families.values())
    )
    right = len(found & true)
    return 2 * right / (len(found) + len(true)), right / max(len(found), 1), right / len(true)


def measure(subject: Subject, entries: list[Record]) -> Iterator[Figure]:
    corpus = subject.corpus
    urls = {entry.document.metadata.id: entry.document.metadata.url for entry in entries}
    remaining = iter(entries[ADDED:])
    while batch := list(islice(remaining, 500)):
        corpus.add(batch)
    with updated_groups(corpus):
        pass
    corpus.add(entries[:ADDED])
    seconds = {}
    for name, afresh in (("after adding", False), ("starting over", True)):
        began = subject.cpu_time()
        with updated_groups(corpus, afresh=afresh) as grouping:
            leaders = grouping.leaders
        seconds[name] = subject.cpu_time() - began
        groups = [[urls[id_] for id_ in (leader, *members)] for leader, members in members_by_leader(leaders).items()]
        f1, precision, recall = pairwise_f1(groups, list(urls.values()))
        yield Figure(f"pairwise F1, {name}", f1, f"precision {precision:.3f}, recall {recall:.3f}", least=0.95)
    adding, over = seconds.values()
    yield Figure(f"adding {ADDED} / starting over", adding / over, f"{adding:.2f} s / {over:.1f} s", most=0.1)


def main(words: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=10_000)
    size = parser.parse_args(words or []).documents + ADDED
    makers = fillers()
    entries = list(planted(real_texts(), makers, FAMILIES))
    entries += [entry_of(f"filler-{n}/0", makers[n % len(makers)].analysed(n)) for n in range(size - len(entries))]
    random.Random(0).shuffle(entries)
    with open_subjects() as subjects:
        missed = [report(f"{one.name}, {len(entries):,} documents", measure(one, entries)) for one in subjects]
    return int(any(missed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
