"""The sentence rule as published: a sentence is borrowed when one source sentence lacks at most µ of its words."""

from collections.abc import Sequence

import numpy as np

from detection.matching.chains import SentencePair
from detection.matching.passages import Match
from detection.matching.sentence_index import SourcePostings, TermBags
from detection.matching.sentence_rule import find_candidates
from detection.matching.thesaurus import Thesaurus
from detection.matching.trimming import whole_sentences
from detection.text.analysed import AnalysedText
from index.ranges import Indexes

# Taken literally, the rule calls any sentence of µ words borrowed. So over half of a sentence's content words must be
# there whatever µ is, and at least this many.
LEAST_PRESENT = 3
# With equal weights many candidates tie, so more are kept than in the weighted rule.
MOST_CANDIDATES = 32


class PlainRuleMethod:
    def __init__(self, document: AnalysedText, thesauri: Sequence[Thesaurus], max_missing: int) -> None:
        self._document = document
        self._bags = TermBags.of(document, thesauri)
        self._lengths = np.diff(self._bags.bounds)
        allowed = np.minimum((self._lengths - 1) // 2, min(max_missing, len(document.terms)))
        self._needed = np.maximum(self._lengths - allowed, LEAST_PRESENT).astype(np.float64)

    def matches(self, source: AnalysedText, near: Indexes | None) -> list[Match]:
        postings = SourcePostings.of(source, self._bags, synonym_credit=1.0)
        weights = np.ones(len(postings.entries))
        candidates, held = find_candidates(self._bags, postings, weights, self._needed, MOST_CANDIDATES)
        best: dict[int, tuple[float, bool, int]] = {}
        for sentence, at, count in zip(*(column.tolist() for column in (*candidates, held)), strict=True):
            continues = sentence - 1 in best and best[sentence - 1][2] == at - 1
            if sentence not in best or (count, continues) > best[sentence][:2]:
                best[sentence] = count, continues, at
        return [
            Match(
                *whole_sentences(SentencePair(sentence, at, at, count), self._document, source),
                count / int(self._lengths[sentence]),
            )
            for sentence, (count, _, at) in best.items()
        ]
