"""DOCX files."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

from lxml import etree

from detection.messages import Message
from detection.readers.accounting import accounted
from detection.readers.builder import NOTE_MARK, NOTE_TEXT
from detection.readers.errors import damaged
from detection.readers.flow import (
    Item,
    OpenParagraph,
    Paragraph,
    Picture,
    assemble,
    unless_running_head,
    with_first_run,
)
from detection.readers.ocr import Ocr
from detection.readers.office import crude, fields
from detection.readers.office.docx_boxes import box_changes, lies_behind_text, picture_frame
from detection.readers.office.docx_lists import Lists
from detection.readers.office.docx_parts import chosen_alternative, linked_part, links_of, main_part
from detection.readers.office.docx_styles import Changes, Styles, attribute, shading, switched_on
from detection.readers.office.embedded import embedded_items
from detection.readers.office.package import Element, Package, local_name
from detection.readers.visibility import HIDDEN_TEXT, TextStyle, from_hex
from detection.text.extracted import ExtractedText

PICTURE_REACH = 40
"""A picture behind the text may lie under this many paragraphs after its anchor: about a title page."""

_NOT_SHOWN = [f"{{*}}{name}" for name in ("moveFrom", "rt", "rPrChange", "pPrChange", "sdtPr", "delText")]
_PROPERTIES = frozenset({"pPr", "rPr", "tblPr", "tcPr", "trPr", "tblGrid", "sectPr", "rubyPr", "bodyPr", "lstStyle"})
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_FIELD_MARKS = {"begin": fields.START, "separate": fields.RESULT, "end": fields.END}
_LINKED_STORIES = frozenset({"relIds", "chart", "userShapes"})
"""SmartArt, a chart, and the text boxes that are drawn on a chart. Each keeps its text in a part of its own."""


def read(data: bytes, ocr: Ocr) -> ExtractedText:
    package = Package(data, "DOCX")
    walker = _Walker(package)
    extracted = assemble(walker.items(), ocr, package.title("docProps/core.xml"))
    extracted = replace(extracted, problems=(*extracted.problems, *dict.fromkeys(walker.problems)))
    return accounted(extracted, [*crude.docx_text(package), *walker.embedded])


def items_of(data: bytes) -> Iterator[Item]:
    return _Walker(Package(data, "DOCX")).items()


class _Walker:
    def __init__(self, package: Package) -> None:
        self.embedded: list[str] = []
        """The text of embedded files. The crude route does not see it, so it could make up for a loss elsewhere."""
        self.problems: list[str] = []
        self._package = package
        self._main = main_part(package)
        if self._main not in package:
            raise damaged("DOCX")
        self._links = links = links_of(package, self._main)
        self._styles = Styles(package.tree(linked_part(links, "styles", "word/styles.xml")))
        self._lists = Lists(package.tree(linked_part(links, "numbering", "word/numbering.xml")), self._styles)
        parts = [linked_part(links, name, f"word/{name}.xml") for name in ("footnotes", "endnotes")]
        self._notes = {
            f"{local_name(note)} {attribute(note, 'id')}": (note, part) for part in parts for note in package.tree(part)
        }
        self._style = lru_cache(4096)(lambda changes: replace(self._styles.base, **dict(changes)))
        self._links_of = lru_cache(partial(links_of, package))
        self._endnotes: list[Item] = []
        self._open: OpenParagraph | None = None  # one whose end is hidden, so that it runs on into the next
        self._paragraphs_over_picture = 0
        self._fields = fields.Fields()
        self._parts_read: set[str] = set()

    def items(self) -> Iterator[Item]:
        page: Changes | None = None
        margins: dict[str, None] = {}
        for block in self._package.blocks(self._main, "body", ("p", "tbl"), "tr"):
            if page is None:
                colour = from_hex(attribute(block.getroottree().find("{*}background"), "color"))
                page = {"background": colour} if colour else {}
            for reference in block.iter("{*}headerReference", "{*}footerReference"):
                margins[self._target(reference)] = None
            yield from self._story(block, page | self._changes(local_name(block.getparent()), block.getparent()))
        yield from self._endnotes
        for part in margins:
            yield from unless_running_head(self._other_story(self._package.tree(part), part, page or {}))
        yield from self._open.closed("text") if self._open else ()

    def _story(self, root: Element, around: Changes) -> list[Item]:
        loose = OpenParagraph()
        self._walk(_shown(root), loose, around, {})
        return loose.closed("text")

    def _other_story(self, root: Element, part: str, around: Changes) -> list[Item]:
        """A note, a header or a diagram, whose links are its own part's."""
        outer = self._links, self._open, self._fields
        self._links, self._open, self._fields = self._links_of(part), None, fields.Fields()
        items = self._story(root, around)
        items += self._open.closed("text") if self._open else []
        self._links, self._open, self._fields = outer
        return items

    def _walk(self, element: Element, into: OpenParagraph, around: Changes, paragraph: Changes) -> None:
        """Add all that the element shows. `around` is what the page, a table or a box sets."""
        name = local_name(element)
        if name == "r":
            self._run(element, into, around, paragraph)
        elif name == "p":
            into.attached += self._paragraph(element, around)
        elif name == "t" and not len(element):  # in SmartArt, an element of this name holds paragraphs
            into.add(element.text or "", self._style(tuple((around | paragraph).items())))
        elif name == "fldSimple" and not any(element.itertext()):
            self._fields.mark(fields.START)
            self._fields.text(attribute(element, "instr"), self._style(tuple((around | paragraph).items())))
            into.extend(self._fields.mark(fields.END))
        elif name in ("blip", "imagedata", "altChunk", "textpath") or (name in _LINKED_STORIES and not len(element)):
            into.attached += self._object(name, element, around)
        elif name not in _PROPERTIES:
            within = around | self._changes(name, element)
            for child in element:
                self._walk(child, into, within, paragraph)

    def _changes(self, name: str, element: Element) -> Changes:
        if name == "tc":
            return shading(element.find("{*}tcPr/{*}shd"))
        if name == "tbl":
            return self._styles.of_table(element.find("{*}tblPr"))
        if name in ("anchor", "shape", "rect") and lies_behind_text(element):
            self._paragraphs_over_picture = PICTURE_REACH
        return box_changes(element) if name == "txbxContent" else {}

    def _paragraph(self, element: Element, around: Changes) -> list[Item]:
        self._paragraphs_over_picture -= 1
        if not len(element):
            return []
        properties = element.find("{*}pPr")
        paragraph, self._open = self._open or OpenParagraph(), None
        changes, label = self._styles.of_paragraph(properties), self._lists.label(properties)
        for child in element:
            self._walk(child, paragraph, around, changes)
        end = None if properties is None else properties.find("{*}rPr")
        is_open_ended = end is not None and (switched_on(end.find("{*}vanish")) or end.find("{*}del") is not None)
        if is_open_ended and (following := element.getnext()) is not None and following.tag == element.tag:
            self._open = paragraph
            return []
        return paragraph.closed(self._styles.role(properties), label)

    def _run(self, run: Element, into: OpenParagraph, around: Changes, paragraph: Changes) -> None:
        picture: Changes = {"background": None} if self._paragraphs_over_picture > 0 else {}
        changes = picture | around | paragraph | self._styles.of_run(run.find("{*}rPr"))
        style: TextStyle = self._style(tuple((changes | {"hidden": True} if around.get("hidden") else changes).items()))
        within = around | {"hidden": True} if style.concealment == HIDDEN_TEXT else around
        for child in run:
            name = local_name(child)
            if name in ("t", "instrText", "sym") or name in _SIGNS:
                text = _symbol(child) if name == "sym" else _SIGNS.get(name) or child.text or ""
                # A field that is never closed must not swallow the text after it.
                into.extend([(text, style)] if name == "t" and self._fields.in_code else self._fields.text(text, style))
            elif name == "fldChar":
                into.extend(self._fields.mark(_FIELD_MARKS.get(attribute(child, "fldCharType"), fields.END)))
            elif name in ("footnoteReference", "endnoteReference"):
                self._note(
                    f"{name.removesuffix('Reference')} {attribute(child, 'id')}", into, bool(within.get("hidden"))
                )
            elif name != "rPr":
                self._walk(child, into, within, paragraph)

    def _note(self, key: str, into: OpenParagraph, is_hidden: bool) -> None:
        """A footnote follows its paragraph: at the end it would pass for bibliography."""
        into.runs.append((key, NOTE_MARK))
        if found := self._notes.pop(key, None):
            items = with_first_run(self._other_story(*found, {"hidden": True} if is_hidden else {}), (key, NOTE_TEXT))
            (into.attached if key.startswith("foot") else self._endnotes).extend(items)

    def _object(self, name: str, element: Element, around: Changes) -> list[Item]:
        """A picture, a diagram, lettering, or a whole file that stands in the text."""
        part = self._target(element)
        if around.get("hidden") and name not in _LINKED_STORIES:
            return []
        if name == "textpath":
            return [Paragraph([(element.get("string", ""), "")])]
        if name in _LINKED_STORIES:
            if part in self._parts_read:  # it must not hold itself
                return []
            self._parts_read.add(part)
            return self._other_story(self._package.tree(part), part, around | {"background": None})
        if name != "altChunk":
            frame = picture_frame(element) if part in self._package else None
            return [Picture(partial(self._package.read, part), *frame)] if frame else []
        if (items := embedded_items(self._package.read(part), part, items_of)) is None:
            self.problems.append(Message("embedded_file"))
        self.embedded += [text for item in items or () if isinstance(item, Paragraph) for text, _ in item.runs]
        return items or []

    def _target(self, element: Element) -> str:
        ids = (value for name, value in element.items() if name.endswith(("}id", "}embed", "}dm")))
        return next((self._links[key].part for key in ids if key in self._links), "")


def _shown(root: Element) -> Element:
    """The tree, from which deleted text, phonetic guides and the alternatives that Word passes over have been cut."""
    if local_name(root) in ("del", "moveFrom"):
        del root[:]
    etree.strip_elements(root, *_NOT_SHOWN, with_tail=False)
    for element in list(root.iter("{*}del", "{*}AlternateContent")):
        chosen = chosen_alternative(element) if local_name(element) != "del" else None
        element[:] = [] if chosen is None else [chosen]
    return root


def _symbol(sign: Element) -> str:
    try:
        return fields.symbol(int(attribute(sign, "char"), 16), attribute(sign, "font"))
    except ValueError:
        return ""
