"""Belarusian: each word takes the lemma of its Russian counterpart, from Apertium or else from spelling rules."""

import re
from collections.abc import Collection

from detection.languages import apertium, cognates, russian
from detection.languages.frequencies import RAREST
from detection.languages.language import Language, LemmaInfo

# As folded: no apostrophes, `е` for `ё`, and `у` for a leading `ў`.
FUNCTION_WORDS = frozenset(
    """
    аб або ад аднак але ад аж без больш бо будзе будуць буду будзем быў была былі было быць вам вамі вас ваш ваша вашы
    вельмі вось вы гэта гэтага гэтай гэтак гэтаму гэтую гэты гэтыя гэтым гэтымі гэтых да дзе дзеля для есць жа за зза
    іх ім імі іншы іншая іншае іншыя іншых іншага іншай іншым іншымі каб каго калі каля каму кожны кожная кожнага кожнай
    куды ледзь мае маей мая маім маіх маю мая менш мной мне мой мог могуць можа можна мы мяне на навакол нават над
    нам намі нас наш наша нашага нашай нашы нашых не некалькі некаторыя некаторых нешта ні нібы ніхто нічога па паводле
    пад паколькі паміж пакуль пасля перад потым пра праз пры сабе сабой сам сама самі самы самых самым свае сваей свайго
    свайму свая сваім сваімі сваіх сваю свой супраць сябе сярод табе тады таго так такая такі такія такіх такім такога
    такой такое такую таксама там таму тая тое той толькі тую тут ты тым тымі тых тыя ужо увесь усе усей усіх усім усімі
    усю уся усяго хаця хоць хто цябе ці чаго чаму чым што яго яе ей як якая якога якой якое якому якую які якім якімі
    якіх якія яму ен яна яно яны яшчэ зяўляецца зяўляюцца
    """.split()  # noqa: SIM905
)
ABBREVIATIONS = russian.ABBREVIATIONS | {"гл", "мал", "напр", "праф", "вул", "стар"}

_APOSTROPHE_PLACE = re.compile("(?<=[бвдзмпрфгкх])(?=[еюяі])")
_RUSSIAN_LETTERS = str.maketrans("іў", "ив")

_translations: dict[str, str] = {}


def _plain(word: str) -> str:
    """The word with `у` and `ў` in one spelling: a leading one is `у`, and one after a vowel is `ў`."""
    return re.sub("(?<=[аеіоуыэюя])у", "ў", re.sub("^ў", "у", word))


def _spellings(word: str) -> list[str]:
    """The ways to put back the case, `ё` or apostrophe that folding took away, and that Apertium needs."""
    places = [match.start() for match in _APOSTROPHE_PLACE.finditer(word, 0, 6)]
    spellings = [word, *(f"{word[:at]}'{word[at:]}" for at in places)]
    dotted = [f"{one[:at]}ё{one[at + 1 :]}" for one in spellings for at, letter in enumerate(one) if letter == "е"]
    return [*spellings, *dotted, word.replace("ў", "у"), word.capitalize()]


def prepare(words: Collection[str]) -> None:
    new = {word: _spellings(word) for word in map(_plain, words) if word not in _translations and word.isalpha()}
    if not new or not apertium.installed():
        return
    asked = list(dict.fromkeys(spelling for spellings in new.values() for spelling in spellings))
    answers = dict(zip(asked, apertium.translate(asked), strict=True))
    for word, spellings in new.items():
        phrase = next(filter(None, map(answers.get, spellings)), "")
        _translations[word] = max(re.findall("[а-я]+", phrase.replace("ё", "е")), key=len, default="")


def in_russian(word: str) -> str:
    word = _plain(word)
    return _counterpart(word) or word.translate(_RUSSIAN_LETTERS)


def _counterpart(word: str) -> str:
    return _translations.get(word) or cognates.by_skeleton(word) or cognates.by_stem(word)


def lemmatise(word: str) -> LemmaInfo:
    """The counterpart's lemma. The alternate goes by the stem, so it joins forms of which Apertium knows only some."""
    word = _plain(word)
    if word in FUNCTION_WORDS:
        return LemmaInfo()
    counterpart, cognate = _counterpart(word), cognates.by_stem(word)
    by_stem = (russian.lemmatise(cognate).lemma if cognate else "") or cognates.stem(word)
    lemma, _, rarity = russian.lemmatise(counterpart) if counterpart else LemmaInfo(by_stem, "", RAREST)
    return LemmaInfo(lemma, by_stem if lemma and by_stem != lemma else "", rarity)


BELARUSIAN = Language("be", "cyrillic", lemmatise, ABBREVIATIONS, prepare)
