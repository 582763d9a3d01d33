"""Keep untrusted text from acting on a terminal."""

import re

# Control characters, line separators, bidirectional overrides, and the surrogates of an undecodable file name.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")


def printable(text: str) -> str:
    """The text on one line, unable to move the cursor, recolour or reorder what follows."""
    return _ACTIVE.sub(" ", text)
