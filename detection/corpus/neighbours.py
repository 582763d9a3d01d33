"""Choose the stored documents that are nearest to a document in meaning, whatever their language.

The index keeps a static vector for each window of a document, in 8 bits, and a byte for its script. The search is
exact, so every store gives the same answer, and its time grows with the index.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detection.analysis.packing import unpack
from detection.analysis.vocabulary import plain_sentences
from detection.corpus.candidates import Counts
from detection.matching import thresholds
from detection.matching.weights import sentence_scripts
from detection.meaning.sentence_model import Pieces, Vectors, unit
from detection.meaning.static_vectors import StaticVectors
from detection.text.analysed import AnalysedText
from index.ranges import Indexes
from index.records import Embedding, Record
from index.store import Store

VECTORS_VERSION = 2
WINDOW = 100
"""Pieces: about three sentences. Shorter windows find shorter passages, and make a larger index."""
OVERLAP = 2
"""A checked document's windows overlap, so that one of them fits a stored window well."""
NEAREST, SPARE = 10, 54
"""The stored windows that each window names, and how many more stand by for those of sources that do not count."""
SOURCES, SOURCES_A_WINDOW = 30, 0.15
"""How many sources are taken. Each costs a match by words and by static vectors."""
VECTORS_AT_ONCE = 2048


class _Windows(NamedTuple):
    vectors: Vectors
    scripts: NDArray[np.int8]
    edges: Indexes
    """(sentences + 1,): the step that holds each edge of a sentence. Window n begins at step n."""


class Neighbours:
    """The documents worth matching by meaning, and where. One that does not count takes no place from one that does."""

    def __init__(self, store: Store, text: AnalysedText, static: StaticVectors, counts: Counts) -> None:
        windows = _windows(text, static.model.pieces(plain_sentences(text)), static, OVERLAP)
        cosines, owners = _nearest(windows, store.vectors(embedder(static)))
        most = SOURCES + int(SOURCES_A_WINDOW * len(owners))
        skipped: set[int] = set()
        while True:
            chosen = [id_ for id_, _ in _evidence(cosines, owners, skipped).most_common(most)]
            if not (more := {id_ for id_, metadata in store.metadata(chosen).items() if not counts(metadata)}):
                break
            skipped |= more
        self.ids = sorted({*chosen, *skipped})
        self._named = np.where(np.isin(owners, [*skipped], invert=True).cumsum(1) <= NEAREST, owners, -1)
        self._firsts = (windows.edges[:-1] - OVERLAP + 1).clip(0)
        self._stops = (windows.edges[1:] + 1).clip(max=len(owners))

    def sentences_near(self, id_: int) -> list[int]:
        """The text's sentences in the windows that name this document."""
        before = np.pad((self._named == id_).any(1).cumsum(), (1, 0))
        return np.flatnonzero(before[self._stops] > before[self._firsts]).tolist()


def embedder(static: StaticVectors) -> str:
    """The version of the stored vectors."""
    return f"{static.version}/vectors {VECTORS_VERSION}"


def embedded(records: Sequence[Record], static: StaticVectors) -> list[Record]:
    """The records with their vectors."""
    texts = [unpack(record.document.text, record.document.analysis) for record in records]
    pieces = [static.model.pieces(plain_sentences(text)) for text in texts]
    static.learn([*chain.from_iterable(pieces)])
    return [
        replace(record, embedding=Embedding(embedder(static), _packed(_windows(text, sentences, static))))
        for record, text, sentences in zip(records, texts, pieces, strict=True)
    ]


def _windows(text: AnalysedText, sentences: Sequence[Pieces], static: StaticVectors, overlap: int = 1) -> _Windows:
    """The text is cut into equal steps, and a window is `overlap` of them. It has the script of its middle sentence."""
    pieces = [*chain.from_iterable(sentences)]
    steps = max(round(overlap * len(pieces) / WINDOW), overlap)
    cuts = np.linspace(0, len(pieces), steps + 1).round().astype(int).tolist()
    sums = static.sums([pieces[first:stop] for first, stop in pairwise(cuts)])
    vectors = unit(np.lib.stride_tricks.sliding_window_view(sums, overlap, 0).sum(-1))
    edges = np.cumsum([0, *map(len, sentences)]) * steps / max(len(pieces), 1)
    scripts = np.array([*(zlib.crc32(script.encode()) % 128 for script in sentence_scripts(text)), 0], np.int8)
    middles = edges[1:].searchsorted(np.arange(len(vectors)) + overlap / 2)
    return _Windows(vectors, scripts[middles], edges.astype(np.int64))


def _nearest(windows: _Windows, stored: Iterable[tuple[int, bytes]]) -> tuple[Vectors, Indexes]:
    """(windows, neighbours): the cosines, the highest first, and the documents' ids. Past the last, the id is -1.

    Those between two scripts are raised, or texts on the same subject in the document's own language would hide the
    original of a translation.
    """
    import faiss

    heap = faiss.ResultHeap(len(windows.vectors), NEAREST + SPARE, keep_max=True)
    groups = {script: np.flatnonzero(windows.scripts == script) for script in np.unique(windows.scripts)}
    for rows, owners in _batches(stored, windows.vectors.shape[1] + 1):
        vectors = unit(rows[:, 1:].astype(np.float32))
        for script, own in groups.items():
            gains = np.where(rows[:, :1] == script, 1, thresholds.STATIC_ACROSS).astype(np.float32)
            # NumPy multiplies several times faster than the BLAS that comes with faiss.
            heap.add_result_subset(own, windows.vectors[own] @ (gains * vectors).T, owners)
    heap.finalize()
    return heap.D, heap.I


def _batches(stored: Iterable[tuple[int, bytes]], width: int) -> Iterator[tuple[NDArray[np.int8], Indexes]]:
    """Stored windows (windows, width), and the document of each."""
    packed = bytearray()
    owners: list[int] = []

    def batch() -> tuple[NDArray[np.int8], Indexes]:
        return np.frombuffer(packed, np.int8).reshape(-1, width), np.array(owners)

    for id_, vectors in stored:
        packed += vectors
        owners += [id_] * (len(vectors) // width)
        if len(owners) >= VECTORS_AT_ONCE:
            yield batch()
            packed, owners = bytearray(), []
    if owners:
        yield batch()


def _evidence(cosines: Vectors, owners: Indexes, skipped: set[int]) -> Counter[int]:
    """For each document, by how much its windows stand out from the last of the nearest, which share only a subject."""
    evidence: Counter[int] = Counter()
    for own_cosines, own in zip(cosines.tolist(), owners.tolist(), strict=True):
        nearest = [hit for hit in zip(own_cosines, own, strict=True) if hit[1] >= 0 and hit[1] not in skipped][:NEAREST]
        floor = nearest[-1][0] if len(nearest) == NEAREST else 0
        for cosine, id_ in nearest:
            evidence[id_] += (cosine - floor) ** 2
    return evidence


def _packed(windows: _Windows) -> bytes:
    peaks = np.maximum(np.abs(windows.vectors).max(1, keepdims=True), 1e-9)
    return np.column_stack([windows.scripts, (windows.vectors * 127 / peaks).round().astype(np.int8)]).tobytes()
