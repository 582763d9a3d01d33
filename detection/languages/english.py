"""English: Snowball stems, after irregular forms are taken back to their base."""

from functools import cache
from threading import Lock

import Stemmer

from detection.languages.frequencies import rarity
from detection.languages.language import Language, LemmaInfo
from detection.languages.tables import shipped_rows

# Apostrophes are gone by the time a word arrives here, hence `dont`.
FUNCTION_WORDS = frozenset(
    """
    a about above after again against all also although am among an and another any are arent as at be because been
    before being below between both but by can cannot cant could couldnt did didnt do does doesnt doing dont down during
    each either etc even ever every few for from further had hadnt has hasnt have havent having he her here hers herself
    hes him himself his how however i if im in into is isnt it its itself ive just many may me might more most much must
    my myself neither no nor not now of off on once only onto or other others our ours ourselves out over own per same
    shall she shes should shouldnt since so some such than that thats the their theirs them themselves then there
    therefore theres these they theyre theyve this those though through thus to too toward towards under unless until up
    upon us very via was wasnt we were werent weve what whats when where whereas whether which while who whom whose why
    will with within without wont would wouldnt yet you youll your youre yours yourself youve
    """.split()  # noqa: SIM905
)
ABBREVIATIONS = frozenset(
    """
    al approx apr aug capt cf ch col dec dept dr ed eds eq feb fig figs gen gov jan lt mr mrs ms mt nov oct pp prof rep
    rev sec sen sep sept sgt st vol vs
    """.split()  # noqa: SIM905
)

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = Lock()  # it keeps state between calls


@cache
def _base_forms() -> dict[str, str]:
    return {row[0]: row[1] for row in shipped_rows("irregular-en")}


def stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


def lemmatise(word: str) -> LemmaInfo:
    if word in FUNCTION_WORDS:
        return LemmaInfo()
    base = _base_forms().get(word, word)
    lemma, plain = stem(base), stem(word)
    return LemmaInfo(lemma, plain if plain != lemma else "", rarity("en", word, base))


ENGLISH = Language("en", "latin", lemmatise, ABBREVIATIONS)
