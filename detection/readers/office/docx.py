"""DOCX files."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from detection.messages import Message
from detection.readers.accounting import accounted
from detection.readers.builder import NOTE_MARK, NOTE_TEXT
from detection.readers.errors import damaged
from detection.readers.flow import Item, OpenParagraph, Paragraph, Picture, assemble, with_first_run
from detection.readers.ocr import Ocr
from detection.readers.office.docx_boxes import box_changes, lies_behind_text, picture_frame
from detection.readers.office.docx_lists import Lists
from detection.readers.office.docx_styles import Changes, Styles, attribute, shading, switched_on
from detection.readers.office.embedded import embedded_items
from detection.readers.office.package import Element, Package, local_name
from detection.readers.visibility import HIDDEN_TEXT, TextStyle, from_hex
from detection.text.extracted import ExtractedText

PICTURE_REACH = 40
"""A picture behind the text may lie under this many paragraphs after its anchor: about a title page."""
LONGEST_RUNNING_HEAD = 400
"""A header or a footer with more characters is a place where text was put, and is read."""

_NOT_SHOWN = [f"{{*}}{name}" for name in ("moveFrom", "rt", "rPrChange", "pPrChange", "sdtPr", "instrText", "delText")]
_PROPERTIES = frozenset({"pPr", "rPr", "tblPr", "tcPr", "trPr", "tblGrid", "sectPr", "rubyPr", "bodyPr", "lstStyle"})
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# What Word understands of the alternatives that a file may offer. It shows the first of these, or else the fallback.
_UNDERSTOOD = ("/wordprocessing", "/word/20", "/drawing/20", "vml")


class _Link(NamedTuple):
    role: str
    part: str


def read(data: bytes, ocr: Ocr) -> ExtractedText:
    package = Package(data, "DOCX")
    walker = _Walker(package)
    extracted = assemble(walker.items(), ocr, package.title("docProps/core.xml"))
    return accounted(replace(extracted, problems=(*extracted.problems, *dict.fromkeys(walker.problems))), walker.crude)


def items_of(data: bytes) -> Iterator[Item]:
    return _Walker(Package(data, "DOCX")).items()


class _Walker:
    def __init__(self, package: Package) -> None:
        self.crude: list[str] = []
        """The text nodes of each block, however deep they lie."""
        self.problems: list[str] = []
        self._package = package
        self._main = _part(_links(package, ""), "officeDocument", "word/document.xml")
        if self._main not in package:
            raise damaged("DOCX")
        self._links = links = _links(package, self._main)
        self._styles = Styles(package.tree(_part(links, "styles", "word/styles.xml")))
        self._lists = Lists(package.tree(_part(links, "numbering", "word/numbering.xml")), self._styles)
        parts = [_part(links, name, f"word/{name}.xml") for name in ("footnotes", "endnotes")]
        self._notes = {
            f"{local_name(note)} {attribute(note, 'id')}": (note, part) for part in parts for note in package.tree(part)
        }
        self._style = lru_cache(4096)(lambda changes: replace(self._styles.base, **dict(changes)))
        self._links_of = lru_cache(partial(_links, package))
        self._endnotes: list[Item] = []
        self._open: OpenParagraph | None = None  # one whose end is hidden, so that it runs on into the next
        self._paragraphs_over_picture = 0

    def items(self) -> Iterator[Item]:
        page: Changes | None = None
        margins: dict[str, None] = {}
        for block in self._package.blocks(self._main, "body", ("p", "tbl")):
            if page is None:
                colour = from_hex(attribute(block.getparent().getparent().find("{*}background"), "color"))
                page = {"background": colour} if colour else {}
            for reference in block.iter("{*}headerReference", "{*}footerReference"):
                margins[self._target(reference)] = None
            yield from self._story(block, page)
        yield from self._endnotes
        for part in margins:
            root = self._package.tree(part)
            if len("".join(_shown(root).itertext("{*}t", with_tail=False))) > LONGEST_RUNNING_HEAD:
                yield from self._other_story(root, part, page or {})
        yield from self._open.closed("text") if self._open else ()

    def _story(self, root: Element, around: Changes) -> list[Item]:
        self.crude.append("".join(_shown(root).itertext("{*}t", with_tail=False)))
        loose = OpenParagraph()
        self._walk(root, loose, around, {})
        return loose.closed("text")

    def _other_story(self, root: Element, part: str, around: Changes) -> list[Item]:
        """A note, a header or a diagram, whose links are its own part's."""
        outer = self._links, self._open
        self._links, self._open = self._links_of(part), None
        items = self._story(root, around)
        items += self._open.closed("text") if self._open else []
        self._links, self._open = outer
        return items

    def _walk(self, element: Element, into: OpenParagraph, around: Changes, paragraph: Changes) -> None:
        """Add all that the element shows. `around` is what the page, a table or a box sets."""
        name = local_name(element)
        if name == "r":
            self._run(element, into, around, paragraph)
        elif name == "p":
            into.attached += self._paragraph(element, around)
        elif name == "t":
            into.add(element.text or "", self._style(tuple((around | paragraph).items())))
        elif name in ("blip", "imagedata", "altChunk", "relIds", "textpath"):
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
            if name == "t" or name in _SIGNS:
                into.add(_SIGNS.get(name) or child.text or "", style)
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
        if around.get("hidden"):
            return []
        if name == "textpath":
            return [Paragraph([(element.get("string", ""), "")])]
        if name == "relIds":
            self._links = {key: link for key, link in self._links.items() if link.part != part}  # it cannot hold itself
            return self._other_story(self._package.tree(part), part, {"background": None})
        if name != "altChunk":
            frame = picture_frame(element) if part in self._package else None
            return [Picture(partial(self._package.read, part), *frame)] if frame else []
        if (items := embedded_items(self._package.read(part), part, items_of)) is None:
            self.problems.append(Message("embedded_file"))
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
        chosen = next(filter(_is_understood, element), None) if local_name(element) != "del" else None
        element[:] = [] if chosen is None else [chosen]
    return root


def _is_understood(alternative: Element) -> bool:
    needs = (alternative.nsmap.get(prefix, "") for prefix in alternative.get("Requires", "").split())
    return all(any(known in namespace for known in _UNDERSTOOD) for namespace in needs)


def _links(package: Package, part: str) -> dict[str, _Link]:
    folder, name = posixpath.split(part)
    return {
        link.get("Id", ""): _Link(
            link.get("Type", "").rpartition("/")[2],
            posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/"),
        )
        for link in package.tree(posixpath.join(folder, "_rels", f"{name}.rels"))
    }


def _part(links: dict[str, _Link], role: str, usual: str) -> str:
    return next((link.part for link in links.values() if link.role == role), usual)
