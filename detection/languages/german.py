"""German: Snowball stems. Compounds are not split."""

from detection.languages.frequencies import RAREST, stem_rarities
from detection.languages.language import BlockPagePhrases, Boilerplate, Headings, Language, LemmaInfo
from detection.languages.snowball import snowball

# As folded: without umlauts, and with `ss` for `ß`.
_DECLINED = "all ander dein dies ein einig ihr jed jen kein manch mehrer mein sein solch unser eur viel welch".split()  # noqa: SIM905
FUNCTION_WORDS = frozenset(
    """
    ab aber als also am an ans auch auf aus ausser ausserdem bei beide beiden beim bereits bevor bin bis bist bzw da
    dabei dadurch dafur dagegen daher damit danach dann daran darauf daraus darf darin daruber darum das dass davon dazu
    dem den denen denn dennoch der deren des deshalb dessen dich die dir doch dort du durch durfen eben er erst es etwa
    etwas euch euer fur ganz gar gegen gegenuber gewesen geworden gibt hab habe haben hat hatte hatten hier hinter ich
    ihm ihn ihnen im immer in indem innerhalb ins ist ja je jedoch jetzt kann konne konnen konnte konnten lassen lasst
    man mehr mich mir mit muss musse mussen musste mussten nach nachdem neben nicht nichts noch nun nur ob obwohl oder
    ohne schon sehr sei seien seit selbst sich sie sind so sogar soll sollen sollte sollten somit sondern sowie sowohl
    trotz uber um und uns unter vom von vor wahrend wann war ware waren warum was weder wegen weil weiter wenn wer werde
    werden wie wieder will wir wird wo wobei wollen wollte worden wurde wurden zu zudem zum zur zwar zwischen
    """.split()  # noqa: SIM905
) | {stem + ending for stem in _DECLINED for ending in ("", "e", "em", "en", "er", "es")}
ABBREVIATIONS = frozenset(
    "abb abs anm aufl bd bspw bzw ca dipl dr ebd evtl ggf hrsg inkl jh kap mio mrd nr prof sog vgl".split()  # noqa: SIM905
)

stem = snowball("german")


def lemmatise(word: str) -> LemmaInfo:
    if word in FUNCTION_WORDS:
        return LemmaInfo()
    return LemmaInfo(stem(word), "", stem_rarities("de", stem).get(stem(word), RAREST))


GERMAN = Language(
    code="de",
    names={"en": "German", "ru": "немецкий", "zh": "德语"},
    script="latin",
    lemmatise=lemmatise,
    common_words=("und", "wasser"),
    country="de",
    alphabet="abcdefghijklmnopqrstuvwxyzäöüß",
    abbreviations=ABBREVIATIONS,
    encodings=("cp1252",),
    tesseract="deu",
    headings=Headings(
        bibliography=(
            "(?:verwendete|zitierte)?(?:literatur|quellen)(?:und(?:literatur|quellen))?(?:verzeichnis|angaben|liste)?",
            "bibliogra(?:f|ph)ie|(?:primär|sekundär)literatur|internetquellen",
            "(?:rechtsprechungs|rechtsquellen|gesetzes|entscheidungs|urteils)verzeichnis",
        ),
        contents=("inhalt(?:sverzeichnis|sübersicht)?|(?:abbildungs|tabellen)verzeichnis|gliederung",),
        chapter=("kapitel",),
        appendix=("anhang|anlage",),
        main=("einleitung|fazit|zusammenfassung",),
        closing=("danksagung|eidesstattlich|(?:eigen|selbst?)ständigkeitserklärung",),
        standard=(
            "aufgabenstellung|ziel(?:setzung|derarbeit)|(?:theoretische)?grundlagen|method(?:ik|en?)|materialundmethoden",
            "versuchs(?:aufbau|durchführung)|durchführung|auswertung|ergebnisse|diskussion|ausblick|abkürzungsverzeichnis",
        ),
    ),
    boilerplate=Boilerplate(
        institution=(r"universität|hochschule|fakultät|fachbereich|lehrstuhl|\binstitut\b|gymnasium|akademie",),
        degree=(r"zur erlangung (?:des|der) (?:\w+ ){0,2}\w*(?:grades|würde)",),
        work=(
            r"(?:bachelor|master|diplom|haus|seminar|studien|abschluss|fach|projekt|magister)-?(?:arbeit|thesis)",
            r"\b(?:praktikums|labor)bericht|\bprotokoll\b",
        ),
        author=(r"(?:vorgelegt|eingereicht|verfasst|erstellt) von|\bverfasser(?:in)?\b|\bautor(?:in)?\b",),
        supervisor=(r"betreuer|gutachter|prüfer|dozent|matrikel|abgabe(?:datum|termin)|studiengang",),
        topic=(r"\b(?:thema|titel)\b",),
        declaration=(
            r"(?:versichere|erkläre|bestätige|versichern|erklären)\b.{0,400}?"
            r"(?:selbst?st?ändig|eigenständig|ohne (?:\w+ )?(?:fremde )?hilfe|hilfsmittel)",
        ),
        licence=(
            r"(?:einverstanden|gestatte|erteile|räume)\b.{0,300}?(?:nutzungsrecht|bibliothek|veröffentlich|plagiat)",
            r"arbeit\b.{0,60}?vertrauliche (?:daten|informationen)|^aus gründen der (?:besseren )?lesbarkeit",
            r"(?:artikel|werk|beitrag)\b.{0,90}?\bunter\b.{0,40}?(?:creative.commons|cc[ -]by)",
        ),
        hints=(
            "versicher",
            "erklär",
            "bestätige",
            "einverstanden",
            "gestatte",
            "erteile",
            "räume",
            "lizenz",
            "vertraulich",
            "lesbarkeit",
        ),
        form_words=(
            r"erklär|versicher|eidesstatt|arbeit\b|selbst?st?ändig|eigenständig|hilfe|hilfsmittel|quellen|wörtlich|sinn",
            r"stellen\b|kenntlich|gekennzeichnet|entnommen|übernommen|prüfung|vorgelegt|veröffentlich|fassung|täuschung",
            r"unterschrift|\b(?:ort|datum|ich|mir|meine[nr]?)\b|einverstanden|nutzung|bibliothek|lizenz|plagiat",
            r"sperrvermerk|vertraulich|vervielfältig|genehmigung|zugänglich|lesbarkeit|gender|geschlecht|weiblich|männlich",
            r"personenbezeichn|sprachform",
        ),
        statement_labels=(r"^[\W\d]*(?:danksagung|förderung|finanzierung|interessenkonflikte?)(?:$|[.:])",),
        thanks=(r"\b(?:ich danke|wir danken|danke ich|danken wir|dank gilt|bedanken)\b|gefördert (?:von|vom|durch)\b",),
        thanks_hints=("dank", "gefördert"),
        thanks_words=(
            r"dank|förder|unterstütz|betreu|hilfe|hinweis|anregung|projekt|stiftung|interessen|autor|\bmein",
        ),
        journal=(r"zeitschrift|jahrgang|\bheft\b|tagungsband|herausgeber",),
        imprint_labels=(r"(?:eingereicht|eingegangen|angenommen|online publiziert)(?=:| am \d)|korrespondenzadresse",),
        abstract_labels=("zusammenfassung|kurzfassung",),
        keyword_labels=("schlüssel(?:wörter|worte|begriffe)|schlag(?:wörter|worte)|stichw(?:örter|orte)",),
        official_names=(r"(?:gesetz|verordnung|richtlinie)(?:es|s)? (?:zu[mr]|über|gegen) [^.,;()]{5,120}\(\w+\)",),
        academic_words="""
            Ziel Aufgabe vorliegende Arbeit Beitrag Kapitel Abschnitt Versuch Rahmen untersuchen darstellen
            beschreiben Ergebnis Methode Abbildung Tabelle folgende
        """,
        caption_labels=(r"abb(?:ildung|\.)|tab(?:elle|\.)",),
    ),
    block_pages=BlockPagePhrases(
        labels=(
            r"(?:fehler ?)?[45]\d\d ?(?:fehler)?|(?:server)?fehler|(?:[45]\d\d )?(?:seite|datei) nicht gefunden",
            r"anmelden|anmeldung(?: erforderlich)?|zugriff verweigert|sicherheits(?:abfrage|überprüfung)",
            r"wartungsarbeiten",
        ),
        notices=(
            r"(?:bitte )?(?:melden|loggen) sie sich.{0,20} (?:an|ein)\b|passwort vergessen",
            r"nur für (?:registrierte|angemeldete|abonnenten)",
            r"bestätigen sie,? dass sie|ich bin kein roboter",
            r"(?:angeforderte|gesuchte|aufgerufene|diese) seite.{0,40}nicht (?:gefunden|verfügbar|mehr)",
            r"sie haben keine (?:berechtigung|zugriffsrechte)|versuchen sie es.{0,20} später",
        ),
        waiting=(
            r"^\W*(?:(?:seite |inhalt )?wird geladen|bitte warten)\b.{0,40}$",
            r"aktivieren sie .{0,25}javascript|javascript.{0,20}(?:aktivieren|deaktiviert|erforderlich)",
        ),
    ),
)
