"""Russian: pymorphy2 lemmas."""

import inspect
from functools import cache
from typing import Any

from detection.languages import cognates
from detection.languages.frequencies import RAREST, rarity
from detection.languages.language import Language, LemmaInfo

FUNCTION_GRAMMEMES = frozenset({"PREP", "CONJ", "PRCL", "INTJ", "NPRO", "Apro"})
FUNCTION_LEMMAS = frozenset(
    """
    быть являться мочь можно уже еще очень более менее также тоже там тут здесь где куда когда тогда так как поэтому
    потому затем потом весьма
    """.split()  # noqa: SIM905
)
ABBREVIATIONS = frozenset(
    """
    акад англ букв вып гл гр греч доц им канд кн лат напр нем обл пер пп прим проф ред рис св см ср ст стр табл тыс ул
    фр франц
    """.split()  # noqa: SIM905
)


@cache
def _morphology() -> Any:
    import pymorphy2
    import pymorphy2_dicts_ru
    from pymorphy2.units.base import BaseAnalyzerUnit

    def parameter_names(unit: type[Any]) -> list[str]:
        return [] if unit.__init__ is object.__init__ else sorted(inspect.getfullargspec(unit.__init__).args[1:])

    # The library's own version calls inspect.getargspec, which Python 3.11 removed.
    BaseAnalyzerUnit._get_param_names = classmethod(parameter_names)  # noqa: SLF001
    # Without a path it looks for its dictionary through pkg_resources, which new environments lack.
    return pymorphy2.MorphAnalyzer(path=pymorphy2_dicts_ru.get_path())


def _lemma(parse: Any) -> str:
    """The dictionary form. A verb loses its reflexive ending, so that a change of voice still matches."""
    lemma = str(parse.normal_form).replace("ё", "е")
    return lemma[:-2] if lemma.endswith(("ться", "тись", "чься")) else lemma


def lemmatise(word: str) -> LemmaInfo:
    parses = _morphology().parse(word)
    likeliest = _lemma(parses[0])
    if likeliest in FUNCTION_LEMMAS or not FUNCTION_GRAMMEMES.isdisjoint(parses[0].tag.grammemes):
        return LemmaInfo()
    alternate = next((lemma for lemma in map(_lemma, parses[1:]) if lemma != likeliest), "")
    its_rarity = rarity("ru", word, likeliest)
    # Belarusian spelling rules lead only to listed words. A rarer one, often a name, meets them halfway.
    return LemmaInfo(likeliest, cognates.stem(word) if its_rarity == RAREST else alternate, its_rarity)


RUSSIAN = Language("ru", "cyrillic", lemmatise, ABBREVIATIONS)
