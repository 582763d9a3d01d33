"""Every language without a file of its own. Its words stand for themselves, and only exact wording is matched."""

from detection.languages.frequencies import RAREST
from detection.languages.language import Language, LemmaInfo

# With no word list, length stands in for rarity, and the shortest words for the function words.
SHORTEST_CONTENT_WORD = 4


def lemmatise(word: str) -> LemmaInfo:
    return LemmaInfo(word, "", min(2 + len(word) / 2, RAREST)) if len(word) >= SHORTEST_CONTENT_WORD else LemmaInfo()


OTHER = Language(
    code="und",
    names={"en": "not supported", "ru": "не поддерживается", "zh": "不支持"},
    script="other",
    lemmatise=lemmatise,
    common_words=("a", "internet"),
)
