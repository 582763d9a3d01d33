"""The functions and classes of a program that marks them with braces, and which of them it never uses."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

LONGEST_HEAD = 120  # lexemes
ROUNDS = 4
"""Of passing over what only unused code uses."""

_NOT_FUNCTIONS = {"if", "for", "foreach", "while", "switch", "catch", "using", "lock", "synchronized", "function"}
# The language or a library calls these, and not the program.
_CALLED_FROM_OUTSIDE = {"run", "compare", "compareTo", "toString", "equals", "hashCode", "operator"}
_MARKS_OF_OUTSIDE_USE = {"@", "override", "virtual", "export", "extern", "main", "Main", "implements", "extends"}


class Definition(NamedTuple):
    name: str
    first: int
    body: int
    stop: int
    """Of lexemes: where its head begins, its opening brace, and the one after its closing brace."""
    is_class: bool


def definitions(texts: Sequence[str], begins_line: Sequence[bool]) -> list[Definition]:
    """`texts` are a program's lexemes, without its comments."""
    found: list[Definition] = []
    opened: list[tuple[int, int]] = []
    head = 0
    for at, text in [(at, text) for at, text in enumerate(texts) if text in ("{", "}", ";", "#")]:
        if text == "#":  # a preprocessor's line has no semicolon to end it
            head = (
                next((end for end in range(at + 1, len(texts)) if begins_line[end]), len(texts))
                if begins_line[at]
                else head
            )
            continue
        if text == "{":
            opened.append((min(max(head, at - LONGEST_HEAD), at), at))
        elif text == "}" and opened:
            first, body = opened.pop()
            found += (Definition(name, first, body, at + 1, is_class) for name, is_class in _named(texts[first:body]))
        head = at + 1
    return found


def _named(head: Sequence[str]) -> Iterator[tuple[str, bool]]:
    if "class" in head[:-1]:
        yield head[head.index("class") + 1], True
    elif "(" in head[1:] and ")" in head and not {"new", "="} & {*head[: head.index("(", 1)]}:
        name = head[head.index("(", 1) - 1]
        if name.isidentifier() and name not in _NOT_FUNCTIONS and head.count("(") == head.count(")"):
            yield name, False


def unused(texts: Sequence[str], defined: Sequence[Definition]) -> list[Definition]:
    """Those that nothing leads to from `main`. A program without one is a library, and all of it may be used."""
    if not any(one.name.lower() == "main" for one in defined):
        return []
    is_own_only = [one for one in defined if _only_the_program_uses(one, texts, defined)]
    namesakes = defaultdict(list)
    for one in defined:
        namesakes[one.name].append(one)
    mentions: dict[str, list[int]] = {one.name: [] for one in is_own_only}
    for at, text in enumerate(texts):
        if text in mentions and not any(one.first <= at < one.stop for one in namesakes[text][:LONGEST_HEAD]):
            mentions[text].append(at)
    is_dead = bytearray(len(texts))
    dead: list[Definition] = []
    for _ in range(ROUNDS):
        dead = [one for one in is_own_only if all(is_dead[at] for at in mentions[one.name])]
        for one in dead:
            is_dead[one.first : one.stop] = b"\1" * (one.stop - one.first)
    return dead


def _only_the_program_uses(one: Definition, texts: Sequence[str], defined: Sequence[Definition]) -> bool:
    if one.is_class:
        # Definitions are in the order of their ends, so a class's own come just before it.
        inner = defined[
            bisect_left(defined, one.body, key=lambda other: other.stop) : bisect_left(
                defined, one.stop, key=lambda other: other.stop
            )
        ]
        return "@" not in texts[one.first : one.body] and not any(other.name.lower() == "main" for other in inner)
    return one.name not in _CALLED_FROM_OUTSIDE and _MARKS_OF_OUTSIDE_USE.isdisjoint(texts[one.first : one.body])
