"""What the properties of two matching files have in common. It is a hint at where a file came from, and no proof."""

import re
from collections.abc import Collection, Mapping, Sequence

from detection.document import Document
from detection.judging.cohort import Cohort
from detection.judging.findings import Finding
from detection.judging.judgement import Hint
from detection.judging.rules import Rules
from detection.text.extracted import Properties
from index.records import folded_name

FEWEST_BYSTANDERS = 2
"""If this many classmates whose works do not match have a value too, it comes from a handout or a shared computer."""
EARLIEST_YEAR = "1995"
_NOBODY = re.compile(
    r"(?:(?:microsoft|ms|windows|office|word|wps|default|local|guest|user|admin|administrator|administrateur"
    r"|root|owner|author|anonymous|unknown|un-?named|none|null|name|student|home|pc|computer|account|customer|benutzer"
    r"|utilisateur|usuario|autor|hp|dell|asus|acer|lenovo|samsung|huawei|honor|msi|apple|inc|пользователь|админ"
    r"|администратор|автор|студент|гость|владелец|пк|дом|учетная|запись|майкрософт|неизвестный|користувач"
    r"|用户|微软|管理员|作者|未知|匿名|[\W\d_]))*"
    r"|(?:python-(?:docx|pptx)|steve canny|apache poi|phpword|pptxgenjs|docx4j|aspose|openxml|pandoc|reportlab|odfpy"
    r"|libreoffice|openoffice|camscanner|latex|re\w*pack by)\b.*|\(?unspecified\)?|."
)
"""Default names, which software, a computer's maker or a hasty installation puts into files."""
_LIBRARY_DEFAULTS = frozenset({
    "2013-12-23 23:15:00", "2013-01-27 09:14:16",
    "00034616", "0006063C", "0015074B", "0029639D", "00326F90", "00AA1D8D", "00B47730", "00CB0664", "00FC693F",
    "00000000",
})  # fmt: skip
"""What the blank files of python-docx and python-pptx hold, and the revision id of programs that keep none."""


def origin_hints(
    document: Document, matching: Sequence[Finding], seen: Mapping[str, Properties], rules: Rules, cohort: Cohort
) -> dict[str, tuple[Hint, ...]]:
    """The hints for each matching source that has any, by its id. `seen` has the files' properties, by address."""
    ours = [file.extracted.properties for file in document.files if file.extracted.properties]
    sources = [one for one in matching if one.standing == "ordinary" and one.source.url in seen]
    if not (ours and sources):
        return {}
    wanted = {value for one in ours for value in _values(one) if _is_telling(value)}
    wanted -= {value for one in rules.templates if one.properties for value in _values(one.properties)}
    wanted &= {value for one in sources for value in _values(seen[one.source.url])}
    held = {url: wanted & _values(one) for url, one in {**cohort.properties, **seen}.items()} if wanted else {}
    suspects = cohort.works_at(url for one in matching for url in (one.source.url, *one.mirrors))

    def is_rare(value: str) -> bool:
        works = cohort.works_at(url for url, values in held.items() if value in values)
        return len(works) + 1 < cohort.majority and len(works - suspects) < FEWEST_BYSTANDERS

    telling = {*filter(is_rare, wanted)}
    return {one.id: hints for one in sources if (hints := _hints(ours, seen[one.source.url], telling))}


def _values(properties: Properties) -> set[str]:
    return {folded_name(properties.creator), folded_name(properties.editor), properties.created, *properties.revisions}


def _is_telling(value: str) -> bool:
    if re.fullmatch(r"\d{4}-\d\d-\d\d [\d:]{8}", value):
        return value > EARLIEST_YEAR and not value.endswith("00:00:00") and value not in _LIBRARY_DEFAULTS
    return value not in _LIBRARY_DEFAULTS and bool(re.fullmatch("[0-9A-F]{8}", value) or not _NOBODY.fullmatch(value))


def _hints(ours: Sequence[Properties], theirs: Properties, telling: Collection[str]) -> tuple[Hint, ...]:
    creators, editors = ({folded_name(getattr(one, role)) for one in ours} for role in ("creator", "editor"))
    creator, editor = folded_name(theirs.creator), folded_name(theirs.editor)
    hints = []
    if creator in telling:
        hints.append(Hint("creator" if creator in creators else "their_creator_our_editor", theirs.creator))
    if editor in telling and (editor in editors or editor != creator):
        hints.append(Hint("editor" if editor in editors else "their_editor_our_creator", theirs.editor))
    if theirs.created in telling:
        hints.append(Hint("created", theirs.created))
    if count := sum(one in telling for one in theirs.revisions):
        hints.append(Hint("revisions", str(count)))
    return tuple(hints)
