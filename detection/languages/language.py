"""What a language supplies to the analyser."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal, NamedTuple

Script = Literal["latin", "cyrillic", "han"]


class LemmaInfo(NamedTuple):
    """What a word is matched by. A function word has no lemma."""

    lemma: str = ""
    alternate: str = ""
    """The lemma of a second reading, if there is one."""
    rarity: float = 0.0


@dataclass(frozen=True)
class Language:
    code: str
    script: Script
    lemmatise: Callable[[str], LemmaInfo]
    """Takes a word with its spelling folded."""
    abbreviations: frozenset[str] = frozenset()
    """Words whose full stop does not end a sentence, even before a capital or a number."""
    prepare: Callable[[Collection[str]], None] | None = None
    """Sees all of a text's new words before `lemmatise` sees each, for work that is cheaper in bulk."""
