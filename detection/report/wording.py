"""The report's interface in each language. A language is a file in wordings/ and a name in LANGUAGES."""

import tomllib
from functools import cache
from importlib.resources import files

from detection.errors import UsageError
from detection.languages import language_of

LANGUAGES = ("en", "ru", "zh")


@cache
def wording(language: str) -> dict[str, str]:
    require_interface_language(language)
    return tomllib.loads((files("detection.report") / "wordings" / f"{language}.toml").read_text(encoding="utf-8"))


def interface_language(document_language: str) -> str:
    """The report's language for a document. Whoever examines a Belarusian thesis reads Russian."""
    code = language_of(document_language).read_as
    return code if code in LANGUAGES else "en"


def require_interface_language(language: str | None) -> None:
    if language not in (None, *LANGUAGES):
        raise UsageError(f"there is no report language {language!r}: choose one of {', '.join(LANGUAGES)}")
