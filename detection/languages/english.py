"""English: Snowball stems, after irregular forms are taken back to their base."""

from functools import cache

from detection.languages.frequencies import rarity
from detection.languages.language import BlockPagePhrases, Boilerplate, Headings, Language, LemmaInfo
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
    tesseract="eng",
    headings=Headings(
        bibliography=(
            "(?:listof)?(?:selected|cited)?(?:references?|bibliography|sources|literature)(?:list|cited|used|andnotes)?",
            "works(?:cited|consulted)|notesandreferences|(?:primary|secondary|online|internet)sources|webliography",
            "(?:(?:table|list)of)?(?:cases|caselaw|legislation|statutes|authorities|treaties|statutoryinstruments)"
            "(?:cited|and(?:cases|legislation|statutes))?",
        ),
        notes=("(?:end|foot)?notes",),
        contents=("(?:tableof)?contents",),
        chapter=("chapter",),
        appendix=("appendi(?:x|ces)|annex",),
        closing=("acknowledge?ments?",),
        main=("abstract|introduction|conclusions?|preface|executivesummary|acknowledge?ments?",),
        standard=(
            "aims?(?:andobjectives)?|objectives?|(?:purpose|aim|goal)(?:ofthe(?:work|lab|experiment))?|task|assignment",
            "background|theory|theoreticalbackground|literaturereview|relatedwork|hypothesis|summary|futurework",
            "(?:materialsand)?method(?:s|ology)?|materials|apparatus|equipment|(?:experimental)?(?:procedure|setup)",
            "results?(?:and(?:discussion|analysis))?|discussion|(?:data|error)?analysis|calculations|observations",
            "(?:review|control)?questions|recommendations|limitations|listof(?:figures|tables|abbreviations)",
        ),
    ),
    boilerplate=Boilerplate(
        institution=(r"\b(?:university|college|faculty|department|institute|ministry|school of|polytechnic)\b",),
        degree=(r"submitted (?:to .{1,80}?)?(?:in (?:partial )?fulfil+ment|for the (?:degree|award))",),
        work=(
            r"\b(?:thesis|dissertation|coursework|term paper|essay|assignment|report|lab(?:oratory)?|course project)\b",
        ),
        author=(r"\b(?:student|author|candidate|name|(?:submitted|prepared|written|performed|completed) by)\b|^by\b",),
        supervisor=(
            r"\b(?:supervis\w+|advis[eo]r|instructor|lecturer|tutor|professor|examiner|(?:checked|approved) by)\b",
        ),
        topic=(r"\b(?:title|topic|on the (?:topic|subject))\b",),
        declaration=(
            r"\b(?:i|we|the candidate)\b[^.]{0,60}?\b(?:declare|certif(?:y|ie)|confirm|affirm|attest)s?\b[^.]{0,200}?"
            r"(?:own (?:original |unaided )?work|(?:his|her|my|their) own\b|original work"
            r"|(?:written|composed) (?:\w+ )?by (?:me|myself|us)"
            r"|not been (?:previously )?submitted|independently|plagiaris|unauthori[sz]ed)",
        ),
        licence=(
            r"\b(?:i|we|the author)\b[^.]{0,80}?\b(?:grants?|authori[sz]e|give|agree|consent)\b[^.]{0,200}?"
            r"(?:non-?exclusive|(?:reproduce|archive|publish|copy|make)[^.]{0,80}?\b(?:thesis|dissertation|this work))",
            r"\b(?:article|work|paper|content)\b[^.]{0,90}?\bunder\b[^.]{0,40}?(?:creative commons|\bcc[ -]by)",
            r"^permission to make digital|^(?:©|copyright\b).{0,150}?all rights reserved",
            r"^authori[sz]ed licensed use|holds exclusive rights to this article",
            r"^this (?:copy|thesis) .{0,80}copyright",
            r"^this (?:article|paper) has been accepted for publication",
        ),
        hints=(
            "declare",
            "certif",
            "firm",
            "attest",
            "exclusive",
            "thesis",
            "dissertation",
            "this work",
            "under",
            "permission",
            "reserved",
            "licensed",
            "copyright",
            "accepted for",
        ),
        form_words=(
            r"declar|certif|confirm|thesis|dissertation|\bwork\b|sources?\b|plagiar|degree|universit|institution|author",
            r"acknowledg|referenc|\bcited|quot(?:ed|ation)|submi[st]|sign(?:ed|ature)|\bdate\b|misconduct|original",
            r"copyright|licen[cs]e|\brights?\b|permission|repositor|librar|reproduc|publi[cs]|third part|\b(?:i|my)\b",
            r"creative commons|open access|attribution|distribut|\bpermit|\bcopies\b|\bfee\b|download|restrict",
            r"article|version|manuscript|agreement|credit|citation",
        ),
        task=(r"(?:thesis|project|diploma|graduation|coursework)? ?(?:assignment|task|brief)\b",),
        task_fields=(
            r"(?:submission|completion) (?:date|deadline)|deadline|due date",
            r"(?:initial|input|source) data",
            r"(?:list of )?(?:questions|issues|problems|tasks) to be \w+",
            r"graphic(?:al)? materials?",
            r"date of (?:issue|assignment)|(?:issue|assignment) date|issued on",
            r"(?:calendar|work) (?:plan|schedule)",
            r"(?:assignment|task) (?:accepted|received)|student'?s? signature|supervisor'?s? signature",
            r"approved by|head of (?:the )?department",
        ),
        statement_labels=(
            r"^[\W\d]*(?:acknowledge?ments?|funding|disclosures?|disclaimer)(?:$|[.:/]|\s(?:we|the|this)\b)",
            r"^[\W\d]*(?:(?:conflicts? of|competing) interests?|funding (?:information|statement)|publisher.?s note"
            r"|declarations? of (?:competing|interest|generative)|(?:data|code) availability|availability of data"
            r"|(?:credit )?author(?:ship|s'?|s’)? contributions?|contributions? of the authors|peer review history"
            r"|ethic(?:s|al) (?:statement|approval|declaration)|institutional review board|informed consent statement"
            r"|consent (?:to|for) p|supplementary (?:data|materials?|information)|about the authors?$)",
            r"^all procedures performed in studies|^the associate editor coordinating",
            r"^.{5,80} received (?:the|his|her|a) .{0,40}?\bdegrees? (?:in|from)\b",
        ),
        thanks=(
            r"\b(?:we|i|the authors?)(?: \w+){0,4} (?:thank|acknowledge|(?:grateful|thankful|indebted) to"
            r"|gratitude|declares? (?:no|that))\b",
            r"(?:^\W*\d*\W*|\b(?:is|was|are|were|been) )(?:\w+ ){0,2}(?:supported|funded|financed)"
            r"(?: \w+){0,2} (?:by|through|under)\b"
            r".{0,200}?(?:grant|award|fellowship|scholarship|foundation|\bfund\b|project|programme|\d{4})",
        ),
        thanks_hints=("thank", "acknowledg", "grat", "indebted", "declare", "supported", "funded", "financed"),
        thanks_words=(
            r"thank|grat(?:eful|itude)|indebted|acknowledg|support|fund|grant|award|fellowship|scholarship|foundation",
            r"project|program|help|comment|discussion|feedback|advice|suggestion|review|supervis|colleague|participant",
            r"authors?\b|interests?\b|conflict|declar|availab|request|contribut|manuscript|ethic|approv|consent",
            r"publish|publication|editor|journal|article|claim|opinion|responsib|supplementar|online|\bdata\b|written",
            r"conceptuali|methodology|investigation|curation|writing|draft|visuali|validation|analysis|committee",
            r"accordance|helsinki|institution|conducted|standards|degrees?\b|professor|department",
            r"research|\b(?:work|paper|study|we|our|i|my)\b|universit|council|ministry|agency|\d{4,}",
        ),
        journal=(
            r"\b(?:journal|proceedings|transactions|conference|symposium|workshop|preprint|vol(?:ume)?\b\.?|editors?)\b",
        ),
        imprint_labels=(
            r"(?:manuscript |the article was )?(?:received|accepted|revised|submitted|published|available)"
            r"(?: online| on)?(?=:| \d\d?[ ./]| (?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)\w*\.? \d\d?,)",
            r"(?:corresponding authors?|correspondence|e-?mail(?: address(?:es)?)?|affiliations?|editors?|edited by)"
            r"(?=:| at\b| to\b|\.)",
            r"(?:for citation|citation|cite (?:this|as)[\w ]{0,12}|(?:how )?to cite[\w ]{0,14}"
            r"|\w+ reference format)(?=:)",
            r"(?:copyright )?(?:©|(?:\(c\)|c)(?= \d{4}\b))|copyright(?=:? \d{4})",
        ),
        official_names=(r"\b(?:regulation|directive) \(?e[uc]\)? (?:no )?\d+/\d+ of the [^.]{20,330}?\([\w ]+\)",),
        abstract_labels=("abstract|summary",),
        keyword_labels=(r"key ?words(?: and phrases)?|index terms|ccs concepts|jel (?:codes?|classification)",),
        academic_words="""
            aim goal purpose objective task work paper study thesis report lab laboratory experiment chapter section
            figure table present show describe investigate examine analyse consider develop implement obtain carry
            result conclusion method main following basic remainder rest organized organised structured follows
            review related propose experimental discussion discuss finally conclude outline direction future
            statistical statistics significant significance analyses performed using version software SPSS IBM Corp
            value considered mean standard deviation error robust parentheses denote level respectively reported
            interpretation references colour color legend reader referred web article bars represent
        """,
        caption_labels=(r"fig(?:ure|\.)?|table|listing|algorithm|scheme|chart|diagram",),
    ),
    ibid=(r"ibid|op\. ?cit",),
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
