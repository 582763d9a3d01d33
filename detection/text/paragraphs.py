"""Tell the line ends that part paragraphs from those that only wrap a long line."""

import re

from detection.text.characters import weighted_length

LINE = re.compile(r"\S[^\r\n\f]*")
_LINE_END = re.compile(r"[\r\n\v\f\x85\u2028\u2029]\s*+")
_ONE_LINE_END = re.compile(r"(?:\r\n?|[\n\v\f\x85\u2028])[^\S\r\n]*+")
_FIRST_WORD = re.compile(r"[!-\u2e7f]{0,30}")

_SENTENCE_END = re.compile(r"(?:[^\W\dA-ZА-ЯЁІЎ]{3}|[\d\])»”\"])[.!?](?:\s|$)|[。！？]|[\u3400-\u9fff]{2}．")
_SMALL_WORD = re.compile(r"\b[a-zа-яёіў]{2,}\b|[\u3400-\u9fff]{2}")

SHORTEST_SENTENCE = 50
"""Less is as likely a line of a form, such as "Senior lecturer J. Smith."."""
# Text is wrapped at some width within these. Shorter lines are a list or verse; longer ones are whole paragraphs.
WRAP_WIDTHS = range(16, 200)
# A line is full when the next word would have taken it past this share of the width; proportional type varies so.
FULL_LINE = 0.8


def paragraph_starts(text: str) -> list[int]:
    """Where each paragraph begins, 0 first."""
    breaks = list(_LINE_END.finditer(text))
    line_starts = [0, *(match.end() for match in breaks)]
    lengths = [match.start() - start for match, start in zip(breaks, line_starts, strict=False)]
    width = sorted(lengths)[len(lengths) * 9 // 10] if lengths else 0
    full = FULL_LINE * width if width in WRAP_WIDTHS else len(text)
    return [0] + [
        match.end()
        for match, length in zip(breaks, lengths, strict=True)
        if match.end() < len(text) and not _is_wrap(text, match, full - length)
    ]


def is_prose(line: str) -> bool:
    """Whether it holds a whole sentence."""
    opening = line[:2000]
    is_long = weighted_length(opening) >= SHORTEST_SENTENCE
    return is_long and bool(_SENTENCE_END.search(opening)) and len(_SMALL_WORD.findall(opening[:200])) > 5


def _is_wrap(text: str, line_end: re.Match[str], room: float) -> bool:
    if not _ONE_LINE_END.fullmatch(line_end.group()):
        return False
    next_word = _FIRST_WORD.match(text, line_end.end())
    if next_word and len(next_word.group()) + 1 > room:
        return True
    last = text[max(0, line_end.start() - 3) : line_end.start()].rstrip()[-1:]
    return text[line_end.end()].islower() and last not in ".;:!?"
