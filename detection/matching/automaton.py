"""A suffix automaton: it finds, in linear time, every longest stretch of one sequence that another holds."""

from collections.abc import Iterator, Sequence


class SuffixAutomaton:
    """An index of a sequence's substrings. Each state stands for the substrings that end at the same positions."""

    def __init__(self, sequence: Sequence[int]) -> None:
        moves: list[dict[int, int]] = [{}]
        links, lengths, first_ends = [-1], [0], [0]
        last = 0
        for end, element in enumerate(sequence, 1):
            state, last = last, len(moves)
            moves.append({})
            links.append(0)
            lengths.append(end)
            first_ends.append(end)
            while state >= 0 and element not in moves[state]:
                moves[state][element] = last
                state = links[state]
            if state < 0:
                continue
            target = moves[state][element]
            if lengths[target] == lengths[state] + 1:
                links[last] = target
                continue
            clone = len(moves)
            moves.append(moves[target].copy())
            links.append(links[target])
            lengths.append(lengths[state] + 1)
            first_ends.append(first_ends[target])
            while state >= 0 and moves[state].get(element) == target:
                moves[state][element] = clone
                state = links[state]
            links[target] = links[last] = clone
        self._moves, self._links, self._lengths, self._first_ends = moves, links, lengths, first_ends

    def maximal_matches(self, other: Sequence[int]) -> Iterator[tuple[int, int]]:
        """The start and end of each stretch of `other` that is in the sequence, and cannot be extended either way."""
        moves, links, lengths = self._moves, self._links, self._lengths
        state = length = 0
        for at, element in enumerate(other):
            if length and element not in moves[state]:
                yield at - length, at
                while state and element not in moves[state]:
                    state = links[state]
                length = lengths[state]
            if element in moves[state]:
                state, length = moves[state][element], length + 1
        if length:
            yield len(other) - length, len(other)

    def earliest(self, piece: Sequence[int]) -> int:
        """Where the piece first occurs in the sequence. It must occur there."""
        state = 0
        for element in piece:
            state = self._moves[state][element]
        return self._first_ends[state] - len(piece)
