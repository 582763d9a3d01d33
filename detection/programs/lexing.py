"""Cut a program into lexemes: names, keywords, numbers, strings, signs and comments."""

import re
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detection.programs.languages import Syntax
from detection.text.analysed import Positions


class Kind(IntEnum):
    NAME = 0
    KEYWORD = 1
    NUMBER = 2
    STRING = 3
    SIGN = 4
    COMMENT = 5


# One list serves all languages. A keyword that it lacks is taken for a name, and then matches as one that was kept.
KEYWORDS = frozenset(
    """
    if else elif for foreach while do switch case default break continue return goto try catch except finally throw
    throws raise new delete class struct interface enum extends implements this super null nullptr true false void int
    long double float char boolean bool byte short unsigned auto import using namespace sizeof typedef instanceof def
    lambda in is not and or None True False with yield await async function func fn public private protected static
    final const readonly inline let var
    """.split()  # noqa: SIM905
)
KEYWORDS_IN_ANY_CASE = frozenset(
    """
    select from where join inner left right outer full on group by order having union all distinct insert into values
    update set create alter drop table view primary foreign key references unique constraint as asc desc between like
    exists when then begin end limit to downto repeat until procedure program of array integer real varchar div mod
    """.split()  # noqa: SIM905
) | {keyword.lower() for keyword in KEYWORDS}

# A word processor curls a listing's quotation marks and lengthens its minus signs.
_AS_TYPED = str.maketrans("“”„«»‘’–−\u00a0", '"""""\'\'-- ')
_LONG_STRING = r'""".*?(?:"""|\Z)|' + r"\'\'\'.*?(?:\'\'\'|\Z)"
_QUOTED = r"{0}(?:[^{0}\\\r\n]|\\.){{0,2000}}+{0}"

FEWEST_WRAPPED = 40
"""The lexemes that a string or a comment must hold to be read as code. Shorter ones would only break runs up."""
_SIGNS_OF_CODE, _SHARE_OF_SIGNS = frozenset("=()[]{};"), 0.2
_ESCAPE = re.compile(r"""\\([nrt"'\\])""")
_UNESCAPED = {"n": "\n", "r": " ", "t": " "}


class Lexemes(NamedTuple):
    texts: list[str]
    """In lower case, if the language ignores case."""
    kinds: NDArray[np.int8]
    starts: Positions
    ends: Positions
    begins_line: NDArray[np.bool_]


def lex(text: str, syntax: Syntax, offset: int) -> Lexemes:
    """Each sign is a lexeme of its own, so that `a=-b` and `a = -b` are read alike."""
    pieces = _pattern(syntax).split(text.translate(_AS_TYPED))  # gap, lexeme, gap, …, gap
    edges = np.fromiter(map(len, pieces), np.int32, len(pieces)).cumsum(dtype=np.int32) + np.int32(offset)
    texts = [one.lower() for one in pieces[1::2]] if syntax.ignores_case else pieces[1::2]
    kind_of = {one: _kind(one, syntax) for one in set(texts)}
    kinds = np.fromiter(map(kind_of.__getitem__, texts), np.int8, len(texts))
    begins_line = np.array(["\n" in gap or "\r" in gap for gap in pieces[:-1:2]], np.bool_)
    begins_line[:1] = True
    for at in np.flatnonzero((kinds == Kind.STRING) & begins_line).tolist():
        if texts[at].startswith(('"""', "'" * 3)):  # a docstring
            kinds[at] = Kind.COMMENT
    return Lexemes(texts, kinds, edges[:-1:2], edges[1::2], begins_line)


def unwrapped(lexemes: Lexemes, syntax: Syntax) -> Lexemes:
    """With each long string or comment that is itself code, as in `exec("…")`, replaced by that code's lexemes."""
    parts: list[Lexemes] = []
    done = 0
    is_wrapper = (lexemes.kinds == Kind.STRING) | (lexemes.kinds == Kind.COMMENT)
    for at in np.flatnonzero(is_wrapper & (lexemes.ends - lexemes.starts > FEWEST_WRAPPED)).tolist():
        text = lexemes.texts[at]
        if "(" in text and len(text) == lexemes.ends[at] - lexemes.starts[at]:  # lower case may be longer
            inner = lex(_content(text, syntax), syntax, int(lexemes.starts[at]))
            if _is_code(inner):
                parts += [Lexemes._make(one[done:at] for one in lexemes), inner]
                done = at + 1
    if not parts:
        return lexemes
    texts, *arrays = zip(*parts, (one[done:] for one in lexemes), strict=True)
    return Lexemes([one for part in texts for one in part], *map(np.concatenate, arrays))


def _content(text: str, syntax: Syntax) -> str:
    """A string or a comment with spaces for its marks, so that every offset stays."""
    quotes = ((mark, mark) for mark in ('"""', "'" * 3, '"', "'", "`"))
    pairs = (*syntax.block_comments, *((mark, "") for mark in syntax.line_comments), *quotes)
    opening, closing = next(pair for pair in pairs if text.startswith(pair[0]))
    content = " " * len(opening) + text[len(opening) :].removesuffix(closing)
    if opening == closing and "\n" not in content:
        return _ESCAPE.sub(lambda escape: " " + _UNESCAPED.get(escape[1], escape[1]), content)
    return content


def _is_code(lexemes: Lexemes) -> bool:
    """Data and patterns have brackets too, but no keywords."""
    signs = sum(one in _SIGNS_OF_CODE for one in lexemes.texts)
    count = len(lexemes.texts)
    return count >= FEWEST_WRAPPED and signs >= _SHARE_OF_SIGNS * count and Kind.KEYWORD in lexemes.kinds


@cache
def _pattern(syntax: Syntax) -> re.Pattern[str]:
    blocks = (rf"{re.escape(opening)}.*?(?:{re.escape(closing)}|\Z)" for opening, closing in syntax.block_comments)
    lines = (rf"{re.escape(mark)}[^\r\n]*" for mark in syntax.line_comments)
    single = _QUOTED.format("'") if syntax.has_single_quotes else r"'(?:[^'\\\r\n]|\\\w+|\\.)'"
    kinds = (r"[^\W\d][\w$]*", *blocks, *lines, _LONG_STRING, _QUOTED.format('"'), _QUOTED.format("`"), single)
    return re.compile(rf"({'|'.join(kinds)}|\d[\w.]*|\S)", re.DOTALL)


def _kind(text: str, syntax: Syntax) -> Kind:
    if text[0].isdecimal():
        return Kind.NUMBER
    if text[0].isalpha() or text[0] == "_":
        return Kind.KEYWORD if text in (KEYWORDS_IN_ANY_CASE if syntax.ignores_case else KEYWORDS) else Kind.NAME
    if text.startswith((*syntax.line_comments, *(opening for opening, _ in syntax.block_comments))):
        return Kind.COMMENT
    return Kind.STRING if len(text) > 1 else Kind.SIGN
