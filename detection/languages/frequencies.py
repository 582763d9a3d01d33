"""How rare a word is in its language, from the `wordfreq` lists. The index plays no part, so verdicts never drift."""

import gzip
from collections.abc import Callable
from functools import cache
from importlib.metadata import distribution
from itertools import islice, repeat
from pathlib import Path

import msgspec

from detection.text.accents import bare

# The lists end at one word in a million. Anything rarer gets this, so that one odd name cannot carry a match.
RAREST = 6.3


@cache
def rarities(language: str) -> dict[str, float]:
    """-log10 of each listed word's frequency, by its folded spelling."""
    by_centibel = reversed([*enumerate(_by_centibel(language))])
    return {word: rank / 100 for rank, words in by_centibel for word in map(bare, words) if word}


def commonest(language: str, count: int) -> list[tuple[str, float]]:
    """The language's commonest words, as they are spelt, each with its frequency."""
    listed = ((word, 10 ** (-rank / 100)) for rank, words in enumerate(_by_centibel(language)) for word in words)
    return [*islice(listed, count)]


def _by_centibel(language: str) -> list[list[str]]:
    """As `wordfreq.get_frequency_list`. Importing that package takes several times as long as reading its list."""
    path = Path(str(distribution("wordfreq").locate_file(f"wordfreq/data/small_{language}.msgpack.gz")))
    lists: list[list[str]] = msgspec.msgpack.decode(gzip.decompress(path.read_bytes()))[1:]  # after a header
    return lists


def rarity(language: str, *spellings: str) -> float:
    """The rarity of the commonest of the spellings."""
    return min(map(rarities(language).get, spellings, repeat(RAREST)))


@cache
def stem_rarities(language: str, stem: Callable[[str], str]) -> dict[str, float]:
    """The rarity of each stem's commonest word. Where words have many forms, each form alone would seem too rare."""
    return {stem(word): rarity for word, rarity in sorted(rarities(language).items(), key=lambda entry: -entry[1])}
