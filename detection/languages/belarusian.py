"""Belarusian: each word takes the lemma of its Russian counterpart, from Apertium or else from spelling rules."""

import re
from collections.abc import Collection

from detection.languages import apertium, cognates, russian
from detection.languages.frequencies import RAREST
from detection.languages.language import BlockPagePhrases, Boilerplate, Headings, Language, LemmaInfo, Translation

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


_USED = "(?:выкарыстан|цытаван|рэкамендаван|асноўн)(?:ая|ай|ыя|ых)"
_WORKS = "(?:літаратур[аы]|крыніцы?)"

BELARUSIAN = Language(
    code="be",
    names={"en": "Belarusian", "ru": "белорусский", "zh": "白俄罗斯语"},
    script="cyrillic",
    lemmatise=lemmatise,
    common_words=("на", "вада"),
    country="by",
    alphabet="абвгдеёжзійклмнопрстуўфхцчшыьэюя",
    abbreviations=ABBREVIATIONS,
    encodings=("cp1251", "cp866"),
    thesauri=russian.RUSSIAN.thesauri,
    translation=Translation("ru", in_russian, prepare, lambda: apertium.installed()),
    tesseract="bel+eng",
    headings=Headings(
        bibliography=(
            f"(?:спіс|пералік)?(?:{_USED})?{_WORKS}(?:і(?:{_USED})?{_WORKS})?(?:references)?",
            "бібліяграфія|бібліяграфічныспіс|спіспублікацый(?:суіскальніка|аўтара)?",
        ),
        notes=("заўвагі|спасылкі",),
        contents=("змест",),
        chapter=("раздзел|глава",),
        appendix=("дадат(?:ак|кі)",),
        closing=("падзяк",),
        main=("уводзіны|заключэнне|анатацыя|рэферат|прадмова|агульнаяхарактарыстыкаработы",),
        standard=(
            "(?:мэта|мэты|задачы|тэма|ход|вынікі|парадаквыканання)(?:работы|працы)?|заданне|пастаноўказадачы|абсталяванне",
            "(?:кароткія)?тэарэтычныязвесткі|(?:тэарэтычная|практычная|асноўная)частка|аглядлітаратуры",
            "высно(?:ва|вы)|вывады?|кантрольныяпытанні|(?:спіс|пералік)(?:умоўных)?(?:скарачэнняў|абазначэнняў)",
        ),
    ),
    boilerplate=Boilerplate(
        institution=("міністэрств|універсітэт|інстытут|акадэмія|каледж|факультэт|кафедр|установа адукацыі",),
        work=(
            r"(?:курсав|дыпломн|лабараторн|кантрольн|практычн|кваліфікацыйн)\w+\s+(?:работ|прац|праект)",
            r"\b(?:дысертацыя|рэферат|справаздача|па дысцыпліне|тлумачальная запіска)\b",
        ),
        author=(r"\b(?:выканаў|выканала|падрыхтаваў|падрыхтавала|аўтар|выканаўца|студэнт\w{0,3}|магістрант\w{0,2})\b",),
        supervisor=(r"кіраўнік|\bправеры(?:ў|ла)\b|выкладчык|рэцэнзент|кансультант|да абароны|зацвярджаю",),
        topic=(r"\b(?:на тэму|па тэме|тэма)\b",),
        declaration=(
            r"(?:работа|праца|дысертацыя|праект)[^.]{0,200}?(?:выканан|напісан)\w+ мно[йю][^.]{0,30}?самастойна",
            r"(?:заяўляю|пацвярджаю),? што.{0,400}?(?:самастойн|плагіят|запазычан)",
        ),
        licence=(
            r"(?:дазваляю|перадаю|даю згоду|згодзен|згодная?)\b.{0,400}?"
            r"(?:невыключн|(?:размяшч|размясці|узнаўл|публік).{0,200}?(?:работ|прац|дысертац))",
        ),
        hints=("мной", "мною", "ляю", "вярджаю", "перадаю", "згод"),
        form_words=(
            r"прац[аыу]\b|дысертац|заяўл|пацвярдж|самастойн|плагіят|запазычан|крыніц|спасылк|цытат|аўтар|азнаёмлен",
            r"універсітэт|подпіс|абарон|адказнасц|\bправы\b|ліцэнзі|дазвал|згод|размяшч|бібліятэ|рэпазітор|\b(?:мая|маёй)\b",
        ),
        task=("заданне",),
        task_fields=(
            r"тэрмін\w? (?:здачы|прадстаўлення)",
            r"(?:зыходныя|выходныя) (?:даныя|дадзеныя) (?:да|для|па)\b",
            r"пералік пытанняў|змест (?:разлікова-)?тлумачальнай запіскі",
            r"графічнага матэрыялу",
            r"дата выдачы",
            r"каляндарны (?:план|графік)",
            r"заданне (?:прыня|атрыма)|да выканання",
            r"зацверджан\w+ загадам|зацвярджаю",
        ),
        statement_labels=(r"^[\W\d]*(?:падзяк[аі]|фінансаванне)(?:$|[.:])",),
        thanks=(
            r"\bаўтары?(?: \w+){0,3} (?:падзяк|ўдзячн|дзяку)",
            r"(?:работа|праца|даследаванне|артыкул).{0,60}?(?:выканан|падрыхтаван).{0,80}?(?:падтрымц|грант)",
        ),
        thanks_hints=("дзяк", "дзячн", "падтрымц", "грант"),
        thanks_words=(r"дзяк|дзячн|падтрым|фінанс|праект|дапамог|заўваг|кіраўнік|аўтар|даследаванн",),
        journal=(r"\b(?:веснік|часопіс|весці|зборнік|канферэнцы\w+)\b",),
        imprint_labels=(r"для цытавання|паступі(?:ў|ла) (?:ў|у) рэдакцыю|звесткі пра аўтара[ў]?",),
        abstract_labels=("анатацыя|рэзюмэ",),
        keyword_labels=("ключавыя словы",),
        academic_words="""
            мэта задача дадзены лабараторны курсавы праца артыкул з'яўляецца вывучэнне даследаванне выкананне вынік
            асноўны метад малюнак табліца
        """,
        caption_labels=(r"мал(?:юнак|\.)|рысунак|табліца|лістынг",),
    ),
    ibid=(r"там жа|тамсама",),
    block_pages=BlockPagePhrases(
        labels=(
            r"(?:памылка ?)?[45]\d\d ?(?:памылка)?",
            r"уваход(?: на сайт| у .{1,25})?|увайсці|аўтарызацыя|доступ (?:забаронены|абмежаваны)|памылка(?: сервера)?",
            r"(?:[45]\d\d )?старонка не знойдзена|праверка (?:бяспекі|браўзера)|тэхнічныя работы",
        ),
        notices=(
            r"увайдзіце",
            r"ўвайдзіце",
            r"аўтарызуйцеся",
            r"(?:неабходна|трэба) (?:[уў]вайсці|аўтарызавацца)",
            r"забылі(?:ся)? пароль",
            r"толькі (?:для )?зарэгістраваны",
            r"(?:пацвердзіце|дакажыце),? што вы|я не робат|[уў]вядзіце (?:сімвалы|код|тэкст)|прайдзіце праверку",
            r"(?:запытан|так)\w+ (?:вамі )?старон\w+.{0,30}(?:не знойдзена|не існуе|няма|выдалена)",
            r"старонк\w+,? якую вы",
            r"[уў] вас няма (?:правоў|доступу)",
            r"паспрабуйце.{0,20} пазней",
        ),
        waiting=(
            r"^\W*(?:пачакайце|загружаецца)\b.{0,40}$",
            r"(?:уключыце|патрабуецца) .{0,25}javascript|javascript.{0,20}адключаны",
        ),
    ),
)
