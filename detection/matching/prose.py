"""Tell running text from headings, formulas and catalogue lines, which are alike even in unrelated texts."""

import re

from detection.matching import thresholds
from detection.text.analysed import AnalysedText
from detection.text.characters import HAN

_WORDS = re.compile(f"[^\\W\\d_]{{2,}}|[{HAN}]")
_CHINESE = re.compile(f"[{HAN}]")
_ENDS_A_SENTENCE = re.compile(r"[.!?…;,。！？；，]\W*$")
# A label's end and then a code or a figure, as in `DOI: 10.1000` or `［文献标识码］A`.
_CODED_FIELD = re.compile(r"[^\W\d][:：\]］】〕]\s*(?:[A-Z]{0,3}\d|[A-Z](?![A-Za-z]|\s[a-z]))")
# A short label, in brackets or before a colon, and a short value.
_LABELLED_LINE = re.compile(
    r"(?:[\[［【〔][^\d\]］】〕]{1,12}[\]］】〕]|[^\d\s:：,，]{1,12}(?: \w{1,12})?[:：]).{0,40}", re.DOTALL
)


def is_prose(text: str) -> bool:
    """Whether the text is mostly words, and not figures, symbols, single letters or fields such as `DOI: 10.1`."""
    extra = 2 * len(_CHINESE.findall(text))  # a character says as much as three letters
    letters, signs = sum(map(len, _WORDS.findall(text))) + extra, len("".join(text.split())) + extra
    return letters >= thresholds.PROSE_SHARE * signs and len(_CODED_FIELD.findall(text)) < 2


def is_running_sentence(text: AnalysedText, sentence: int) -> bool:
    wording = _wording(text, sentence)
    words = text.sentence_words[sentence + 1] - text.sentence_words[sentence]
    is_last = sentence == len(text.sentence_starts) - 1
    is_heading = not is_last and words <= thresholds.HEADING_WORDS and not _ENDS_A_SENTENCE.search(wording[-6:])
    return not is_heading and is_prose(wording)


def is_catalogue_line(text: AnalysedText, sentence: int) -> bool:
    """Whether the sentence is only a short label and its value, such as `Keywords: optics`."""
    wording = _wording(text, sentence)
    return bool(_LABELLED_LINE.fullmatch(wording)) and not _ENDS_A_SENTENCE.search(wording[-6:])


def _wording(text: AnalysedText, sentence: int) -> str:
    return text.text[text.sentence_starts[sentence] : text.sentence_ends[sentence]]
