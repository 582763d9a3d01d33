"""How rare a word is in its language, from the `wordfreq` lists. The index plays no part, so verdicts never drift."""

from collections.abc import Callable
from functools import cache

from detection.text.accents import bare

# The lists end at one word in a million. Anything rarer gets this, so that one odd name cannot carry a match.
RAREST = 6.3


@cache
def rarities(language: str) -> dict[str, float]:
    """-log10 of each listed word's frequency, by its folded spelling."""
    import wordfreq  # slow to import, and not every command needs it

    by_centibel = reversed([*enumerate(wordfreq.get_frequency_list(language, "small"))])
    return {word: rank / 100 for rank, words in by_centibel for word in bare("\n".join(words)).splitlines()}


def rarity(language: str, *spellings: str) -> float:
    """The rarity of the commonest of the spellings."""
    listed = rarities(language)
    return min(listed.get(spelling, RAREST) for spelling in spellings)


@cache
def stem_rarities(language: str, stem: Callable[[str], str]) -> dict[str, float]:
    """The rarity of each stem's commonest word. Where words have many forms, each form alone would seem too rare."""
    return {stem(word): rarity for word, rarity in sorted(rarities(language).items(), key=lambda entry: -entry[1])}
