"""Match programs, whatever has been renamed, laid out anew or moved.

1. Find every run of tokens that has the same shape in both, with names and strings hidden.
2. Let the longest runs vote on what each name was renamed to. A name gets one counterpart, and no two get the same.
3. Keep what is equal under that renaming, and any run that is too long to be chance.
4. Take the source only if enough telling tokens stand together in these. Any two programs share a loop's head or two,
   and any two tables or menus have one shape. A token tells if it is new logic, or if names or strings bear it out.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detection.matching.blocks import BlockFinder, MinimumBlock, Run
from detection.matching.results import Block, Passage, SentenceMatch
from detection.programs.lexing import Kind
from detection.programs.logic import REACH, near
from detection.programs.tokens import Tokens, tokens_of
from detection.text.analysed import AnalysedText, Hashes
from detection.text.remembering import once_a_text
from detection.text.spans import Span, merged, overlapping, without
from index.ranges import Indexes, firsts_of_runs, spread

# Lengths are in tokens, without boilerplate. A statement has about ten.
SHAPE_RUN = 8
RENAMED_RUN = 10
LONG_RUN = 56
"""So many telling tokens need only the shape, so translated strings and names that differ by function hide nothing."""
VERBATIM_RUN = 20
"""Every token of it tells, even in a table or a declaration."""
GAP = 30
"""The widest within a stretch of runs that stand together."""
TELLING_STRETCH, TELLING_SHARE, TELLING_FLOOR = 48, 0.25, 24
"""A source needs a stretch with so many telling tokens. In a short program a share will do, down to the floor."""
ODDITY_WORTH = 8
"""What each odd name, string or comment that both have adds to that stretch."""
SHORTEST_STRETCH = 20
"""For the other stretches of a source that has one."""
MOST_PLACES = 32
"""In the source, that one place in the document is tried against. A table of numbers has thousands that are alike."""
COPIED = 150
"""A source that has so much in telling stretches is copied from, and then runs count by their shape."""
SAME_WORDING = MinimumBlock(words=12, characters=24)
RENAMED_SIMILARITY, VERBATIM_SIMILARITY = 0.6, 0.97
FEWEST_IN_BLOCK = 3
NEAR = 400  # characters between two lines of one passage, in either text

_Mask = NDArray[np.bool_]
_LETTER = re.compile(r"\w")


class _Line(NamedTuple):
    match: SentenceMatch
    blocks: Sequence[Block]


class _Shapes(NamedTuple):
    """The shapes that a program's shortest runs have, and where each stands."""

    hashes: NDArray[np.uint64]
    """(shapes,): rising."""
    firsts: Indexes
    counts: Indexes
    """(shapes,): which of the places are those of each."""
    places: Indexes


@once_a_text
def _shapes_of(text: AnalysedText) -> _Shapes:
    shingles = tokens_of(text).shingles(SHAPE_RUN)
    places = shingles.argsort(kind="stable")
    (firsts,) = firsts_of_runs(shingles[places]).nonzero()
    return _Shapes(shingles[places[firsts]], firsts, np.diff(firsts, append=len(places)), places)


class ProgramMatcher:
    """Matches one document's programs against any number of sources."""

    def __init__(self, document: AnalysedText) -> None:
        self._document, self._tokens = document, tokens_of(document)
        self._shapes = _shapes_of(document)
        # (shingles,): in the order of `places`, the number of each one's shape, and its rank among its equals.
        self._shape_numbers, self._ranks = spread(np.zeros_like(self._shapes.counts), self._shapes.counts)
        self._wording: BlockFinder | None = None

    def passages(self, source: AnalysedText) -> list[Passage]:
        """In the document's order, and never overlapping there."""
        lines: list[_Line] = []
        if source.programs and (runs := self._telling_runs(theirs := tokens_of(source), _shapes_of(source))):
            text = self._document.text  # a run may begin with the bracket that ends the line before
            lines = [one for one in self._lines(runs, theirs) if _LETTER.search(text, *one.match[:2])]
            lines += self._comment_lines(theirs, merged(Span(*line.match[:2]) for line in lines))
        if source.has_prose:
            lines += self._same_wording(source, merged(Span(*line.match[:2]) for line in lines))
        return list(_passages(sorted(lines), self._document, source))

    def _telling_runs(self, theirs: Tokens, shapes: _Shapes) -> list[Run]:
        ours = self._tokens
        firsts, source_firsts, lengths = self._same_shapes(shapes)
        if not len(firsts):
            return []
        shorter = min(ours.own(0, len(ours)), max(theirs.own(0, len(theirs)), 2 * TELLING_STRETCH))
        least = max(min(TELLING_STRETCH, TELLING_SHARE * shorter), TELLING_FLOOR)
        oddities = ODDITY_WORTH * len(ours.oddities & theirs.oddities)
        least -= min(oddities, least / 2)
        run, places = spread(firsts, lengths)
        source_places = places + (source_firsts - firsts)[run]
        is_telling, is_contradicted = _evidence(ours, theirs, places, source_places)
        before = np.zeros(len(ours) + 1, np.int64)
        is_telling.cumsum(out=before[1:])
        shaped = _longest_first(firsts, source_firsts, lengths, ours, SHAPE_RUN) if before[-1] >= least else []
        if not any(size >= least for _, size in _stretches(shaped, before)):
            return []

        is_equal = _renamed(ours, theirs, shaped)[places] == theirs.spellings[source_places]
        is_long = before[firsts + lengths] - before[firsts] >= LONG_RUN
        near_telling = near(is_telling, GAP)
        kept = (is_equal | is_long[run] | ours.is_boilerplate[places]) & near_telling[places]
        equal = _longest_first(*_diagonals(places[kept], source_places[kept]), ours, RENAMED_RUN)
        stretches = list(_stretches(equal, before))
        if not (telling := sum(size for _, size in stretches if size >= least)):
            return []
        if telling >= COPIED:
            borne_out = [one for one in shaped if near_telling[one.first : one.first + one.length].any()]
            return _cut(borne_out, near_telling | ~is_contradicted)
        return [one for its, size in stretches if size >= min(least, SHORTEST_STRETCH) for one in its]

    def _same_shapes(self, theirs: _Shapes) -> tuple[Indexes, Indexes, Indexes]:
        """(runs,): where each begins in the two, and its length. They may overlap."""
        if not len(theirs.hashes):
            return theirs.places, theirs.places, theirs.places
        numbers = np.minimum(theirs.hashes.searchsorted(self._shapes.hashes), len(theirs.hashes) - 1)
        (shared,) = (theirs.hashes[numbers] == self._shapes.hashes)[self._shape_numbers].nonzero()
        numbers = numbers[self._shape_numbers[shared]]
        held = theirs.counts[numbers]
        counts = np.minimum(held, MOST_PLACES)
        skipped = np.minimum(np.maximum(self._ranks[shared] - MOST_PLACES // 2, 0), held - counts)
        ours, places = spread(theirs.firsts[numbers] + skipped, counts)
        firsts = self._shapes.places[shared[ours]]
        cells = np.sort((theirs.places[places] - firsts << 32) + firsts)  # by diagonal, and then along it
        firsts = cells & 0xFFFFFFFF
        firsts, source_firsts, lengths = _diagonals(firsts, firsts + (cells >> 32))
        return firsts, source_firsts, lengths + SHAPE_RUN - 1

    def _lines(self, runs: Sequence[Run], theirs: Tokens) -> Iterator[_Line]:
        """The runs, cut at the ends of the document's lines."""
        ours = self._tokens
        firsts, source_firsts, lengths = _columns(runs)
        run, places = spread(firsts, lengths)
        source_places = places + (source_firsts - firsts)[run]
        is_same = ours.spellings[places] == theirs.spellings[source_places]
        begins_line = firsts_of_runs(run) | ours.begins_line[places]

        def offsets(begins: _Mask) -> tuple[Indexes, Indexes, list[list[int]]]:
            (heads,) = begins.nonzero()
            lasts = np.append(heads[1:], len(places)) - 1
            sides = (
                ours.starts[places[heads]],
                ours.ends[places[lasts]],
                theirs.starts[source_places[heads]],
                theirs.ends[source_places[lasts]],
            )
            return heads, lasts - heads + 1, np.array(sides).T.tolist()

        heads, sizes, lines = offsets(begins_line)
        same = np.add.reduceat(is_same.astype(np.int64), heads) / sizes
        # Renaming changes about every third token.
        similarities = np.maximum(same, RENAMED_SIMILARITY).round(3).tolist()
        blocks: list[list[Block]] = [[] for _ in lines]
        block_heads, block_sizes, pieces = offsets(begins_line | firsts_of_runs(is_same.view(np.int8)))
        line_of = begins_line.cumsum()[block_heads] - 1
        for at in np.flatnonzero(
            is_same[block_heads] & (block_sizes >= np.minimum(FEWEST_IN_BLOCK, sizes[line_of]))
        ).tolist():
            blocks[line_of[at]].append(Block(*pieces[at]))
        return (
            _Line(SentenceMatch._make([*line, similarity]), its)
            for line, similarity, its in zip(lines, similarities, blocks, strict=True)
        )

    def _comment_lines(self, theirs: Tokens, taken: Sequence[Span]) -> Iterator[_Line]:
        held = dict(reversed(theirs.comment_lines))
        for words, span in self._tokens.comment_lines:
            if words in held and not overlapping(span, taken):
                yield _exact(span, held[words])

    def _same_wording(self, source: AnalysedText, taken: Sequence[Span]) -> Iterator[_Line]:
        """The words that the source has outside its programs: an essay in a comment, or a snippet on a page."""
        document = self._document
        self._wording = self._wording or BlockFinder(document.forms, SAME_WORDING)
        for first, source_first, length in self._wording.runs(source.forms):
            theirs = Span(int(source.starts[source_first]), int(source.ends[source_first + length - 1]))
            whole = Span(int(document.starts[first]), int(document.ends[first + length - 1]))
            for program in overlapping(whole, document.programs) if without(theirs, source.programs) else ():
                for part in without(Span(max(whole.start, program.start), min(whole.end, program.end)), taken):
                    words = document.words_between(*part)
                    if 2 * (words.stop - words.start) >= SAME_WORDING.words:
                        shift = source_first - first
                        yield _exact(
                            Span(int(document.starts[words.start]), min(int(document.ends[words.stop - 1]), part.end)),
                            Span(int(source.starts[words.start + shift]), int(source.ends[words.stop - 1 + shift])),
                        )


def _exact(ours: Span, theirs: Span) -> _Line:
    return _Line(SentenceMatch(*ours, *theirs, 1.0), [Block(*ours, *theirs)])


def _columns(runs: Sequence[Run]) -> Indexes:
    """(3, runs). NumPy is slow to make an array of named tuples by itself."""
    return np.fromiter(chain.from_iterable(runs), np.int64).reshape(-1, 3).T


def _diagonals(places: Indexes, source_places: Indexes) -> tuple[Indexes, Indexes, Indexes]:
    """Pairs of places as runs: where each begins in the two, and how many pairs follow each other in it."""
    is_edge = np.ones(len(places) + 1, np.bool_)
    is_edge[1:-1] = (places[1:] - places[:-1] != 1) | (source_places[1:] - source_places[:-1] != 1)
    (edges,) = is_edge.nonzero()
    return places[edges[:-1]], source_places[edges[:-1]], edges[1:] - edges[:-1]


def _longest_first(firsts: Indexes, source_firsts: Indexes, lengths: Indexes, ours: Tokens, least: int) -> list[Run]:
    """Greedy tiling: each run takes what the longer ones have left of the document, if that is long enough."""
    is_wanted = (lengths >= least) & (2 * ours.own(firsts, firsts + lengths) >= least)
    firsts, source_firsts, lengths = firsts[is_wanted], source_firsts[is_wanted], lengths[is_wanted]
    order = np.lexsort((source_firsts, firsts, -lengths))
    taken, runs = bytearray(len(ours)), []
    columns = firsts[order].tolist(), (firsts + lengths)[order].tolist(), source_firsts[order].tolist()
    for first, last, source_first in zip(*columns, strict=True):
        # A run that was taken is no shorter, so it can only cut off an end of this one.
        start = taken.find(0, first, last - least + 1)
        if start >= 0 and (stop := taken.rfind(0, start, last) + 1) - start >= least:
            taken[start:stop] = b"\1" * (stop - start)
            runs.append(Run(start, source_first + start - first, stop - start))
    return sorted(runs)


def _renamed(ours: Tokens, theirs: Tokens, runs: Sequence[Run]) -> Hashes:
    """(tokens,): the document's spellings, with each name as the source seems to have it."""
    firsts, source_firsts, lengths = _columns(runs)
    run, places = spread(firsts, lengths)
    is_name = ours.is_renamable[places]
    run, places = run[is_name], places[is_name]
    pairs = zip(
        ours.spellings[places].tolist(), theirs.spellings[places + (source_firsts - firsts)[run]].tolist(), strict=True
    )
    votes: defaultdict[tuple[int, int], float] = defaultdict(float)
    for pair, weight in zip(pairs, np.sqrt(lengths)[run].tolist(), strict=True):
        votes[pair] += weight
    counterparts: dict[int, int] = {}
    taken: set[int] = set()
    for name, counterpart in sorted(votes, key=votes.__getitem__, reverse=True):
        if name not in counterparts and counterpart not in taken:
            counterparts[name] = counterpart
            taken.add(counterpart)
    names, of_token = ours.vocabulary
    return np.array([counterparts.get(name, 0 if name in taken else name) for name in names], np.uint32)[of_token]


def _evidence(ours: Tokens, theirs: Tokens, places: Indexes, source_places: Indexes) -> tuple[_Mask, _Mask]:
    """(tokens,): those that tell of copying, and those near a string that differs, given the places of one shape."""
    is_same = ours.spellings[places] == theirs.spellings[source_places]
    same = places[is_same]
    is_shared, is_verbatim, is_matched = np.zeros((3, len(ours)), np.bool_)
    is_shared[same] = is_matched[places] = True
    firsts, _, lengths = _diagonals(same, source_places[is_same])
    is_verbatim[same[np.repeat(ours.own(firsts, firsts + lengths) >= VERBATIM_RUN, lengths)]] = True
    is_telling = ours.is_logic | near(is_shared & ours.is_landmark, REACH)
    is_contradicted = near(is_matched & ~is_shared & (ours.kinds == Kind.STRING), REACH)
    return (is_verbatim | is_telling & ~is_contradicted) & is_matched & ~ours.is_boilerplate, is_contradicted


def _cut(runs: Sequence[Run], is_kept: _Mask) -> list[Run]:
    """Their parts that are kept, where these are still long enough."""
    firsts, source_firsts, lengths = _columns(runs)
    run, places = spread(firsts, lengths)
    kept = is_kept[places]
    parts = np.array(_diagonals(places[kept], (places + (source_firsts - firsts)[run])[kept])).T.tolist()
    return [Run(*part) for part in parts if part[2] >= SHAPE_RUN]


def _stretches(runs: Sequence[Run], telling_before: Indexes) -> Iterator[tuple[Sequence[Run], int]]:
    """The runs that stand together, with how many telling tokens they have."""
    start = size = 0
    for at, (first, _, length) in enumerate(runs, 1):
        size += int(telling_before[first + length] - telling_before[first])
        if at == len(runs) or runs[at].first - first - length > GAP:
            yield runs[start:at], size
            start, size = at, 0


def _passages(lines: Sequence[_Line], document: AnalysedText, source: AnalysedText) -> Iterator[Passage]:
    """Lines that are near each other in both texts, and in one program of each."""
    numbers, low, high = [0], 0, 0
    for before, line in zip([None, *lines], lines, strict=False):
        start, _, source_start, source_end, _ = line.match
        if before is None or not (
            start - before.match.end <= NEAR
            and max(source_start - high, low - source_end) <= NEAR
            and len(overlapping((before.match.start, start + 1), document.programs)) == 1
            and len(overlapping((min(low, source_start), max(high, source_end)), source.programs)) <= 1
        ):
            numbers[-1] += 1
            low, high = source_start, source_end
        low, high = min(low, source_start), max(high, source_end)
        numbers.append(numbers[-1])
    for _, group in groupby(zip(numbers, lines, strict=False), key=lambda pair: pair[0]):
        matches, blocks = zip(*(line for _, line in group), strict=True)
        similarity = sum((one.end - one.start) * one.similarity for one in matches) / sum(
            one.end - one.start for one in matches
        )
        yield Passage(
            matches[0].start,
            matches[-1].end,
            min(one.source_start for one in matches),
            max(one.source_end for one in matches),
            "verbatim" if similarity >= VERBATIM_SIMILARITY else "reworded",
            round(similarity, 3),
            matches,
            tuple(block for its in blocks for block in its),
            is_code=True,
        )
