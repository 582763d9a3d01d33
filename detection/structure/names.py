"""Find the names of laws, institutions and works, which everybody who mentions them must write in the same words."""

import re

from detection.structure.vocabulary import OFFICIAL_NAME, folded
from detection.text.spans import Span, merged

_CAPITAL = r"[A-ZА-ЯЁІЎЄЇ][\w’'.-]*+"
_CAPITALISED = re.compile(
    rf"\b{_CAPITAL}(?:,?(?: (?:of|for|and|on|the|to|in|against|&)){{0,3}} \(?{_CAPITAL}\)?){{2,}}"
)


def find_names(text: str, span: Span) -> list[Span]:
    """Those in a part of the text, in order and never overlapping."""
    part = text[span.start : span.end]
    found = (*_CAPITALISED.finditer(part), *OFFICIAL_NAME.finditer(folded(part)))
    return merged(Span(span.start + one.start(), span.start + one.end()) for one in found)
