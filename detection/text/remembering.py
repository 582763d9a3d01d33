"""What is derived from a text once, though a class asks for it again for every work that the text is a source of."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from detection.text.analysed import AnalysedText

Derived = TypeVar("Derived")


def once_a_text(derive: Callable[[AnalysedText], Derived]) -> Callable[[AnalysedText], Derived]:
    """The result lives as long as the text does. It must not refer to the text, and no caller may change it."""
    known: WeakKeyDictionary[AnalysedText, Derived] = WeakKeyDictionary()

    @wraps(derive)
    def remembered(text: AnalysedText) -> Derived:
        if (derived := known.get(text)) is None:
            known[text] = derived = derive(text)
        return derived

    return remembered
