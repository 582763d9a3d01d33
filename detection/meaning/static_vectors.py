"""Static vectors: a text's meaning as the sum of its pieces' vectors, at a hundredth of the model's cost.

A piece's vector is what the model gives for that piece alone, whitened, and with the directions that tell languages
apart taken out. They cannot judge a match, since they ignore the order of words, but they tell the model where to look.
"""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from threading import Lock

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from detection.languages.frequencies import commonest
from detection.meaning.sentence_model import Pieces, SentenceModel, Vectors, sentence_model

STATIC_VERSION = 1
# Whitening is fitted to this many of the commonest words of each. With 5,000, a tenth more translations are missed.
FITTED_LANGUAGES, FITTED_WORDS = ("en", "ru", "zh"), 20_000
# Directions with less than this share of the mean variance are noise, and are not stretched to match the others.
LEAST_VARIANCE = 0.1
# A vocabulary lists its pieces roughly by falling frequency. Those before this place weigh next to nothing.
COMMONEST_PIECES = 30
# Bounds the memory of a sum.
PIECES_AT_ONCE = 4096


class StaticVectors:
    """The table of pieces. A piece goes through the model when it is first met, and is kept in the user's cache."""

    def __init__(self, model: SentenceModel) -> None:
        self.model, self.version = model, f"{model.fingerprint}/{STATIC_VERSION}"
        self._file = model.folder / f"pieces-{STATIC_VERSION}"
        self._row = np.dtype([("piece", "<i4"), ("vector", "<f2", model.dimensions)])
        self._table = np.zeros((model.vocabulary_size, model.dimensions), np.float32)
        self._is_known = np.zeros(model.vocabulary_size, np.bool_)
        self._rows_read, self._lock = 0, Lock()
        fitted = model.folder / f"whitening-{STATIC_VERSION}.npy"
        with FileLock(f"{self._file}.lock"):
            if not fitted.exists():
                self._fit(fitted)
            self._whitening = np.load(fitted)
            self._read_new_rows()

    def sums(self, texts: Sequence[Pieces]) -> Vectors:
        """(texts, dimensions). The sum for two texts together is the sum of their sums."""
        self.learn(texts)
        sums = np.zeros((len(texts), self.model.dimensions), np.float32)
        for total, text in zip(sums, texts, strict=True):
            for first in range(0, len(text), PIECES_AT_ONCE):
                total += self._table.take(text[first : first + PIECES_AT_ONCE], 0).sum(0)
        return sums

    def whitened(self, outputs: Vectors) -> Vectors:
        """The model's outputs (texts, dimensions) among the static vectors."""
        return np.asarray((outputs - self._whitening[0]) @ self._whitening[1:])

    def learn(self, texts: Sequence[Pieces]) -> None:
        """Put the texts' new pieces through the model. Many at once is the fastest."""
        pieces = np.fromiter(chain.from_iterable(texts), np.int64)
        if self._is_known[pieces].all():
            return
        with self._lock, FileLock(f"{self._file}.lock"):
            self._read_new_rows()  # another process may have met them
            if len(new := np.unique(pieces[~self._is_known[pieces]])):
                self._write_rows(new, self.model.encode(new[:, None].tolist()))
                self._read_new_rows()

    def _write_rows(self, pieces: NDArray[np.int64], outputs: Vectors) -> None:
        rows = np.empty(len(pieces), self._row)
        rows["piece"], rows["vector"] = pieces, self.whitened(outputs) * _weights(pieces)[:, None]
        with self._file.open("ab") as file:
            file.truncate(self._rows_read * self._row.itemsize)  # a killed process may have left part of a row
            file.write(rows.tobytes())

    def _read_new_rows(self) -> None:
        self._file.touch()
        rows = np.fromfile(self._file, self._row, offset=self._rows_read * self._row.itemsize)
        self._table[rows["piece"]] = rows["vector"]
        self._is_known[rows["piece"]] = True
        self._rows_read += len(rows)

    def _fit(self, path: Path) -> None:
        shares = np.stack([self._shares(language) for language in FITTED_LANGUAGES])
        pieces = np.flatnonzero(shares.any(0))
        outputs = self.model.encode(pieces[:, None].tolist())
        self._whitening = _whitening(outputs, shares[:, pieces], _weights(pieces))
        self._write_rows(pieces, outputs)
        np.save(unfinished := path.with_suffix(".part.npy"), self._whitening)
        unfinished.replace(path)

    def _shares(self, language: str) -> NDArray[np.float64]:
        """(vocabulary,): how often each piece occurs in the language."""
        words, frequencies = zip(*commonest(language, FITTED_WORDS), strict=True)
        spelt = self.model.pieces(words)
        each = np.repeat(frequencies, [*map(len, spelt)])
        return np.asarray(np.bincount([*chain.from_iterable(spelt)], each, self.model.vocabulary_size), np.float64)


@cache
def static_vectors(model_name: str) -> StaticVectors:
    return StaticVectors(sentence_model(model_name))


def _weights(pieces: NDArray[np.int64]) -> NDArray[np.float64]:
    return np.log1p(pieces / COMMONEST_PIECES)


def _whitening(outputs: Vectors, shares: NDArray[np.float64], weights: NDArray[np.float64]) -> Vectors:
    """(1 + dimensions, dimensions): the centre, then the matrix. `shares` is (languages, pieces).

    The matrix is the symmetric one (ZCA). It has no arbitrary signs, so every machine arrives at the same vectors.
    """
    centres = (shares * weights) @ outputs / (shares @ weights)[:, None]
    covariance = sum(np.cov(outputs.T, aweights=own * weights**2) for own in shares)
    variances, axes = np.linalg.eigh(covariance)
    matrix = axes / np.sqrt(variances + LEAST_VARIANCE * variances.mean()) @ axes.T
    languages = np.linalg.qr(((centres[1:] - centres[0]) @ matrix).T)[0]
    return np.vstack([centres.mean(0), matrix - matrix @ languages @ languages.T]).astype(np.float32)
