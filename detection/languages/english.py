"""English: Snowball stems, after irregular forms are taken back to their base."""

from functools import cache

from detection.languages.frequencies import rarity
from detection.languages.language import BlockPagePhrases, Headings, Language, LemmaInfo
from detection.languages.snowball import snowball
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

stem = snowball("english")


@cache
def _base_forms() -> dict[str, str]:
    return {row[0]: row[1] for row in shipped_rows("irregular-en")}


def lemmatise(word: str) -> LemmaInfo:
    if word in FUNCTION_WORDS:
        return LemmaInfo()
    base = _base_forms().get(word, word)
    lemma, plain = stem(base), stem(word)
    return LemmaInfo(lemma, plain if plain != lemma else "", rarity("en", word, base))


ENGLISH = Language(
    code="en",
    names={"en": "English", "ru": "английский", "zh": "英语"},
    script="latin",
    lemmatise=lemmatise,
    common_words=("the", "water"),
    country="us",
    alphabet="abcdefghijklmnopqrstuvwxyz",
    abbreviations=ABBREVIATIONS,
    encodings=("cp1252",),
    thesauri=("synonyms-en",),
    headings=Headings(
        bibliography=(
            "(?:listof)?(?:selected|cited)?(?:references?|bibliography|sources|literature)(?:list|cited|used|andnotes)?",
            "works(?:cited|consulted)|notesandreferences",
        ),
        contents=("(?:tableof)?contents",),
        sequel=("appendi(?:x|ces)|annex|chapter|acknowledge?ments?",),
        hints=("reference", "bibliography", "sources", "literature", "contents", "workscited", "worksconsulted"),
    ),
    block_pages=BlockPagePhrases(
        labels=(
            r"(?:(?:http )?error ?)?[45]\d\d ?(?:error)?",
            r"(?:error )?(?:[45]\d\d )?(?:(?:page|file|article|document) )?(?:not found|unavailable|not available)",
            r"(?:[45]\d\d )?(?:forbidden|unauthorized|access denied|bad gateway|gateway time-?out|too many requests)",
            r"(?:[45]\d\d )?(?:(?:internal )?server error|"
            r"(?:database |application )?error|service (?:temporarily )?unavailable)",
            r"(?:please )?(?:log|sign)[ -]?(?:in|up|on)(?: required| to .{1,30}| or .{1,20})?",
            r"(?:login|authentication) required",
            r"just a moment",
            r"attention required",
            r"one more step",
            r"(?:security|robot|bot) check",
            r"(?:human )?verification(?: required)?",
            r"(?:re|h|smart)?captcha|are you a (?:robot|human)|(?:under |site )?maintenance|account suspended",
            r"ddos-guard|oops",
        ),
        notices=(
            r"(?:please|must|need to|have to) (?:be )?(?:log|sign)(?:ged|ed)?[ -]?in|forgot(?:ten)? (?:your )?password",
            r"(?:log ?in|sign in|subscribe|register)(?: or [\w ]{1,20})?"
            r" to (?:continue|view|read|see|access|your account)",
            r"only (?:available )?(?:to|for) (?:registered|subscribers|members)",
            r"(?:subscribers|members|registered users) only",
            r"(?:verify|verifying|confirm|prove|make sure)(?: that)?"
            r" you(?: are|['’]re) (?:a |not a )?(?:human|robot|bot)",
            r"i['’]m not a robot",
            r"(?:complete|solve|enter|type) the (?:captcha|security check|challenge|characters|code)",
            r"checking (?:your browser|if the site)",
            r"(?:unusual|suspicious|automated) (?:traffic|activity|requests) from your",
            r"you have been blocked",
            r"enable javascript and cookies",
            r"review the security of your connection|security service to protect itself|ray id",
            r"(?:page|url|article|document|file|resource|content)"
            r"(?: that)? you(?: are|['’]re| were| have)? (?:looking for|requested)",
            r"(?:this|that|the requested) (?:page|url|article|content|resource)"
            r".{0,40}(?:not (?:be )?found|n['’]t be found|(?:not|n['’]t) exist"
            r"|no longer|not available|unavailable|been (?:re)?moved)",
            r"(?:n['’]t|not) find (?:the|that|this) page",
            r"you do(?: not|n['’]t) have (?:permission|access)",
            r"something went wrong",
            r"try again later",
            r"error establishing a database",
            r"server encountered an",
            r"(?:down for|undergoing) (?:scheduled )?maintenance",
            r"this domain (?:is|may be) for sale",
        ),
        waiting=(
            r"^\W*(?:(?:app |page |content )?(?:is )?loading|please wait)\b.{0,40}$",
            r"(?:enable|turn on|activate|requires?|needs?|without) .{0,25}javascript",
            r"javascript.{0,20}(?:is required|disabled|enabled)",
        ),
    ),
)
