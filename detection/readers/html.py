"""An HTML file, whole: a user's document must not lose text to a guess at what is its main part."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, NamedTuple
from urllib.parse import unquote

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from detection.messages import Message
from detection.readers.accounting import accounted
from detection.readers.builder import NOTE_MARK, Role, Run
from detection.readers.css import BLOCKQUOTE_INDENT, StyleSheet, is_undisplayed
from detection.readers.errors import UnreadableError
from detection.readers.flow import Code, Item, Paragraph, Picture, assemble, from_base64
from detection.readers.marked_code import language_named, listing
from detection.readers.ocr import Ocr
from detection.readers.visibility import TextStyle
from detection.text.extracted import ExtractedText
from detection.text.spans import CONCEALING

NOT_TEXT = frozenset(
    {
        "title",
        "script",
        "style",
        "template",
        "desc",
        "defs",
        "metadata",
        "annotation",
        "select",
        "iframe",
        "noscript",
        "rt",
        "xml",
    }
)
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
CHROME = frozenset({"nav", "header", "footer", "aside"})
BLOCKS = {
    *("address", "article", "blockquote", "body", "button", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "form", "hr", "legend", "li", "main", "ol", "p", "pre", "section"),
    *("summary", "table", "td", "textarea", "th", "tr", "text", "ul", *HEADINGS, *CHROME),
}
SPACES = re.compile(r"[ \t\r\n\f]+")
BLANK_LINE = re.compile(r"\n\s*\n")
EARLY_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
GENERATED = re.compile(r"""(?<![\w-])content\s*:\s*(["'])([^"'\n]*)\1""")
FEWEST_WORDS_SHOWN = 5
"""Fewer words in a form's field or a style sheet are the page's furniture."""
MOST_CLASSES = 4
"""Of a listing, among which its language is looked for."""
PLAIN = TextStyle()
LOOKS: dict[str, dict[str, Any]] = {"sup": {"raised": True}, "i": {"italic": True}, "em": {"italic": True}}


@dataclass
class Block:
    """A paragraph, a heading, a cell or any other text that is shown apart."""

    element: HtmlElement
    role: Role
    in_chrome: bool
    """It stands in a part that the page itself calls navigation, a header, a footer or an aside."""
    runs: list[Run] = field(default_factory=list)
    linked: int = 0
    """Characters within links."""
    style: TextStyle | None = None
    """That of its first words."""
    pictures: list[str] = field(default_factory=list)
    """The addresses of those that are shown."""
    code: Code | None = None
    """Its text with the lines kept, if it is a listing."""

    @cached_property
    def text(self) -> str:
        return " ".join("".join(text for text, _ in self.runs).split())

    @property
    def item(self) -> Item:
        is_seen = not any(kind in CONCEALING for _, kind in self.runs)
        return self.code if self.code and is_seen else Paragraph(self.runs, self.role, self.style or PLAIN)

    @property
    def is_links(self) -> bool:
        return 2 * self.linked > len(self.text)


class _Context(NamedTuple):
    block: HtmlElement
    text_style: TextStyle
    role: Role = "text"
    in_chrome: bool = False
    in_link: bool = False
    in_pre: bool = False


def read(markup: str, ocr: Ocr, pictures: Mapping[str, bytes] | None = None) -> ExtractedText:
    """`pictures` came with the page, by file name. Others are read if they are written out in it: no file is opened."""
    root = parse(markup)
    extracted = assemble(_items(root, pictures or {}), ocr, title(root))
    return accounted(extracted, crude(root))


def items_of(markup: str, pictures: Mapping[str, bytes] | None = None) -> list[Item]:
    return list(_items(parse(markup), pictures or {}))


def crude(root: HtmlElement) -> Iterator[str]:
    """Every text node, and the sentences that a browser shows from an attribute or a style sheet."""
    generated = (found[2] for style in root.iter("style") for found in GENERATED.finditer(style.text or ""))
    values = root.xpath("//input[not(@type) or @type='text']/@value")
    yield from (text for text in (*generated, *values) if len(text.split()) >= FEWEST_WORDS_SHOWN)
    for frame in root.xpath("//iframe/@srcdoc"):
        yield from crude(parse(frame))
    shown = deepcopy(root)
    etree.strip_elements(shown, *NOT_TEXT, with_tail=False)
    yield from shown.itertext()


def _items(root: HtmlElement, pictures: Mapping[str, bytes]) -> Iterator[Item]:
    # Scripts and outside style sheets may show what the markup hides, as with tabs and menus.
    is_live = bool(root.xpath("//script | //link[@rel='stylesheet']"))

    def picture(address: str) -> Picture | None:
        found = pictures.get(posixpath.basename(unquote(address)))
        return Picture(partial(bytes, found)) if found else None

    return items_in(blocks(root, None if is_live else StyleSheet(root)), picture)


def items_in(found: Iterable[Block], picture: Callable[[str], Picture | None]) -> Iterator[Item]:
    """`picture` gives the one that came with the page under an address."""
    for block in found:
        yield block.item
        for address in block.pictures:
            if address.startswith("data:image"):
                yield Picture(partial(from_base64, address.partition(",")[2]))
            elif held := picture(address):
                yield held


def parse(markup: str) -> HtmlElement:
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # Browsers read on past these end tags, and libxml2 does not.
    root = etree.fromstring(EARLY_END.sub("", markup).encode("utf-8", errors="replace"), parser)
    if parser.error_log.filter_types([etree.ErrorTypes.ERR_RESOURCE_LIMIT]):
        raise UnreadableError(Message("nested_tags"), "too_large")
    return parser.makeelement("html") if root is None else root


def title(root: HtmlElement) -> str:
    return " ".join((root.findtext(".//title") or "").split())


def written(paragraphs: Iterable[Block], heading: str) -> ExtractedText:
    """The blocks of a fetched page, whose pictures are not read."""
    return assemble((block.item for block in paragraphs), Ocr(looks_at_pictures=False), heading)


def blocks(
    root: HtmlElement, sheet: StyleSheet | None = None, note_marks: Mapping[HtmlElement, str] | None = None
) -> Iterator[Block]:
    """The page's blocks. Without a style sheet, only words hidden in the middle of a paragraph count as concealed.

    `note_marks` gives the key of the note that an element cites.
    """
    contexts = [_Context(root, sheet.page if sheet else PLAIN)]
    block = Block(root, "text", False)
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = element.tag
        if event == "end":
            contexts.pop()
            text = element.tail
        elif tag in NOT_TEXT:
            contexts.append(contexts[-1])
            walk.skip_subtree()
            continue
        else:
            contexts.append(_entered(element, contexts[-1], sheet))
            text = element.text
        context = contexts[-1]
        if event == "start" and tag in ("br", "img"):
            _add_empty_element(element, block, context.text_style)
        elif event == "start" and note_marks and element in note_marks:
            block.runs.append((note_marks[element], NOTE_MARK))
        # Two line breaks part paragraphs as well as a tag does.
        if tag in BLOCKS or (tag == "br" and not block.code and _ends_with_blank_line(block)):
            yield from _unless_empty(block)
            block = Block(context.block, context.role, context.in_chrome)
            block.code = _listing(element) if tag == "pre" and event == "start" else None
        is_parted = context.in_pre and not block.code
        for number, piece in enumerate(BLANK_LINE.split(text) if text and is_parted else [text] if text else ()):
            if number:
                yield from _unless_empty(block)
                block = Block(context.block, context.role, context.in_chrome)
            block.runs.append((SPACES.sub(" ", piece), context.text_style.kind))
            block.style = block.style or (context.text_style if piece.strip() else None)
            block.linked += context.in_link and len(piece.strip())
    yield from _unless_empty(block)


def _listing(pre: HtmlElement) -> Code | None:
    if next(pre.iterdescendants(*BLOCKS, *NOT_TEXT), None) is not None:
        return None
    text = "".join(node if isinstance(node, str) else "\n" for node in pre.xpath(".//text() | .//br"))
    classes = " ".join(pre.xpath("@class | code/@class")).split()
    names = (name.removeprefix("language-").removeprefix("lang-") for name in classes[:MOST_CLASSES])
    return listing(text.replace("\xa0", " "), next(filter(language_named, names), ""))


def _add_empty_element(element: HtmlElement, block: Block, text_style: TextStyle) -> None:
    if element.tag == "br":
        block.runs.append(("\n", ""))
    elif not text_style.hidden:
        block.pictures.append(element.get("src", ""))


def _ends_with_blank_line(block: Block) -> bool:
    return "".join(text for text, _ in block.runs[-3:]).replace(" ", "").endswith("\n\n")


def _unless_empty(block: Block) -> tuple[Block, ...]:
    return (block,) if (block.runs and block.text) or block.pictures else ()


def _entered(element: HtmlElement, around: _Context, sheet: StyleSheet | None) -> _Context:
    tag = element.tag
    if tag not in BLOCKS:
        hidden = not sheet and tag in ("span", "font") and is_undisplayed(element)
        text_style = (
            sheet.text_style(element, around.text_style)
            if sheet
            else TextStyle(hidden=True)
            if hidden
            else around.text_style
        )
        text_style = replace(text_style, **LOOKS[tag]) if tag in LOOKS else text_style
        in_link = around.in_link or (tag == "a" and element.get("href") is not None)
        return _Context(around.block, text_style, around.role, around.in_chrome, in_link, around.in_pre)
    return _Context(
        element,
        sheet.text_style(element, around.text_style)
        if sheet
        else TextStyle(indent=BLOCKQUOTE_INDENT * (tag == "blockquote" or around.role == "quote")),
        "quote" if tag == "blockquote" else "heading" if tag in HEADINGS else around.role,
        around.in_chrome or tag in CHROME,
        around.in_link,
        around.in_pre or tag == "pre",
    )
