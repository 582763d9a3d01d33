"""EPUB 2 and 3: the pages of the spine in their order, each with its style sheets."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from urllib.parse import unquote

from lxml.html import HtmlElement
from w3lib.encoding import html_body_declared_encoding

from detection.messages import Message
from detection.readers import html
from detection.readers.accounting import accounted
from detection.readers.builder import NOTE_MARK, NOTE_TEXT
from detection.readers.css import StyleSheet
from detection.readers.errors import UnreadableError, damaged
from detection.readers.flow import Item, Paragraph, Picture, assemble, with_first_run
from detection.readers.limits import MAX_PAGES, MAX_PARAGRAPHS, refuse_past
from detection.readers.ocr import Ocr
from detection.readers.office.package import Element, Package
from detection.readers.plain import decode
from detection.text.extracted import ExtractedText

LONGEST_MARK = 12
"""Characters of a note's mark or a printed page's number. A longer text that is called one is read."""

# To a parser of HTML, `<title/>` or `<a/>` opens an element that holds the rest of the page.
_SELF_CLOSED = re.compile(r"<(?!(?:br|hr|img|link|meta)\b)([\w:-]++)([^<>]*)/>")
_IMPORT = re.compile(r"""@import\s+(?:url\(\s*)?["']?([^"')\s;]+)""")
_NOTES = frozenset({"footnote", "endnote", "rearnote", "note"})
_MENUS = frozenset({"landmarks", "page-list", "pagelist"})


def read(data: bytes, ocr: Ocr) -> ExtractedText:
    package = Package(data, "EPUB")
    index = next((one.get("full-path", "") for one in package.tree("META-INF/container.xml").iter("{*}rootfile")), "")
    spine = _spine(package.tree(index), index)
    _refuse_encrypted(package, spine)
    if not any(name in package for name in spine):
        raise damaged("EPUB")
    book = _Book(package, [name for name, kind in spine.items() if name in package and not _is_picture(kind)])
    items: list[Item] = []
    for name, kind in spine.items():
        items += [Picture(partial(package.read, name))] if _is_picture(kind) else book.items(name)
        refuse_past(MAX_PARAGRAPHS, len(items), "paragraphs")
    extracted = assemble(items, ocr, package.title(index))
    missing = [Message("missing_part", name=name) for name in spine if name not in package]
    return accounted(replace(extracted, problems=(*extracted.problems, *missing[:1])), book.crude)


def _spine(index: Element, place: str) -> dict[str, str]:
    """The media type of each page, by its name."""
    listed = {one.get("id"): one for one in index.iterfind("{*}manifest/{*}item")}
    keys = [one.get("idref", "") for one in index.iterfind("{*}spine/{*}itemref")]
    refuse_past(MAX_PAGES, len(keys), "files")
    entries = (listed.get(key, {"href": key}) for key in keys)
    return {_resolved(place, one.get("href", "")): one.get("media-type", "") for one in entries}


def _refuse_encrypted(package: Package, spine: dict[str, str]) -> None:
    """A book without DRM may have its fonts encrypted."""
    encrypted = package.tree("META-INF/encryption.xml").iter("{*}CipherReference")
    if any(_resolved("", one.get("URI", "")) in spine for one in encrypted):
        raise UnreadableError(Message("drm"), "password")


class _Book:
    def __init__(self, package: Package, names: list[str]) -> None:
        self._package = package
        self._css = cache(lambda name: decode(package.markup(name), "utf-8"))
        self._pages = {name: self._page(name) for name in names}
        self._sheets = {name: StyleSheet(root, self._linked_css(name, root)) for name, root in self._pages.items()}
        self._marks: dict[HtmlElement, str] = {}
        self._notes: dict[str, tuple[str, HtmlElement]] = {}
        self._drop_contents()
        self.crude = [text for root in self._pages.values() for text in html.crude(root)]
        self._take_out_notes()

    def items(self, name: str) -> Iterator[Item]:
        """A note follows the paragraph that cites it. A book may keep it hidden until its mark is touched."""
        for item in self._items(name, self._pages[name]) if name in self._pages else ():
            yield item
            cited = [text for text, kind in item.runs if kind == NOTE_MARK] if isinstance(item, Paragraph) else []
            for key in cited:
                if note := self._notes.pop(key, None):
                    yield from with_first_run(self._items(*note), (key, NOTE_TEXT))

    def _items(self, name: str, root: HtmlElement) -> Iterator[Item]:
        def picture(address: str) -> Picture | None:
            part = _resolved(name, address)
            return Picture(partial(self._package.read, part)) if part in self._package else None

        return html.items_in(html.blocks(root, self._sheets[name], self._marks), picture)

    def _page(self, name: str) -> HtmlElement:
        data = self._package.markup(name)
        markup = decode(data, html_body_declared_encoding(data))
        if "\0" in markup or not markup.lstrip().startswith("<"):
            raise damaged("EPUB")
        root = html.parse(_SELF_CLOSED.sub(r"<\1\2></\1>", markup))
        for element in list(root.iter("nav", "span", "div", "a", "image")):
            kinds = _kinds(element)
            if element.tag == "image":
                element.tag, element.attrib["src"] = "img", element.get("xlink:href") or element.get("href", "")
            elif element.tag == "nav" and (kinds & _MENUS or element.get("hidden") is not None):
                element.clear(keep_tail=True)  # it is for the reading program's own menus
            elif kinds & {"pagebreak", "backlink"} and _is_mark(element):
                element.clear(keep_tail=True)
        return root

    def _linked_css(self, name: str, root: HtmlElement) -> list[str]:
        links = (one for one in root.iter("link") if one.get("rel", "").lower() == "stylesheet")
        parts = [_resolved(name, link.get("href", "")) for link in links]
        imported = [_resolved(part, address) for part in parts for address in _IMPORT.findall(self._css(part))]
        return [self._css(part) for part in dict.fromkeys([*imported, *parts])]

    def _drop_contents(self) -> None:
        """Only the entries that repeat a heading, so that no text can be hidden in the contents."""
        roots = self._pages.values()
        headings = {_letters(heading) for root in roots for heading in root.iter(*html.HEADINGS)}
        for contents in [one for root in roots for one in root.iter("nav") if "toc" in _kinds(one)]:
            for entry in [link for link in contents.iter("a") if _letters(link) in headings]:
                entry.clear(keep_tail=True)

    def _take_out_notes(self) -> None:
        pages = self._pages.items()
        targets = {f"{name}#{one.get('id')}": (name, one) for name, root in pages for one in root.xpath("//*[@id]")}
        for name, link in [(name, link) for name, root in pages for link in root.iter("a")]:
            address, _, fragment = link.get("href", "").partition("#")
            key = f"{_resolved(name, address) if address else name}#{unquote(fragment)}"
            if key not in targets or not _is_mark(link):
                continue
            page, note = targets[key]
            is_note = _kinds(note) & _NOTES or ("noteref" in _kinds(link) and note.tag in ("aside", "li", "p", "div"))
            if is_note and note not in link.iterancestors():
                link.clear(keep_tail=True)
                self._marks[link] = key
                if key not in self._notes:
                    self._notes[key] = page, _taken_out(note)


def _taken_out(note: HtmlElement) -> HtmlElement:
    """The note's content as a block of its own, without the number that links back to its mark."""
    for link in note.iter("a"):
        if link.get("href", "").partition("#")[2] and _is_mark(link) and not re.search(r"\w\w\w", link.text_content()):
            link.clear(keep_tail=True)
            break
    block = note.makeelement("div")
    block.text, note.text = note.text, None
    block.extend(list(note))
    return block


def _kinds(element: HtmlElement) -> set[str]:
    names = f"{element.get('epub:type', '')} {element.get('role', '')}".split()
    return {name.removeprefix("doc-") for name in names}


def _letters(element: HtmlElement) -> str:
    return "".join(filter(str.isalpha, element.text_content().casefold()))


def _is_mark(element: HtmlElement) -> bool:
    return len(element.text_content().strip()) <= LONGEST_MARK


def _is_picture(media_type: str) -> bool:
    return media_type.startswith("image/") and "svg" not in media_type


def _resolved(base: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(address.partition("#")[0]))).lstrip("/")
