"""Tell from an HTTP response that its body is only a part of the page."""

import re

_RANGE = re.compile(r"\s*bytes[ =]\s*(\d{1,18})-(\d{1,18})/(\d{1,18}|\*)", re.IGNORECASE)
_OPENING, _CLOSING = re.compile(rb"<html\b", re.IGNORECASE), re.compile(rb"</(?:html|body)\s*>", re.IGNORECASE)


def is_partial_range(status: int, content_range: str) -> bool:
    """Some servers answer 206 with all of the file, and some 200 with a part of it."""
    if not (found := _RANGE.match(content_range)):
        return status == 206
    return int(found[1]) > 0 or found[3] == "*" or int(found[2]) + 1 < int(found[3])


def breaks_off(body: bytes) -> bool:
    """Whether it is a page that lacks its closing tags. Where no length was stated, nothing else shows a cut."""
    return bool(_OPENING.search(body, 0, 4096)) and not _CLOSING.search(body)
