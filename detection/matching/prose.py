"""Tell running text from headings, formulas and catalogue lines, which are alike even in unrelated texts."""

import re

from detection.matching import thresholds
from detection.text.analysed import Analysed
from detection.text.characters import HAN

_WORDS = re.compile(f"[^\\W\\d_]{{2,}}|[{HAN}]")
_ENDS_A_SENTENCE = re.compile(r"[.!?…;,。！？；，]\W*$")


_CHINESE = re.compile(f"[{HAN}]")
# A label's end and then a code or a figure, as in `DOI: 10.1000` or `［文献标识码］A`.
_FIELD = re.compile(r"[^\W\d][:：\]］】〕]\s*(?:[A-Z]{0,3}\d|[A-Z](?![A-Za-z]|\s[a-z]))")


def is_prose(text: str) -> bool:
    """Whether it is mostly words: not figures, symbols and single letters, nor a record of labelled fields."""
    extra = 2 * len(_CHINESE.findall(text))
    signs = len("".join(text.split())) + extra
    return (
        sum(map(len, _WORDS.findall(text))) + extra >= thresholds.PROSE_SHARE * signs and len(_FIELD.findall(text)) < 2
    )


def is_running_sentence(text: Analysed, sentence: int) -> bool:
    wording = text.text[text.sentence_starts[sentence] : text.sentence_ends[sentence]]
    words = text.sentence_words[sentence + 1] - text.sentence_words[sentence]
    is_heading = words <= thresholds.HEADING_WORDS and not _ENDS_A_SENTENCE.search(wording[-6:])
    return not is_heading and is_prose(wording)
