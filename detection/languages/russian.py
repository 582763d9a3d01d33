"""Russian: pymorphy2 lemmas."""

import inspect
from functools import cache
from typing import Any

from detection.languages import cognates
from detection.languages.frequencies import RAREST, rarity
from detection.languages.language import BlockPagePhrases, Headings, Language, LemmaInfo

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


_USED = "(?:использованн|используем|цитированн|цитируем|рекомендуем|рекомендованн|основн|дополнительн)(?:ая|ой|ые|ых)"
_WORKS = "(?:литератур[аы]|(?:литературных|информационных)?источник(?:и|ов)(?:информации)?|интернетресурсов)"

RUSSIAN = Language(
    code="ru",
    names={"en": "Russian", "ru": "русский", "zh": "俄语"},
    script="cyrillic",
    lemmatise=lemmatise,
    common_words=("и", "вода"),
    country="ru",
    alphabet="абвгдеёжзийклмнопрстуфхцчшщъыьэюя",
    lemmas_are_words=True,
    abbreviations=ABBREVIATIONS,
    encodings=("cp1251", "koi8-r", "cp866"),
    thesauri=("synonyms-ru", "families-ru"),
    headings=Headings(
        bibliography=(
            f"(?:список|перечень)?(?:{_USED})?{_WORKS}(?:и(?:{_USED})?{_WORKS})?(?:references)?",
            "библиография|библиографическ(?:ийсписок(?:литературы)?|иессылки)|списокпубликаций(?:соискателя|автора)?",
        ),
        contents=("содержание|оглавление",),
        sequel=("приложени[ея]|глава|благодарност",),
        hints=("тератур", "источник", "ресурс", "ограф", "публи", "содержание", "оглавление"),
    ),
    block_pages=BlockPagePhrases(
        labels=(
            r"(?:ошибка ?)?[45]\d\d ?(?:ошибка)?",
            r"вход(?: на сайт| в .{1,25})?|войти|авторизация|требуется авторизация",
            r"доступ (?:запрещ[её]н|ограничен|закрыт)",
            r"(?:[45]\d\d )?(?:страница|документ|файл|статья|ничего) не найден[ао]?|ошибка(?: сервера| базы данных)?",
            r"ой|вы не робот|проверка (?:браузера|безопасности)|капча|технические работы",
            r"(?:сайт|сервис) .{0,10}недоступен",
        ),
        notices=(
            r"войдите|авторизуйтесь|(?:необходимо|нужно|должны) (?:войти|авторизоваться|зарегистрироваться)",
            r"забыли пароль",
            r"только (?:для )?(?:зарегистрированны|авторизованны|подписчик)",
            r"(?:подтвердите|докажите|убедиться),? что (?:вы|запросы)",
            r"я не робот",
            r"введите (?:символы|код|текст|капчу)",
            r"пройдите проверку",
            r"(?:запросы|активность).{0,30}с вашего",
            r"похожи на автоматические",
            r"провер\w+ (?:ваш\w* )?браузер",
            r"ваш ip.{0,30}заблокирован",
            r"(?:запрашиваем|запрошенн|так)\w+ (?:вами )?(?:страниц|документ|материал)\w*"
            r".{0,30}(?:не найден|не существует|нет|удал[её]н|недоступ)",
            r"страниц\w+,? которую вы",
            r"у вас нет (?:прав|доступа)",
            r"что-то пошло не так",
            r"(?:попробуйте|повторите).{0,20} (?:позже|позднее)",
            r"(?:сайте|сервере) (?:ведутся|проводятся) технические",
            r"доступ к .{0,40}ограничен",
            r"возможно, она была (?:удалена|перемещена)",
        ),
        waiting=(
            r"^\W*(?:(?:ид[её]т )?загрузка|загружается|подождите)\b.{0,40}$",
            r"(?:включите|включить|требуется) .{0,25}javascript|javascript.{0,20}(?:отключ[её]н|выключен)",
        ),
    ),
)
