"""Ukrainian: stems by cutting off the longest ending. It is not matched with Russian or Belarusian."""

import re

from detection.languages.frequencies import RAREST, stem_rarities
from detection.languages.language import BlockPagePhrases, Headings, Language, LemmaInfo

# As folded: without apostrophes, and with `і` for `ї`.
_DECLINED = "як так інш сам кожн котр деяк наш ваш".split()  # noqa: SIM905
_ADJECTIVE_ENDINGS = "ий а е і ого оі ому ій у им ою их ими".split()  # noqa: SIM905
FUNCTION_WORDS = frozenset(
    """
    або аби адже аж але без би більш біля бо був буде будуть була були було бути вам вами вас ваш весь вже ви від він
    вона вони воно все всі всіх вся де для до дуже же за зі із іі ій ім іх іхній іхні його йому коли крім куди лише має
    мають мене менш мені ми мій між мною моє може можна можуть моі моя на навіть над нам нами нас наш не неі ним ними
    них ні ніж ній нього ньому однак окрім оскільки ось отже перед під після по поки потім при про проте сам свій свого
    своє своєі своєю своі своій своім своіх свою своя себе серед собі собою та також там те тебе теж ти тим тих ті тієі
    тільки то тобто того тоді той тому ту тут уже усе усі усіх хоча хто це цей цим цими цих ці цій цієі цією цього цьому
    цю ця через чи чим чого чому ще що щоб щодо як якщо
    """.split()  # noqa: SIM905
) | {stem + ending for stem in _DECLINED for ending in _ADJECTIVE_ENDINGS}
ABBREVIATIONS = frozenset("акад вид вип вул грн див доц ім канд напр обл проф ред рис ст табл тис".split())  # noqa: SIM905

# Shorter stems collide by chance.
SHORTEST_STEM = 3
_VERB = "(?:ува|юва|[аяиіе])(?:ти|в|л[аои]|ть)|(?:у|ю|а|я)?(?:є|ють|ємо|єте)|[ую]ть|[еи]мо|ти"
_NOUN = "[аяиі]ми|[ао]ми?|ями?|[аяиі]х|[еєиі]м|[оеє]ві|ів|[оеє]ю|ь?о(?:го|му|і)|[иіе]й|[аеиіоуюяєйь]"
_ENDING = re.compile(f"(?:{_VERB})(?:ся|сь)?$|(?:{_NOUN})$")
# What changes within a word's forms: `радість` and `радості`, `знання` and `знань`, `теорія` and `теорій`.
_ALTERNATIONS = [(re.compile("іст$"), "ост"), (re.compile(r"(.)\1$"), r"\1"), (re.compile("[иі]$"), "")]


def stem(word: str) -> str:
    if ending := _ENDING.search(word, SHORTEST_STEM):
        word = word[: ending.start()]
    for pattern, replacement in _ALTERNATIONS if len(word) > SHORTEST_STEM else ():
        word = pattern.sub(replacement, word)
    return word


def lemmatise(word: str) -> LemmaInfo:
    if word in FUNCTION_WORDS:
        return LemmaInfo()
    return LemmaInfo(stem(word), "", stem_rarities("uk", stem).get(stem(word), RAREST))


_USED = "(?:використан|цитован|рекомендован|основн|додатков)(?:а|ої|і|их)"
_WORKS = "(?:літератур[аи]|джерела?|посилань)"

UKRAINIAN = Language(
    code="uk",
    names={"en": "Ukrainian", "ru": "украинский", "zh": "乌克兰语"},
    script="cyrillic",
    lemmatise=lemmatise,
    common_words=("на", "вода"),
    country="ua",
    alphabet="абвгґдеєжзиіїйклмнопрстуфхцчшщьюя",
    abbreviations=ABBREVIATIONS,
    encodings=("cp1251", "koi8-u"),
    tesseract="ukr+eng",
    headings=Headings(
        bibliography=(
            f"(?:список|перелік)?(?:{_USED})?{_WORKS}(?:(?:і|та)?(?:{_USED})?(?:{_WORKS}|посилання))?(?:references)?",
            "бібліографія|бібліографічнийсписок",
        ),
        contents=("зміст",),
        chapter=("розділ",),
        appendix=("додат(?:ок|ки)",),
        closing=("подяк",),
        main=("вступ|висновки|анотація",),
    ),
    block_pages=BlockPagePhrases(
        labels=(
            r"(?:помилка ?)?[45]\d\d ?(?:помилка)?|помилка(?: сервера)?|(?:[45]\d\d )?сторінк[ау] не знайден[ао]",
            r"вхід(?: на сайт| до .{1,25})?|увійти|авторизація|доступ (?:заборонено|обмежено)",
            r"перевірка (?:безпеки|браузера)|технічні роботи",
        ),
        notices=(
            r"увійдіть|авторизуйтеся|(?:необхідно|потрібно) (?:увійти|авторизуватися)|забули пароль",
            r"(?:тільки|лише) (?:для )?зареєстрован",
            r"(?:підтвердіть|підтвердьте|доведіть),? що ви|введіть (?:символи|код|текст)|пройдіть перевірку",
            r"(?:запитуван|так)\w+ (?:вами )?сторін\w+.{0,30}(?:не знайден|не існує|немає|видален)",
            r"сторінк\w+,? яку ви|у вас немає (?:прав|доступу)|спробуйте.{0,20} пізніше",
        ),
        waiting=(
            r"^\W*(?:завантаження|зачекайте)\b.{0,40}$",
            r"(?:увімкніть|потрібен) .{0,25}javascript|javascript.{0,20}вимкнено",
        ),
    ),
)
