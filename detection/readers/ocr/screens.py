"""Keep what a person wrote in a picture, which is sentences and programs, and leave out what a tool shows.

Two students who run one tool get the same menus and much the same output, and neither has borrowed them.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, compress

from detection.programs.listings import share_of_code, with_listings
from detection.readers.ocr.prose import LEAST_LETTERS, letters
from detection.readers.ocr.tesseract import OcrLine
from detection.text.characters import weighted_length
from detection.text.paragraphs import FULL_LINE

LEAST_PLAIN, ALL_PLAIN = 0.65, 0.9
"""Shares of a passage's characters that are in plain words, and not in numbers, paths or signs."""
LONG_PASSAGE = 150
"""Letters. A tool's message is shorter, even when it is a sentence."""
FEWEST_REPEATS = 3
STRIP_LINES = 3
LONGEST_HEADING = 70
WIDEST_STEP = 1.1
"""A line's heights for each character. A line that takes more is a row of labels with space between them."""
FEWEST_CODE_LINES, LEAST_CODE, LEAST_SYNTAX = 3, 0.6, 0.25

_WORD = re.compile(r"[^\W\d_]+")
_PLAIN = re.compile(r"""[\u3000-\u9fff，；：！？（）]|(?<!\S)[("“«‘]?(?:[^\W\d_]+[-'’]?)++[)"”»]?[.,;:!?]?(?!\S)""")
_SENTENCE_END = re.compile(r"""(?:[^\W\d_]{2}|[)\]"”»%]|\s\d+)[.!?;]["”»)]?(?:\s(?![.\s])|$)|[。！？；．]""")
_LAST_STOP = re.compile(r"""(?:[.!?:。！？：]["”»)]?|[:=：] ?-?\d[\d.]*)$""")
"""A sentence's, or the value that ends a line of output."""
_ITEM = re.compile(r"(?:[^\w\s$>#]|[eе]|\d{1,2}[.)]|\[\d+\]) ")
"""OCR takes a bullet for all kinds of signs, and for the letter e."""
_PROMPT = re.compile(r'\S+@[\w-]+ ?:\s?[~/]|^(?:PS )?[A-ZС]:\\|^(?:\$|>>>) |File ".*", line \d')
_CONTROL = re.compile(
    r"\b(?:file|edit|view|help|tools|window|insert|format|run|debug|terminal|options|ok|cancel|next|back|apply|finish"
    r"|файл|правка|вид|справка|сервис|окно|вставка|формат|отладка|ок|отмена|далее|назад|применить|готово)\b"
    r"|文件|编辑|视图|查看|帮助|工具|窗口|确定|取消|[上下]一步",
    re.I,
)
_SYNTAX = re.compile(r"[;{}]$|\w ?\(.*\)|:=|\b(?:def|import|return|else|SELECT|FROM|WHERE)\b")
"""Output such as `size = 10` looks like an assignment, but has none of these."""


def authored(paragraphs: Sequence[Sequence[OcrLine]]) -> list[list[OcrLine]]:
    """The paragraphs, with only their lines of prose and of code."""
    kept = {*_prose([*chain(*paragraphs)]), *_code(paragraphs)}
    return [lines for one in paragraphs if (lines := [line for line in one if line in kept])]


def _prose(lines: Sequence[OcrLine]) -> Iterator[OcrLine]:
    """The more a picture looks like a tool's window, the longer a passage in it must be."""
    own = [line for line in lines if not _is_of_window(line.text)]
    openings = Counter(_opening(line) for line in own)
    passages = [one for one in _passages(own) if len(one) > 1 or openings[_opening(one[0])] < FEWEST_REPEATS]
    is_prose = [_is_prose(one, is_whole_picture=len(one) == len(lines) <= STRIP_LINES) for one in passages]
    in_prose = sum(letters(one) for one, prose in zip(passages, is_prose, strict=True) if prose)
    is_window = len(own) < len(lines)
    is_page = 2 * in_prose >= letters(lines) and in_prose >= (2 * LONG_PASSAGE if is_window else 1)
    if not is_page:
        for passage in compress(passages, is_prose):
            yield from passage if (letters(passage) >= LONG_PASSAGE if is_window else len(passage) > 1) else ()
        return
    # A page keeps more than its whole sentences, and the heading above each passage.
    is_text = [prose or _belongs_to_page(one) for one, prose in zip(passages, is_prose, strict=True)]
    for passage, text, is_above_text in zip(passages, is_text, [*is_text[1:], False], strict=True):
        is_heading = is_above_text and 0 < letters(passage) <= LONGEST_HEADING and not _are_labels(passage)
        yield from passage if text or is_heading else ()


def _belongs_to_page(passage: Sequence[OcrLine]) -> bool:
    """A short sentence, an item, a reference, or a part of a sentence that a formula or a column has cut off."""
    is_fragment = letters(passage) >= LEAST_LETTERS and _plain_share(passage) >= LEAST_PLAIN
    is_marked = _ITEM.match(passage[0].text) or _SENTENCE_END.search(passage[-1].text)
    return bool(is_fragment or is_marked) and not _are_labels(passage)


def _plain_share(passage: Sequence[OcrLine]) -> float:
    text = _text(passage)
    return sum(map(len, _PLAIN.findall(text))) / max(len("".join(text.split())), 1)


def _are_labels(passage: Sequence[OcrLine]) -> bool:
    return any(line.right - line.left > WIDEST_STEP * line.height * weighted_length(line.text) for line in passage)


def _is_of_window(line: str) -> bool:
    """Whether it is a console's prompt, a menu bar or a row of buttons."""
    controls = _CONTROL.findall(line)
    is_menu = len(controls) > 1 and 3 * sum(map(len, controls)) > sum(map(str.isalpha, line))
    return (is_menu and not any(one.islower() for one in controls)) or bool(_PROMPT.search(line))


def _opening(line: OcrLine) -> tuple[str, ...]:
    """A program prints many lines by one pattern, with other numbers in each."""
    return tuple(_WORD.findall(line.text)[:2])


def _passages(lines: Sequence[OcrLine]) -> list[list[OcrLine]]:
    """The lines that wrapping has parted. Tesseract's own paragraphs begin and end anywhere in evenly spaced lines."""
    passages: list[list[OcrLine]] = []
    for line in lines:
        if not (passages and _goes_on(passages[-1][-1], line)):
            passages.append([])
        passages[-1].append(line)
    return passages


def _goes_on(above: OcrLine, below: OcrLine) -> bool:
    if _LAST_STOP.search(above.text) or _opening(above) == _opening(below) or _ITEM.match(below.text):
        return False
    return above.text.endswith((",", "，")) or weighted_length(above.text) >= FULL_LINE * weighted_length(below.text)


def _is_prose(passage: Sequence[OcrLine], *, is_whole_picture: bool) -> bool:
    """Plain words need no full stop if they are many, or an item of a list, or a strip that was cut from a page."""
    text, length, plain = _text(passage), letters(passage), _plain_share(passage)
    if length < LEAST_LETTERS or plain < LEAST_PLAIN or _are_messages(passage):
        return False
    needs_no_stop = length >= LONG_PASSAGE or is_whole_picture or bool(_ITEM.match(text))
    return bool(_SENTENCE_END.search(text)) or (needs_no_stop and plain >= ALL_PLAIN)


def _are_messages(passage: Sequence[OcrLine]) -> bool:
    """Whether each line begins anew with a capital. Wrapped lines seldom do, and those of verse end in commas."""
    begin_anew = (line.text[:1].isupper() and not line.text.isupper() and line.text[-1] != "," for line in passage)
    return len(passage) > STRIP_LINES and all(begin_anew)


def _code(paragraphs: Sequence[Sequence[OcrLine]]) -> Iterator[OcrLine]:
    """A long listing wherever it stands, and a short one that is most of a paragraph or of the picture."""
    lines = [*chain(*paragraphs)]
    starts = [0, *accumulate(len(line.text) + 1 for line in lines)]
    long = [
        [line for line, start in zip(lines, starts, strict=False) if listing.start <= start < listing.end]
        for listing in with_listings(_text(lines), ())
    ]
    short = [
        one for one in (lines, *paragraphs) if len(one) >= FEWEST_CODE_LINES and share_of_code(_text(one)) >= LEAST_CODE
    ]
    for listing in (*long, *short):
        if sum(bool(_SYNTAX.search(line.text)) for line in listing) >= LEAST_SYNTAX * len(listing):
            yield from (line for line in listing if not _is_of_window(line.text))


def _text(lines: Sequence[OcrLine]) -> str:
    return "\n".join(line.text for line in lines)
