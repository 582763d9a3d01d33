"""Score sentence pairs by meaning as well as by shared words: by the cosine that a sentence model gives them."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from detection.matching import thresholds
from detection.matching.chains import SentencePair
from detection.matching.ranges import Indexes, Weights, distinct
from detection.matching.scoring import PairScorer
from detection.matching.sentence_index import SourcePostings, TermBags
from detection.matching.sentence_model import SentenceModel, Vectors
from detection.matching.sentence_rule import Candidates
from detection.matching.weights import sentence_scripts
from detection.text.analysed import AnalysedText

# Embedding costs far more than all else. So a source longer than this is embedded whole only to look for a
# translation. In the document's own script, it is embedded only where the two share words.
SHORT_SOURCE = 40
NEAREST = 3
# How many cosines are held at a time.
_CELLS = 1 << 22


class SentenceEmbeddings:
    """A text whose sentences are embedded when they are first needed."""

    def __init__(self, text: AnalysedText, model: SentenceModel) -> None:
        self._text, self._model = text, model
        self.scripts = sentence_scripts(text)

    def vectors(self, sentences: Indexes) -> Vectors:
        wanted, places = np.unique(sentences, return_inverse=True)
        edges = zip(self._text.sentence_starts[wanted].tolist(), self._text.sentence_ends[wanted].tolist(), strict=True)
        return self._model.vectors([" ".join(self._text.text[start:end].split()) for start, end in edges])[places]


class SemanticPairScorer(PairScorer):
    """A scorer that adds the cosine to the evidence of shared words. Across two scripts the cosine stands alone."""

    def __init__(
        self,
        bags: TermBags,
        postings: SourcePostings,
        source: AnalysedText,
        miss_penalty: Weights,
        ours: SentenceEmbeddings,
        theirs: SentenceEmbeddings,
    ) -> None:
        super().__init__(bags, postings, source, miss_penalty)
        self._ours, self._theirs = ours, theirs

    def anywhere(self, free: NDArray[np.bool_], least_evidence: float) -> list[SentencePair]:
        by_terms = self._by_the_rule(free, thresholds.MISSING_SHARE_MEANING, least_evidence)
        count = len(self._theirs.scripts)
        keys = np.concatenate([by_terms.sentences * count + by_terms.source_sentences, *self._nearest(free)])
        return self._pairs(Candidates(*np.divmod(distinct(keys), count)), thresholds.MISSING_SHARE)

    def score(self, candidates: Candidates, missing_share: float) -> tuple[Weights, Weights]:
        """As `PairScorer.score`. A pair that the model has read needs no shared term, and any other is out."""
        by_terms, _ = super().score(candidates, missing_share)
        across = self._ours.scripts[candidates.sentences] != self._theirs.scripts[candidates.source_sentences]
        is_read = across | (by_terms.max(0) > thresholds.WORTH_EMBEDDING) | (len(self._theirs.scripts) <= SHORT_SOURCE)
        is_joined = across | (by_terms[1:] > by_terms[0] - thresholds.JOINING / 2)
        cosines = self._cosines(candidates, is_read & np.stack([is_read, *is_joined]))

        def evidence(chance: float) -> Weights:
            return np.asarray(self._best_evidence[candidates.sentences] * (cosines - chance) / (1 - chance))

        chance = thresholds.CHANCE_COSINE
        translated = evidence(chance - thresholds.NEAR_COSINE * (missing_share > thresholds.MISSING_SHARE))
        if missing_share == thresholds.MISSING_SHARE_RETOLD:
            reworded = evidence(chance - thresholds.RETOLD_COSINE)
        else:
            reworded = thresholds.SAME_SCRIPT_SHARE * evidence(chance)
        alone = np.where(across, translated, reworded)
        alone[1:] -= thresholds.JOINING
        together = by_terms + thresholds.SHARED_WORDS_SHARE * evidence(thresholds.SHARED_WORDS_COSINE)
        return np.where(across, alone, np.maximum(alone, together)), np.where(is_read, np.inf, 0)

    def similarity(self, pair: SentencePair) -> float:
        ours = self._ours.vectors(np.array([pair.sentence]))[0]
        theirs = self._theirs.vectors(np.arange(pair.source_first, pair.source_last + 1)).sum(0)
        return float(np.clip(ours @ theirs / np.linalg.norm(theirs), 0, 1))

    @cached_property
    def _best_evidence(self) -> Weights:
        """(sentences,): the evidence of a perfect cosine. Short sentences are alike by chance."""
        weights = np.bincount(self._bags.sentences, self._bags.weights, len(self._miss_penalty))
        return np.minimum(weights, thresholds.MEANING_WEIGHT)

    def _nearest(self, free: NDArray[np.bool_]) -> list[Indexes]:
        """Each sentence's nearest source sentences, as `sentence * source sentences + source sentence`."""
        count, keys = len(self._theirs.scripts), []
        for script in np.unique(self._ours.scripts[free]):
            sentences = np.flatnonzero(free & (self._ours.scripts == script))
            others = np.flatnonzero((self._theirs.scripts != script) | (count <= SHORT_SOURCE))
            if not len(others):
                continue
            theirs, most = self._theirs.vectors(others), min(NEAREST, len(others))
            for part in np.array_split(sentences, min(1 + len(sentences) * len(others) // _CELLS, len(sentences))):
                nearest = (-self._ours.vectors(part) @ theirs.T).argpartition(most - 1)[:, :most]
                keys.append((part[:, None] * count + others[nearest]).ravel())
        return keys

    def _cosines(self, candidates: Candidates, wanted: NDArray[np.bool_]) -> Weights:
        """The cosines (3, pairs), in the rows of `score`; -1 where one is not wanted or runs off the source."""
        cosines = np.full(wanted.shape, -1.0)
        for row, step in enumerate((0, -1, 1)):
            at = candidates.source_sentences
            chosen = np.flatnonzero(wanted[row] & (at + step >= 0) & (at + step < len(self._theirs.scripts)))
            if len(chosen):
                theirs = self._theirs.vectors(at[chosen]) + self._theirs.vectors(at[chosen] + step)
                products = np.einsum("ij,ij->i", self._ours.vectors(candidates.sentences[chosen]), theirs)
                cosines[row, chosen] = products / np.linalg.norm(theirs, axis=1)
        return cosines
