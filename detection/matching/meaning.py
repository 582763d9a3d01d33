"""Links by meaning: sentences that a sentence model finds alike, in any two languages."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from detection.matching import thresholds
from detection.matching.chains import Link
from detection.matching.links import Scales, best_readings, pairs_around
from detection.matching.prose import is_running_sentence
from detection.matching.ranges import Indexes, Weights, distinct
from detection.matching.sentence_model import SentenceModel, Vectors
from detection.matching.sentence_rule import Pairs
from detection.matching.weights import sentence_scripts, word_weights
from detection.text.analysed import Analysed

NEAREST = 3
# How many cosines are held at a time.
_CELLS = 1 << 22


class Meanings:
    """Weighs links between one document and one source, as `Scales` does, by the cosine of their sentences."""

    def __init__(self, document: Analysed, source: Analysed, model: SentenceModel, scales: Scales) -> None:
        self._ours, self._theirs = model.vectors(_wordings(document)), model.vectors(_wordings(source))
        self._our_scripts, self._their_scripts = sentence_scripts(document), sentence_scripts(source)
        self._scales = scales
        weights = np.add.reduceat(word_weights(document), document.sentence_words[:-1])
        running = [is_running_sentence(document, sentence) for sentence in range(len(weights))]
        self._worth = np.minimum(weights, thresholds.MEANING_WEIGHT) * np.where(running, 1, thresholds.MEANING_MINOR)

    def links(self, centres: Sequence[Link], free: NDArray[np.bool_]) -> list[Link]:
        """For the `free` (sentences,): to their nearest in meaning anywhere, and to all that lie near the centres."""
        around = pairs_around(centres, free, len(self._theirs))
        keys = np.append(around.sentences * len(self._theirs) + around.source_sentences, self._nearest(free))
        pairs = Pairs(*np.divmod(distinct(keys), len(self._theirs)))
        is_near = np.isin(distinct(keys), keys[: len(around.sentences)])
        across = self._our_scripts[pairs.sentences] != self._their_scripts[pairs.source_sentences]
        chance = np.where(across, thresholds.CHANCE_COSINE_ACROSS, thresholds.CHANCE_COSINE)
        chance = chance - is_near * np.where(across, thresholds.NEAR_COSINE_ACROSS, thresholds.NEAR_COSINE)
        readings = self._worth[pairs.sentences] * (self._cosines(pairs) - chance) / (1 - chance)
        readings[1:] -= thresholds.JOINING
        by_terms, _ = self._scales.weigh(pairs, thresholds.MISSING_SHARE)
        readings += np.where(across, 0, thresholds.MEANING_TERMS * by_terms)
        return [link._replace(basis="meaning") for link in best_readings(pairs, readings, readings.max(0) > 0)]

    def similarity(self, link: Link) -> float:
        joined = self._theirs[link.source_first : link.source_last + 1].sum(0)
        return float(np.clip(self._ours[link.sentence] @ joined / np.linalg.norm(joined), 0, 1))

    def _nearest(self, free: NDArray[np.bool_]) -> Indexes:
        """As keys: `sentence * source sentences + source sentence`."""
        count, sentences = len(self._theirs), np.flatnonzero(free)
        most = min(NEAREST, count)
        keys = [
            (part[:, None] * count + (-self._ours[part] @ self._theirs.T).argpartition(most - 1)[:, :most]).ravel()
            for part in np.array_split(sentences, 1 + len(sentences) * count // _CELLS)
        ]
        return np.concatenate(keys)

    def _cosines(self, pairs: Pairs) -> Weights:
        """(3, pairs): with the source's sentence alone, joined with the one before, and with the one after."""
        at, ours = pairs.source_sentences, self._ours[pairs.sentences]
        own = _dots(ours, self._theirs[at])
        rows = [own]
        for other in (at - 1, at + 1):
            theirs = self._theirs[other % len(self._theirs)]
            joined = (own + _dots(ours, theirs)) / np.sqrt(np.maximum(2 + 2 * _dots(self._theirs[at], theirs), 1))
            rows.append(np.where((other >= 0) & (other < len(self._theirs)), joined, -1))
        return np.stack(rows)


def _dots(ours: Vectors, theirs: Vectors) -> Weights:
    return np.asarray(np.einsum("ij,ij->i", ours, theirs), np.float64)


def _wordings(text: Analysed) -> list[str]:
    edges = zip(text.sentence_starts.tolist(), text.sentence_ends.tolist(), strict=True)
    return [" ".join(text.text[start:end].split()) for start, end in edges]
