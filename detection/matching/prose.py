"""Tell running text from headings, formulas and catalogue lines, which are alike in texts that owe each other nothing."""

import re

from detection.matching import thresholds
from detection.text.analysed import Analysed
from detection.text.characters import HAN

_WORDS = re.compile(f"[^\\W\\d_]{{2,}}|[{HAN}]")
_ENDS_A_SENTENCE = re.compile(r"[.!?…;,。！？；，]\W*$")


def is_prose(text: str) -> bool:
    """Whether it is mostly words, and not figures, symbols and single letters."""
    signs = len("".join(text.split()))
    return sum(map(len, _WORDS.findall(text))) >= thresholds.PROSE_SHARE * signs


def is_running_sentence(text: Analysed, sentence: int) -> bool:
    wording = text.text[text.sentence_starts[sentence] : text.sentence_ends[sentence]]
    words = text.sentence_words[sentence + 1] - text.sentence_words[sentence]
    is_heading = words <= thresholds.HEADING_WORDS and not _ENDS_A_SENTENCE.search(wording[-6:])
    return not is_heading and is_prose(wording)
