"""A text's programs as the tokens that are matched. Layout, comments, braces and modifiers are not among them."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from detection.programs.boilerplate import boilerplate, is_generated, is_stock_comment
from detection.programs.functions import definitions, unused
from detection.programs.languages import syntax_of
from detection.programs.lexing import Kind, Lexemes, lex, unwrapped
from detection.programs.logic import REACH, distances_back, is_new, near, operators
from detection.text.analysed import AnalysedText, Hashes, Positions
from detection.text.hashing import word_hash
from detection.text.remembering import once_a_text
from detection.text.spans import Program, Span, merged, without

Places = TypeVar("Places", int, NDArray[np.int64])

ODD_NAME = 8  # characters
ODD_PHRASE = 4  # words
_DECLARING = frozenset({"def", "function", "func", "fn", "void", "int", "long", "double", "float", "bool", "boolean"})
# What can be added or dropped without changing what a program does, or is one author's habit.
_PUNCTUATION = frozenset("{};\\")
_MODIFIERS = frozenset({"public", "private", "protected", "static", "final", "const", "readonly", "inline"})
_QUALIFIERS = {"std": ["std", ":", ":"], "this": ["this", "."]}
_SHAPES = np.array([word_hash("a name"), 0, 0, word_hash("a string"), 0, 0], np.uint32)  # by Kind
_COMMENT_LINE = re.compile(r"\w[^\r\n]*\w|\w")
_ESCAPED_LINE_END = re.compile(r"(?<!\\)\\u+000[aAdD]")  # Java reads it as one, even in a comment
_WORD = re.compile(r"\w+")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Tokens:
    """Arrays with one entry a token, and what else the programs hold."""

    starts: Positions
    ends: Positions
    spellings: Hashes
    """Each as it is written."""
    shapes: Hashes
    """The same, but one value stands for every name and one for every string."""
    kinds: NDArray[np.int8]
    is_name: NDArray[np.bool_]
    is_operator: NDArray[np.bool_]
    is_boilerplate: NDArray[np.bool_]
    begins_line: NDArray[np.bool_]
    boilerplate: list[Span]
    generated: list[Span]
    unused: list[Span]
    comments: list[Span]
    comment_lines: list[tuple[int, Span]]
    """Each line of the author's own comments, with the hash of its words."""
    oddities: frozenset[int]
    """Hashes of the long names that the programs introduce, and of their strings and comments of several words."""

    def __len__(self) -> int:
        return len(self.starts)

    def own(self, first: Places, stop: Places) -> Places:
        """How many between two places are not boilerplate."""
        return cast(Places, self._own_before[stop] - self._own_before[first])

    @cached_property
    def _own_before(self) -> NDArray[np.int64]:
        return np.append(0, np.cumsum(~self.is_boilerplate))

    @cached_property
    def is_renamable(self) -> NDArray[np.bool_]:
        """(tokens,): a name, but not one that only ever follows a dot and is given no value: that is a library's."""
        follows_dot = np.append(False, self.spellings[:-1] == word_hash("."))
        is_assigned = np.append(self.spellings[1:] == word_hash("="), False)
        return self.is_name & np.isin(self.spellings, self.spellings[~follows_dot | is_assigned])

    @cached_property
    def is_logic(self) -> NDArray[np.bool_]:
        """(tokens,): near an operator, and amid a shape that has not just been seen, whatever its numbers."""
        shapes = np.pad(self.shapes * (self.kinds != Kind.NUMBER), REACH)
        around = np.zeros(len(self), np.uint64)
        for offset in range(2 * REACH + 1):
            around = around * _MULTIPLIER + shapes[offset : offset + len(self)]
        return near(self.is_operator & is_new(around), REACH) & is_new(around)

    @cached_property
    def is_landmark(self) -> NDArray[np.bool_]:
        """(tokens,): what renaming leaves as it is, a string or a library's method, unless it has just been seen."""
        return np.asarray(((self.kinds == Kind.STRING) | self.is_name & ~self.is_renamable) & is_new(self.spellings))

    @cached_property
    def vocabulary(self) -> tuple[list[int], NDArray[np.int64]]:
        """The distinct spellings, and each token's place among them."""
        spellings, places = np.unique(self.spellings, return_inverse=True)
        return spellings.tolist(), places

    def shingles(self, width: int) -> NDArray[np.uint64]:
        """The hash of every run of so many tokens, which renaming does not change.

        A name counts as the distance back to its last use within the run (Baker's parameterised matching), so
        `a = a + b` and `x = x + y` are alike, and `a = b + c` is not.
        """
        if width in self._shingles:
            return self._shingles[width]
        count = max(len(self) - width + 1, 0)
        shingles = np.zeros(count, np.uint64)
        for offset in range(width):
            back = self._recurrences[offset : offset + count]
            shingles = shingles * _MULTIPLIER + (self.shapes[offset : offset + count] + back * (back <= offset))
        return self._shingles.setdefault(width, shingles)

    @cached_property
    def _shingles(self) -> dict[int, NDArray[np.uint64]]:
        return {}

    @cached_property
    def _recurrences(self) -> Hashes:
        """(tokens,): how far back a name was last used, or 0."""
        return distances_back(self.spellings) * self.is_name


@once_a_text
def tokens_of(analysed: AnalysedText) -> Tokens:
    """They are made from the text when first needed, which is quick enough that the index does not store them."""
    text = _visible(analysed)
    # A work of several files may use a function of one in another.
    each = [_tokens(text, one, is_alone=len(analysed.programs) == 1) for one in analysed.programs]
    return _joined(each or [_tokens("", Program(0, 0, "cpp"), is_alone=False)])


def _visible(analysed: AnalysedText) -> str:
    signs = list(analysed.text) if analysed.hidden else []
    for start, end in analysed.hidden:
        signs[start:end] = " " * (end - start)
    return "".join(signs) or analysed.text


def _joined(each: list[Tokens]) -> Tokens:
    def joined(name: str) -> object:
        parts = [getattr(one, name) for one in each]
        if isinstance(parts[0], np.ndarray):
            return np.concatenate(parts)
        return type(parts[0])(item for part in parts for item in part)

    return each[0] if len(each) == 1 else Tokens(*map(joined, Tokens.__annotations__))  # type: ignore[arg-type]


def _tokens(text: str, program: Program, *, is_alone: bool) -> Tokens:
    whole, comments = _read(text, program)
    is_comment = whole.kinds == Kind.COMMENT
    is_number = _line_numbers(whole, program)
    # A line's number goes with the lexeme after it.
    whole.starts[1:][is_number[:-1] & ~whole.begins_line[1:]] = whole.starts[:-1][
        is_number[:-1] & ~whole.begins_line[1:]
    ]
    code = _chosen(whole, ~is_comment & ~is_number)
    begins_line = code.begins_line.tolist()
    defined = definitions(code.texts, begins_line)
    is_stock = boilerplate(code.texts, begins_line, defined)

    hashes = {one: word_hash(_plain(one)) for one in set(code.texts)}
    spellings = np.fromiter(map(hashes.__getitem__, code.texts), np.uint32, len(code.texts))
    is_name = (code.kinds == Kind.NAME) & ~_in_prose(code.kinds)
    shapes = np.where(is_name | (code.kinds == Kind.STRING), _SHAPES[code.kinds], spellings)
    kept, starts, ends = _kept(code)

    stock_comments = [span for span in merged(comments, text) if is_stock_comment(text[span.start : span.end])]
    comment_lines = _comment_lines(text, comments, stock_comments)
    header = text[program.start : int(code.starts[0]) if code.texts else program.end]
    idle = unused(code.texts, defined) if is_alone and program.is_whole else []
    return Tokens(
        starts,
        ends,
        spellings[kept],
        shapes[kept],
        code.kinds[kept],
        is_name[kept],
        operators(code)[kept],
        is_stock[kept],
        np.diff(code.begins_line.cumsum()[kept], prepend=0) > 0,
        merged([*_spans(code, is_stock, together=True), *stock_comments], text),
        [Span(*program[:2])] if program.is_whole and is_generated(header) else [],
        merged(Span(int(code.starts[one.first]), int(code.ends[one.stop - 1])) for one in idle),
        comments,
        comment_lines,
        frozenset(
            [
                *(hashes[one] for one in _odd(code, is_stock)),
                *(one for one, span in comment_lines if _is_phrase(text[span.start : span.end])),
            ]
        ),
    )


def _read(text: str, program: Program) -> tuple[Lexemes, list[Span]]:
    """Its lexemes and its comments. A comment that is read as code is still one, and counts only where it matches."""
    written, syntax = text[program.start : program.end], syntax_of(program.language)
    escapes = []
    if program.language == "java":
        escapes = [Span(*one.span()) for one in _ESCAPED_LINE_END.finditer(text, program.start, program.end)]
        written = _ESCAPED_LINE_END.sub(lambda escape: "\n".ljust(len(escape[0])), written)
    outer = lex(written, syntax, program.start)
    whole = unwrapped(outer, syntax)
    return whole, merged(
        [*escapes, *(span for one in (outer, whole) for span in _spans(one, one.kinds == Kind.COMMENT))]
    )


def _kept(code: Lexemes) -> tuple[NDArray[np.bool_], Positions, Positions]:
    """(lexemes,): which are tokens. And (tokens,): their offsets, which take in the words passed over before each."""
    texts = code.texts
    is_optional = np.array([one in _MODIFIERS for one in texts], np.bool_)
    for at in [at for at, one in enumerate(texts) if one in _QUALIFIERS or one == ":"]:
        if (qualifier := _QUALIFIERS.get(texts[at])) and texts[at : at + len(qualifier)] == qualifier:
            is_optional[at : at + len(qualifier)] = True
        elif not qualifier and at and code.begins_line[at - 1] and texts[at + 2 : at + 3] == ["="]:  # `name: type =`
            is_optional[at : at + 2] = not code.begins_line[at + 1]
    kept = ~is_optional & np.array([one not in _PUNCTUATION for one in texts], np.bool_)
    places = np.arange(len(texts))
    group = np.maximum.accumulate(np.where(np.append(False, is_optional[:-1])[: len(texts)], 0, places))
    is_closed = np.array([one == ";" for one in texts[1:]] + [False], np.bool_)[: len(texts)]
    return kept, code.starts[group][kept], code.ends[places + is_closed][kept]


def _chosen(lexemes: Lexemes, is_chosen: NDArray[np.bool_]) -> Lexemes:
    (places,) = is_chosen.nonzero()
    begins_line = np.diff(lexemes.begins_line.cumsum()[places], prepend=0) > 0
    texts = [lexemes.texts[at] for at in places.tolist()]
    return Lexemes(texts, lexemes.kinds[places], lexemes.starts[places], lexemes.ends[places], begins_line)


def _spans(lexemes: Lexemes, is_chosen: NDArray[np.bool_], *, together: bool = False) -> list[Span]:
    firsts = is_chosen & ~np.append(False, is_chosen[:-1])[: len(is_chosen)] if together else is_chosen
    lasts = is_chosen & ~np.append(is_chosen[1:], False)[: len(is_chosen)] if together else is_chosen
    return list(map(Span, lexemes.starts[firsts].tolist(), lexemes.ends[lasts].tolist()))


def _line_numbers(lexemes: Lexemes, program: Program) -> NDArray[np.bool_]:
    """(lexemes,): the numbers of a listing's lines, if most of its lines have one."""
    is_number = lexemes.begins_line & (lexemes.kinds == Kind.NUMBER)
    return np.asarray(is_number & (not program.is_whole and 2 * is_number.sum() > lexemes.begins_line.sum()))


def _in_prose(kinds: NDArray[np.int8]) -> NDArray[np.bool_]:
    """(lexemes,): those in a row of four names or more. They are words, and any two rows of words have one shape."""
    if len(kinds) < 4:
        return np.zeros(len(kinds), np.bool_)
    row = np.ones(4, np.int8)
    return np.asarray(np.convolve(np.convolve(kinds == Kind.NAME, row, "valid") == len(row), row) > 0)


def _plain(text: str) -> str:
    """A string is the same in any quotation marks and with any number of spaces, since a document keeps neither."""
    return '"' + " ".join(text.strip("\"'`").split()) if len(text) > 1 and text[0] in "\"'`" else text


def _comment_lines(text: str, comments: list[Span], stock: list[Span]) -> list[tuple[int, Span]]:
    own = (part for comment in comments for part in without(comment, stock))
    lines = (line for start, end in own for line in _COMMENT_LINE.finditer(text, start, end))
    return [(word_hash(" ".join(_WORD.findall(line[0].lower()))), Span(*line.span())) for line in lines]


def _odd(code: Lexemes, is_stock: NDArray[np.bool_]) -> set[str]:
    """A name is the author's own choice if it is given a value, or stands after a type or after `def`."""
    texts, kinds = code.texts, code.kinds.tolist()
    return {
        text
        for at, text in enumerate(texts[:-1])
        if len(text) >= ODD_NAME and not is_stock[at]
        if (
            _is_phrase(text)
            if kinds[at] == Kind.STRING
            else kinds[at] == Kind.NAME
            and texts[at - 1] != "."
            and (texts[at + 1] == "=" or texts[at - 1] in _DECLARING)
        )
    }


def _is_phrase(text: str) -> bool:
    return len(_WORD.findall(text)) >= ODD_PHRASE
