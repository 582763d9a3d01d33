"""What the operator is told, worded in detection/wordings/monitoring/.

Each function gives a `Message`: English text for the terminal and for JSON, which the dashboard translates.
"""

from collections.abc import Iterable, Mapping

from detection.messages import LANGUAGES, Message, catalogue, stored_message, translated


def phrases(language: str) -> dict[str, str]:
    return catalogue("monitoring", language)


def phrase(code: str, /, **arguments: object) -> Message:
    """A whole number among the arguments gets its digits grouped, so an id must be given as a string."""
    given = {name: number(one) if isinstance(one, int) else one for name, one in arguments.items()}

    def worded(language: str) -> str:
        values = {name: translated(one, language) if isinstance(one, str) else one for name, one in given.items()}
        return phrases(language)[code].format_map(values)

    return stored_message({language: worded(language) for language in LANGUAGES})


def term(kind: str, name: str) -> str:
    """The word for a state, a cause or the like. A name that has no wording stands for itself."""
    return phrase(code) if (code := f"{kind}_{name}") in phrases("en") else name


def number(value: float, pattern: str = ",.0f") -> Message:
    def worded(words: Mapping[str, str]) -> str:
        return format(value, pattern).translate({ord(","): words["group_mark"], ord("."): words["decimal_mark"]})

    return stored_message({language: worded(phrases(language)) for language in LANGUAGES})


def listed_causes(counts: Mapping[str, int]) -> Message:
    """Lost pages by their cause, such as `timeout 12, denied 3`."""
    return _joined(phrase("counted", name=term("cause", cause), number=count) for cause, count in counts.items())


def _joined(items: Iterable[str]) -> Message:
    texts = list(items)
    return stored_message(
        {one: phrases(one)["list_mark"].join(translated(text, one) for text in texts) for one in LANGUAGES}
    )
