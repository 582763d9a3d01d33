"""DOCX files."""

import posixpath
from dataclasses import replace
from itertools import groupby

from lxml import etree

from detection.messages import Message
from detection.readers.errors import damaged
from detection.readers.office.converting import convert, noting_scans
from detection.readers.office.docx_boxes import box_changes, lies_behind_text, picture_sizes
from detection.readers.office.docx_styles import Changes, Styles, attribute, shading, switched_on
from detection.readers.office.marks import indented, marked
from detection.readers.office.package import Element, Package
from detection.readers.visibility import HIDDEN_TEXT, TextStyle, from_hex
from detection.text.extracted import ExtractedText

PICTURE_REACH = 40
"""A picture behind the text may lie under this many paragraphs after its anchor: about a title page."""
WALKED = ("r", "p", "tc", "tbl", "txbxContent", "anchor", "shape", "rect", "footnote", "endnote")
LOOKS_ONLY = ("rPr", "proofErr", "lastRenderedPageBreak", "tcBorders", "tcMar")


def read(data: bytes) -> ExtractedText:
    package = Package(data, "DOCX")
    main = _related(package, "").get("officeDocument", "word/document.xml")
    if main not in package.parts:
        raise damaged("DOCX")
    _prepare(package, main)
    embeds_files = package.tree(main).find(".//{*}altChunk") is not None
    pictures = picture_sizes(package.tree(main))
    title = package.title("docProps/core.xml")
    extracted = convert(package.packed(), "docx", title=title, pictures=package.has_pictures)
    return noting_scans(replace(extracted, problems=(Message("embedded_file"),) if embeds_files else ()), pictures)


def _prepare(package: Package, main: str) -> None:
    related = _related(package, main)
    styles = Styles(package.tree(related.get("styles", "word/styles.xml")))
    body = package.tree(main)
    page = from_hex(attribute(body.find("{*}background"), "color"))
    parts = [body, *(package.tree(related.get(name, f"word/{name}.xml")) for name in ("footnotes", "endnotes"))]
    marker = _Marker(styles)
    for root in parts:
        etree.strip_elements(root, "{*}moveFrom", "{*}rPrChange", "{*}pPrChange", "{*}rt", with_tail=False)
        for deletion in list(root.iter("{*}del")):
            del deletion[:]
        marker.mark(root, {"background": page} if page else {})
        _join_paragraphs(root)
        _merge_runs(root)
    # Word shows no note that nothing cites.
    for note in (note for root in parts[1:] for note in root if not attribute(note, "type")):
        if (f"{note.tag}Reference", attribute(note, "id")) not in marker.hidden_citations:
            del note[:]


def _related(package: Package, part: str) -> dict[str, str]:
    """The parts that a part refers to, by their role."""
    folder, name = posixpath.split(part)
    return {
        link.get("Type", "").rpartition("/")[2]: posixpath.normpath(
            posixpath.join(folder, link.get("Target", ""))
        ).lstrip("/")
        for link in package.tree(posixpath.join(folder, "_rels", f"{name}.rels"))
    }


class _Marker:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self.hidden_citations: dict[tuple[str, str], bool] = {}
        """For each note that is cited, whether its citation, and so the note, is hidden."""
        self._paragraphs_over_picture = 0
        self._verdicts: dict[tuple[tuple[str, object], ...], str] = {}

    def mark(self, root: Element, page: Changes) -> None:
        # Each entry: what the enclosing page, table or box sets, and what the paragraph adds to it.
        scopes: list[tuple[Changes, Changes]] = [(page, {})]
        for event, element in etree.iterwalk(root, events=("start", "end"), tag=[f"{{*}}{name}" for name in WALKED]):
            name = element.tag.rpartition("}")[2]
            if name == "r":
                if event == "start":
                    self._mark_run(element, *scopes[-1])
            elif event == "end":
                scopes.pop()
            else:
                scopes.append(self._scope(name, element, scopes[-1][0]))

    def _scope(self, name: str, element: Element, around: Changes) -> tuple[Changes, Changes]:
        if name == "p":
            self._paragraphs_over_picture -= 1
            return around, dict(self._styles.of_paragraph(element.find("{*}pPr")))  # its first text takes the indent
        if name == "tc":
            return around | shading(element.find("{*}tcPr/{*}shd")), {}
        if name == "tbl":
            return around | self._styles.of_table(element.find("{*}tblPr")), {}
        if name == "txbxContent":
            return around | box_changes(element), {}
        if self.hidden_citations.get((f"{element.tag}Reference", attribute(element, "id"))):
            return around | {"hidden": True}, {}
        if lies_behind_text(element):
            self._paragraphs_over_picture = PICTURE_REACH
        return around, {}

    def _mark_run(self, run: Element, around: Changes, paragraph: Changes) -> None:
        picture: Changes = {"background": None} if self._paragraphs_over_picture > 0 else {}
        changes = picture | around | paragraph | self._styles.of_run(run.find("{*}rPr"))
        if around.get("hidden"):
            changes["hidden"] = True
        key = tuple(changes.items())
        if key not in self._verdicts:
            text_style: TextStyle = replace(self._styles.base, **changes)
            self._verdicts[key] = text_style.kind
        kind = self._verdicts[key]
        for citation in run.iterchildren("{*}footnoteReference", "{*}endnoteReference"):
            self.hidden_citations[citation.tag, attribute(citation, "id")] = kind == HIDDEN_TEXT
        for text in run.iterchildren("{*}t"):
            if text.text:
                text.text = indented(paragraph.pop("indent", 0)) + marked(text.text, kind)


def _merge_runs(root: Element) -> None:
    """Join neighbouring runs of one style. anydoc limits XML nodes, and a PDF converter writes a run for every word."""
    etree.strip_elements(root, *(f"{{*}}{name}" for name in LOOKS_ONLY), with_tail=False)
    for paragraph in list(root.iter("{*}p")):
        for is_plain, group in groupby(list(paragraph), _is_plain_run):
            first, *rest = group
            if is_plain and rest:
                first[0].text = "".join(run[0].text or "" for run in (first, *rest))
                first[0].set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
                for run in rest:
                    paragraph.remove(run)


def _is_plain_run(element: Element) -> bool:
    return len(element) == 1 and element.tag.endswith("}r") and element[0].tag.endswith("}t")


def _join_paragraphs(root: Element) -> None:
    """Join a paragraph whose end is hidden or deleted to the next, as Word shows it."""
    open_ended = [
        mark.getparent().getparent()
        for mark in root.iterfind(".//{*}p/{*}pPr/{*}rPr")
        if switched_on(mark.find("{*}vanish")) or mark.find("{*}del") is not None
    ]
    joined_to: dict[Element, Element] = {}
    for paragraph in open_ended:
        first = joined_to.get(paragraph, paragraph)
        following = first.getnext()
        if following is not None and following.tag == first.tag and first.find(".//{*}t") is not None:
            first.extend([child for child in following if not child.tag.endswith("}pPr")])
            following.getparent().remove(following)
            joined_to[following] = first
