"""Fold a report's sources: mirrors, which are one text at several addresses, and texts that are merely similar.

Both functions take the texts in order of importance and give lists of their places. Every text is in exactly one
list, which begins with its most important text; the lists come in that order too. Neither consults the index.
"""

from collections.abc import Iterator, Sequence

from detection.corpus.keys import shingle_overlap, shingles
from detection.groups.grouping import group
from detection.groups.portraits import Portrait, count_terms, make_portrait
from detection.text.analysed import AnalysedText, Hashes
from detection.text.remembering import once_a_text

MIRROR_OVERLAP = 0.8
"""The Jaccard overlap of two mirrors' shingles. Lower allows for more page furniture, and then for real edits."""
BANDS, BAND_ROWS = 32, 4
"""A pair at that overlap shares no band, and is missed, once in twenty million times."""
FEW_TEXTS = 50
"""Up to this many, measuring every pair costs less than the second that datasketch takes to import."""
SHINGLES_AT_ONCE = 10_000
"""Bounds MinHash's memory."""


def fold_mirrors(texts: Sequence[AnalysedText]) -> list[list[int]]:
    sets = [shingles(text) for text in texts]
    folds: dict[int, list[int]] = {}
    for place, near in enumerate(_sketched(sets) if len(texts) > FEW_TEXTS else map(range, range(len(texts)))):
        originals = (other for other in near if other in folds)
        original = next((other for other in originals if _are_mirrors(sets[place], sets[other])), place)
        folds.setdefault(original, []).append(place)
    return list(folds.values())


def fold_similar(texts: Sequence[AnalysedText]) -> list[list[int]]:
    portraits = {place: portrait for place, text in enumerate(texts) if (portrait := _portrait(text))}
    leaders = group(portraits)
    folds: dict[int, list[int]] = {}
    for place in range(len(texts)):
        leader = leaders.get(place)
        folds.setdefault(place if leader is None else leader, []).append(place)
    return list(folds.values())


@once_a_text
def _portrait(text: AnalysedText) -> Portrait:
    return make_portrait(count_terms(text))


def _sketched(sets: Sequence[Hashes]) -> Iterator[list[int]]:
    """For each text, the earlier ones that MinHash puts near it."""
    from datasketch import MinHash, MinHashLSH

    blank = MinHash(num_perm=BANDS * BAND_ROWS, hashfunc=int)
    earlier = MinHashLSH(num_perm=BANDS * BAND_ROWS, params=(BANDS, BAND_ROWS))
    for place, own in enumerate(sets):
        sketch = blank.copy()
        for first in range(0, len(own), SHINGLES_AT_ONCE):
            sketch.update_batch(own[first : first + SHINGLES_AT_ONCE].tolist())
        yield sorted(earlier.query(sketch))
        earlier.insert(place, sketch)


def _are_mirrors(one: Hashes, other: Hashes) -> bool:
    if min(len(one), len(other)) < MIRROR_OVERLAP * max(len(one), len(other)):
        return False
    shared = shingle_overlap(one, other)
    return shared >= MIRROR_OVERLAP * max(len(one) + len(other) - shared, 1)
