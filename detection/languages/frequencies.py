"""How rare a word is in its language, from the `wordfreq` lists. The index plays no part, so verdicts never drift."""

from functools import cache

# The lists end at one word in a million. Anything rarer gets this, so that one odd name cannot carry a match.
RAREST = 6.3


@cache
def rarities(language: str) -> dict[str, float]:
    """-log10 of each listed word's frequency."""
    import wordfreq  # slow to import, and not every command needs it

    by_centibel = wordfreq.get_frequency_list(language, "small")
    return {word.replace("ё", "е"): rank / 100 for rank, words in reversed([*enumerate(by_centibel)]) for word in words}


def rarity(language: str, *spellings: str) -> float:
    """The rarity of the commonest of the spellings."""
    listed = rarities(language)
    return min(listed.get(spelling, RAREST) for spelling in spellings)
