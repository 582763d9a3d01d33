"""Sentences for users, in each language of the report. Their wording is in wordings/, a file for each language."""

import tomllib
from collections.abc import Mapping
from functools import cache, partial
from importlib.resources import files
from typing import Any, Literal, Self

LANGUAGES = ("en", "ru", "zh")


@cache
def catalogue(name: Literal["messages", "monitoring", "report", "service"], language: str) -> dict[str, str]:
    return tomllib.loads((files("detection") / "wordings" / name / f"{language}.toml").read_text(encoding="utf-8"))


class Message(str):
    """A problem, a cause or a note. It is the English sentence, and keeps its code and arguments for other languages.

    An argument may be another message, a list of them, or a mapping from each language to a text.
    """

    code: str
    arguments: Mapping[str, Any]

    def __new__(cls, code: str, /, **arguments: Any) -> Self:
        message = super().__new__(cls, _worded(code, arguments, "en"))
        message.code, message.arguments = code, arguments
        return message

    def __str__(self) -> Self:
        """Itself, so that `str(error)` keeps the code of the message that the error was raised with."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Message, self.code, **self.arguments), ()


def about(name: str, problem: str) -> Message:
    """A problem with the name of the file or the engine that has it. An earlier name gives way to this one."""
    return Message("about", name=name, problem=without_name(problem))


def without_name(problem: str) -> str:
    return problem.arguments["problem"] if isinstance(problem, Message) and problem.code == "about" else problem


def translated(text: str, language: str) -> str:
    """A message in the language. Any other text is given back as it is."""
    return _worded(text.code, text.arguments, language) if isinstance(text, Message) else text


def every_wording(text: str) -> dict[str, str]:
    """A message in each language, as plain strings. That is how it is stored, since its code may be gone later."""
    return {language: "".join(translated(text, language)) for language in LANGUAGES}


def stored_message(wordings: Mapping[str, str]) -> Message:
    return Message("stored", text=dict.fromkeys(LANGUAGES, wordings.get("en", "")) | dict(wordings))


def _worded(code: str, arguments: Mapping[str, Any], language: str) -> str:
    def value(argument: Any) -> Any:
        if isinstance(argument, list):
            return "; ".join(map(value, argument))
        return argument[language] if isinstance(argument, Mapping) else translated(argument, language)

    return catalogue("messages", language)[code].format_map({name: value(one) for name, one in arguments.items()})
