"""ODT files."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lxml import etree

from detection.readers.builder import NOTE_MARK, NOTE_TEXT, Role
from detection.readers.flow import (
    Item,
    OpenParagraph,
    Picture,
    from_base64,
    unless_running_head,
    with_first_run,
)
from detection.readers.office.numbering import LEVELS, ListCounter
from detection.readers.office.odt_styles import Settings, Styles, applied, points_of, settings_of, whole_number
from detection.readers.office.package import Element, Package, local_name
from detection.readers.visibility import TextStyle

_INDEXES = ("table-of-content", "illustration-index", "table-index", "object-index", "user-index", "alphabetical-index")
_NOT_SHOWN = (
    *("annotation", "tracked-changes", "ruby-text", "note-citation", "covered-table-cell", "forms", "script", "desc"),
    *("bibliography-source", *(f"{index}-source" for index in _INDEXES)),
)
_DESCRIPTION = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}title"
_SIGNS = {"s": " ", "tab": "\t", "line-break": "\n"}
_SPACES = re.compile(r"[ \t\r\n]+")


def items_of(package: Package) -> Iterator[Item]:
    walker, shared = None, package.tree("styles.xml")
    for block in package.blocks("content.xml", "text", ("p", "h", "table"), "table-row"):
        walker = walker or Walker(package, Styles(shared, block.getroottree().getroot()))
        parent = block.getparent()
        yield from walker.block(block, walker.styles.text_style(local_name(parent), parent, walker.styles.page))
    if walker:
        yield from walker.endnotes
        for margin in shared.iterfind("{*}master-styles/{*}master-page/*"):
            if settings_of(margin).get("display") != "false":
                yield from unless_running_head(walker.block(margin, walker.styles.page))


class Walker:
    def __init__(self, package: Package, styles: Styles) -> None:
        self.styles = styles
        self.endnotes: list[Item] = []
        self.level_styles: list[Settings] = []
        """What each level of a list changes, in a slide's outline."""
        self._package = package
        self._counters: dict[str, ListCounter] = {}
        self._list, self._level, self._label = "", -1, ""
        self._notes = 0
        self._parts_read: set[str] = set()

    def block(self, element: Element, around: TextStyle) -> list[Item]:
        if local_name(element) in _NOT_SHOWN:
            return []
        etree.strip_elements(element, _DESCRIPTION, *(f"{{*}}{name}" for name in _NOT_SHOWN), with_tail=False)
        loose = OpenParagraph()
        self._walk(element, loose, around)
        return loose.closed("text")

    def _walk(self, element: Element, into: OpenParagraph, around: TextStyle) -> None:
        name = local_name(element)
        style = self.styles.text_style(name, element, around)
        if name in ("p", "h"):
            into.attached += self._paragraph(element, style, "heading" if name == "h" else "text")
        elif name in _SIGNS:
            into.add(_SIGNS[name], style)
        elif name == "note":
            self._note(element, into, style)
        elif name == "image":
            into.attached += self._picture(element) if not style.hidden else []
        elif name == "object":
            into.attached += self._embedded(element, style)
        elif name == "number":
            self._label = "".join(element.itertext())
        elif name == "list":
            self._walk_list(element, into, style)
        else:
            self._content(element, into, style)

    def _content(self, element: Element, into: OpenParagraph, style: TextStyle) -> None:
        if element.text:
            into.add(_SPACES.sub(" ", element.text), style)
        for child in element:
            self._walk(child, into, style)
            if child.tail:
                into.add(_SPACES.sub(" ", child.tail), style)

    def _paragraph(self, element: Element, style: TextStyle, role: Role) -> list[Item]:
        label, self._label = self._label, ""
        if role == "heading" and self._level < 0 and settings_of(element).get("is-list-header") != "true":
            label = label or self._next_label("", (whole_number(settings_of(element).get("outline-level")) or 1) - 1)
        paragraph = OpenParagraph()
        self._content(element, paragraph, style)
        label, self._label = self._label or label, ""  # the label as the file's maker saw it
        return paragraph.closed("quote" if role == "text" and self.styles.is_quotation(element) else role, label)

    def _walk_list(self, element: Element, into: OpenParagraph, style: TextStyle) -> None:
        outer, settings = (self._list, self._level), settings_of(element)
        self._list, self._level = settings.get("style-name", self._list), self._level + 1
        if not self._level and settings.get("continue-numbering") != "true" and "continue-list" not in settings:
            self._counters.pop(self._list, None)
        if self._level < len(self.level_styles):
            style = replace(applied(style, self.level_styles[self._level]), background=style.background)
        for item in element:
            if local_name(item) == "list-item" and len(item) and local_name(item[0]) != "list":
                self._label = self._next_label(
                    self._list, self._level, whole_number(settings_of(item).get("start-value"))
                )
            self._walk(item, into, style)
        self._list, self._level = outer

    def _next_label(self, name: str, level: int, restart: int | None = None) -> str:
        if not (style := self.styles.lists.get(name)):
            return ""
        return style.label(self._counters.setdefault(name, style.counter()).advance(min(level, LEVELS - 1), restart))

    def _note(self, note: Element, into: OpenParagraph, style: TextStyle) -> None:
        """A footnote follows its paragraph: at the end it would pass for bibliography."""
        self._notes += 1
        into.runs.append((key := str(self._notes), NOTE_MARK))
        items = with_first_run((item for body in note for item in self.block(body, style)), (key, NOTE_TEXT))
        (self.endnotes if settings_of(note).get("note-class") == "endnote" else into.attached).extend(items)

    def _embedded(self, holder: Element, style: TextStyle) -> list[Item]:
        """The text of a document, a sheet or a drawing that stands in a frame. Of a chart, only the titles."""
        if (root := holder.find("{*}document")) is None:
            part = settings_of(holder).get("href", "").removeprefix("./").rstrip("/") + "/content.xml"
            if part in self._parts_read:  # it must not hold itself
                return []
            self._parts_read.add(part)
            root = self._package.tree(part)
        bodies = [body for body in root.iterfind("{*}body/*") if local_name(body) != "chart"]
        for chart in root.iterfind("{*}body/{*}chart"):
            bodies += (text for title in chart.iter("{*}title", "{*}subtitle") for text in title)
        return [item for body in bodies for item in self.block(body, style)]

    def _picture(self, image: Element) -> list[Item]:
        """A frame may offer one picture in several forms, of which the last is the plainest."""
        if any(True for _ in image.itersiblings("{*}image")):
            return []
        width, part = points_of(settings_of(image.getparent()).get("width"), 0), settings_of(image).get("href", "")
        if (inline := image.findtext("{*}binary-data")) is not None:
            return [Picture(partial(from_base64, inline), width)]
        return [Picture(partial(self._package.read, part.removeprefix("./")), width)]
