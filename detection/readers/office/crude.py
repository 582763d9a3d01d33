"""The crude route through office files: every text node of their XML, but for those known not to be shown."""

import re
from collections.abc import Callable, Iterator

from detection.readers.flow import LONGEST_RUNNING_HEAD
from detection.readers.office import fields
from detection.readers.office.docx_parts import chosen_alternative, links_of, main_part
from detection.readers.office.docx_styles import attribute
from detection.readers.office.odt_styles import settings_of
from detection.readers.office.package import Element, Package, local_name

_DOCX_UNSHOWN = frozenset(
    {
        *("del", "moveFrom", "delText", "delInstrText", "rt"),  # tracked changes and phonetic guides
        *("fldData", "binData", "sdtPr", "align", "ClientData"),  # settings that are written as text
        *("ser", "formatCode", "extLst", "separator", "strRef", "pivotSource", "printSettings"),  # a chart's data
    }
)
_DOCX_OTHER_ROLES = frozenset({"hyperlink", "image", "aFChunk", "oleObject", "package", "diagramLayout", "control"})
"""Of the links to what is not the XML of shown text."""
PPTX_FOOTERS = ("ftr", "hdr", "dt", "sldNum")
ODP_FOOTERS = ("footer", "header", "date-time", "page-number")
_PPTX_UNSHOWN = _DOCX_UNSHOWN | {"timing", "tableStyleId", "chartData", "txData"}
_PPTX_OTHER_ROLES = _DOCX_OTHER_ROLES | {"slideMaster", "notesMaster", "handoutMaster", "customXml", "tags", "font"}
_PPTX_OTHER_ROLES |= {"media", "audio", "video"}
_ODT_UNSHOWN = frozenset(
    {
        *("header-decl", "footer-decl", "date-time-decl", "frame"),
        *("annotation", "tracked-changes", "ruby-text", "note-citation", "covered-table-cell"),
        *("meta", "settings", "scripts", "script", "forms", "automatic-styles", "styles", "master-styles"),
        *("title", "desc", "binary-data", "chart", "math", "index-title-template", "index-entry-span"),
    }
)
# XML cannot hold the marks of fields, so characters that Unicode keeps for a program's own use stand in for them.
_STAND_INS = {"begin": "\ufdd0", "separate": "\ufdd1", "end": "\ufdd2"}
_FIELD_MARKS = str.maketrans("".join(_STAND_INS.values()), fields.START + fields.RESULT + fields.END)
_QUOTED = re.compile(rb"""(?::(?:id|dm|embed|link))=["']([^"']+)""")
_NOTE_CITATION = re.compile(rb"""(footnote|endnote)Reference\b[^>]*?\bid=["'](-?\d+)""")
_ODT_OBJECT = re.compile(rb"""<\w+:object\b[^>]*?href=["'](?:\./)?([^"']+?)/?["']""")


def docx_text(package: Package) -> Iterator[str]:
    """The text of the main part, of its notes, and of each part that those point to, however indirectly."""
    return _linked_text(package, main_part(package), _DOCX_UNSHOWN, _DOCX_OTHER_ROLES)


def pptx_text(package: Package, main: str) -> Iterator[str]:
    """The text of each slide and its notes, and of each part that those point to."""
    return _linked_text(package, main, _PPTX_UNSHOWN | {"sp"}, _PPTX_OTHER_ROLES)


def _linked_text(package: Package, main: str, unshown: frozenset[str], other_roles: frozenset[str]) -> Iterator[str]:
    waiting, met = [("", main)], set()
    cited: set[tuple[str, str]] = set()

    def is_unshown(element: Element) -> bool:
        name = local_name(element)
        if name in ("footnote", "endnote") and attribute(element, "id"):
            return (name, attribute(element, "id")) not in cited
        if name in ("Choice", "Fallback"):
            return chosen_alternative(element.getparent()) is not element
        if name == "sp":
            return any(mark.get("type") in PPTX_FOOTERS for mark in element.iterfind("*/*/{*}ph"))
        return name in unshown

    for role, part in waiting:
        if part in met or part not in package or role in other_roles:
            continue
        met.add(part)
        if not (markup := package.read(part)).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
            continue
        cited |= {(kind.decode(), number.decode()) for kind, number in _NOTE_CITATION.findall(markup)}
        named = {key.decode(errors="replace") for key in _QUOTED.findall(markup)}
        del markup
        waiting += [
            link
            for key, link in links_of(package, part).items()
            if key in named or link.role.endswith(("notes", "notesSlide"))
        ]
        suspects = (*unshown, "footnote", "endnote", "Choice", "Fallback")
        text = "\n".join(_text_nodes(package, part, ("p", "tr"), suspects, is_unshown))
        text = fields.possibly_shown(text.translate(_FIELD_MARKS))
        if role not in ("header", "footer") or len("".join(text.split())) > LONGEST_RUNNING_HEAD:
            yield text


def odt_text(package: Package) -> Iterator[str]:
    """The text of the document, and of each document that is embedded in it."""
    objects = {name.decode(errors="replace") for name in _ODT_OBJECT.findall(package.read("content.xml"))}
    for part in ("content.xml", *(f"{name}/content.xml" for name in sorted(objects))):
        if part in package:
            yield from _text_nodes(package, part, ("p", "h", "table-row"), tuple(_ODT_UNSHOWN), _is_unshown_in_odt)


def _is_unshown_in_odt(element: Element) -> bool:
    """A title or metadata in the namespace of text is a field, which is shown. So is any frame but a footer."""
    if local_name(element) == "frame":
        return settings_of(element).get("class") in ODP_FOOTERS
    return local_name(element) not in ("title", "meta") or ":text:" not in element.tag


def _text_nodes(
    package: Package,
    part: str,
    units: tuple[str, ...],
    suspects: tuple[str, ...],
    is_unshown: Callable[[Element], bool],
) -> Iterator[str]:
    """The part's text. Each of the `units` is emptied once it is read, and only the `suspects` may be unshown."""
    tags = [f"{{*}}{name}" for name in suspects]
    for unit in package.elements(part, units):
        if not any(map(is_unshown, unit.iterancestors(*tags))):
            for element in list(unit.iter("{*}fldChar", *tags)):
                if local_name(element) == "fldChar":
                    element.text = _STAND_INS.get(attribute(element, "fldCharType"), "")
                elif element.getparent() is not None and is_unshown(element):
                    element.text, element[:] = None, []
            if text := "".join(unit.itertext()):
                yield text
        unit.clear(keep_tail=True)
