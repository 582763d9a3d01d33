"""Text that a format sets as code. People set poems, logs and prose that way too, so it must also look like code."""

from pygments.lexers import find_lexer_class_by_name
from pygments.util import ClassNotFound

from detection.programs.languages import languages_by_suffix
from detection.programs.listings import guessed_language, share_of_code
from detection.readers.flow import Code

FEWEST_MARKED_LINES = 3
LEAST_CODE = 0.6
"""The share of its characters that must be in lines of code."""


def listing(text: str, name: str = "") -> Code | None:
    """The text as a listing, or None if it is short or is no program. `name` is what the format calls its language."""
    lines = sum(bool(line.strip()) for line in text.splitlines())
    if lines < FEWEST_MARKED_LINES or share_of_code(text) < LEAST_CODE:
        return None
    return Code(text.lstrip("\r\n"), language_named(name) or guessed_language(text))


def language_named(name: str) -> str:
    """Pygments' first name for a programming language that has this among its names or suffixes, or nothing."""
    known = languages_by_suffix()
    try:
        language = find_lexer_class_by_name(name.lower()).aliases[0]
    except ClassNotFound:
        language = ""
    return language if language in known.values() else known.get(f".{name.lower()}", "")
