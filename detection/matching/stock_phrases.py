"""Drop an isolated match that says too little to show copying, such as a stock phrase, a title or a name."""

from itertools import pairwise

from detection.matching import thresholds
from detection.matching.passages import Match
from detection.matching.weights import word_weights
from detection.text.analysed import AnalysedText
from detection.text.hashing import HASHED
from index.ranges import Weights

# How jieba's tags begin for conjunctions, adverbs, words of place, set phrases, prepositions, pronouns and particles.
_CHINESE_FUNCTION_TAGS = tuple("cdflpruy")


class StockPhrases:
    def __init__(self, document: AnalysedText) -> None:
        self._forms = document.forms
        self._weights: Weights = word_weights(document)
        self._short_text = thresholds.OPENING_SHARE * float(self._weights.sum())

    def without(self, matches: list[Match], certain: set[int]) -> list[Match]:
        """The matches, which must be in the document's order, without the stock phrases.

        A match is always kept if the number of its first word is in `certain`.
        """
        apart = [True, *(after.first - before.stop > thresholds.GAP for before, after in pairwise(matches)), True]
        return [
            match
            for at, match in enumerate(matches)
            if match.first in certain or not (apart[at] and apart[at + 1] and self._is_stock(match))
        ]

    def _is_stock(self, match: Match) -> bool:
        words = slice(match.first, match.stop)
        weight = float(self._weights[words].sum())
        if weight >= self._short_text or match.stop - match.first >= thresholds.LONG_RUN:
            return False
        characters = self._forms[words][self._forms[words] < HASHED]
        if 2 * len(characters) <= match.stop - match.first:
            return weight < thresholds.LONE_WEIGHT
        return len(characters) < thresholds.RUN_CHARACTERS or _is_mostly_grammar("".join(map(chr, characters.tolist())))


def _is_mostly_grammar(chinese: str) -> bool:
    """Whether it is a set phrase, to judge by its parts of speech. The weights of character pairs cannot show that."""
    if len(chinese) >= 2 * thresholds.RUN_CHARACTERS:
        return False
    import rjieba  # it loads its dictionary on import

    grammar = sum(len(word) for word, tag in rjieba.tag(chinese) if tag.startswith(_CHINESE_FUNCTION_TAGS))
    return grammar > thresholds.GRAMMAR_SHARE * len(chinese)
