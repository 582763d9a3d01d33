"""The report's interface in each language. A language is two files in wordings/ and a name in messages.LANGUAGES."""

from datetime import datetime

from detection.errors import UsageError
from detection.languages import language_of
from detection.messages import LANGUAGES, catalogue


def wording(language: str) -> dict[str, str]:
    require_interface_language(language)
    return catalogue("report", language)


def interface_language(document_language: str) -> str:
    """The report's language for a document. Whoever examines a Belarusian thesis reads Russian."""
    code = language_of(document_language).read_as
    return code if code in LANGUAGES else "en"


def require_interface_language(language: str | None) -> None:
    if language not in (None, *LANGUAGES):
        raise UsageError(f"there is no report language {language!r}: choose one of {', '.join(LANGUAGES)}")


def shown_time(moment: datetime) -> str:
    """A time in UTC, as every language's pages give it."""
    return f"{moment:%Y-%m-%d %H:%M} UTC"
