"""Which tokens of a program have a shape that is the author's own.

Any two menus, tables, lists of fields or sets of accessors are alike once names and strings are hidden. What an author
makes up is the logic, and only the first time: the second branch of a menu tells no more than the first.
"""

import numpy as np
from numpy.typing import NDArray

from detection.programs.lexing import Kind, Lexemes

REACH = 4
"""The tokens on either side of an operator that belong to it."""
MEMORY = 150
"""In tokens. What was last seen further back than this is new again, so a long program is not all repetition."""

_OPERATORS = frozenset("+-/%^|!?")
_CONTROL = frozenset(
    {"if", "elif", "for", "foreach", "while", "until", "lambda", "yield", "and", "or"}
    | {"select", "where", "join", "group", "having", "order", "when"}
)


def operators(code: Lexemes) -> NDArray[np.bool_]:
    """(lexemes,): those that compute or decide. Angle brackets and most stars do not, since types have them too."""
    texts, kinds = [*code.texts, "", ""], [*code.kinds.tolist(), Kind.SIGN]
    is_operator = np.array([one in _OPERATORS or one in _CONTROL for one in code.texts], np.bool_)
    for at in [at for at, one in enumerate(texts) if one in ("-", "*", "[")]:
        if texts[at] == "-":
            is_operator[at] = texts[at + 1] != ">"
        elif texts[at] == "*":
            is_operator[at] = texts[at - 2] in ("=", "return") or kinds[at + 1] == Kind.NUMBER
        else:  # an index, but not an array's constant size
            is_operator[at] = kinds[at + 1] == Kind.NAME and not texts[at + 1][1:].isupper()
    is_directive = np.array([texts[at] == "#" for at in np.flatnonzero(code.begins_line).tolist()], np.bool_)
    return np.asarray(is_operator & ~np.append(False, is_directive)[code.begins_line.cumsum()])


def near(is_marked: NDArray[np.bool_], reach: int) -> NDArray[np.bool_]:
    """(tokens,): whether a marked one is at most so far away."""
    before = np.concatenate([np.zeros(reach + 1, np.int64), is_marked, np.zeros(reach, np.int64)]).cumsum()
    return before[2 * reach + 1 :] > before[: len(is_marked)]


def distances_back(values: NDArray[np.integer]) -> NDArray[np.uint32]:
    """(values,): how far back each last stood, or 0."""
    order = values.argsort(kind="stable")
    distances = np.zeros(len(values), np.uint32)
    distances[order[1:]] = np.diff(order) * (np.diff(values[order]) == 0)
    return distances


def is_new(values: NDArray[np.integer]) -> NDArray[np.bool_]:
    distances = distances_back(values)
    return np.asarray((distances == 0) | (distances > MEMORY))
