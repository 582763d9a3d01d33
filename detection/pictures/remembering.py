"""What is derived from a picture once. A logo stands on every page, and a class shares a task sheet's pictures."""

import hashlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_REMEMBERED = 600
"""Results, of up to some tens of kilobytes each."""

Derived = TypeVar("Derived")


@dataclass(frozen=True)
class _Question:
    key: Hashable
    derive: list[Callable[[], Any]] = field(compare=False)
    """It is taken out when it is called, so that the pixels which it refers to are not kept."""


def once_a_picture(picture: "Image", purpose: Hashable, derive: Callable[[], Derived]) -> Derived:
    """What `derive` returns, or has returned for the same pixels and `purpose`. An exception is not remembered."""
    key = purpose, picture.mode, picture.size, hashlib.sha256(picture.tobytes()).digest()
    return cast(Derived, _answer(_Question(key, [derive])))


@lru_cache(MOST_REMEMBERED)
def _answer(question: _Question) -> Any:
    return question.derive.pop()()
