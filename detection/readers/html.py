"""An HTML file, whole: a user's document must not lose text to a guess at what is its main part."""

import re

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from detection.readers.builder import Role, TextBuilder
from detection.reading import Reading

NOT_TEXT = frozenset(
    {"title", "script", "style", "template", "svg", "math", "select", "iframe", "noscript", "rt", "xml"}
)
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
BLOCKS = HEADINGS | {
    *("address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd", "details", "div"),
    *("dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main"),
    *("nav", "ol", "p", "pre", "section", "summary", "table", "td", "textarea", "th", "tr", "ul"),
}
SPACES = re.compile(r"[ \t\r\n\f]+")


def parse(markup: str) -> HtmlElement:
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(markup.encode("utf-8", errors="replace"), parser)
    return parser.makeelement("html") if root is None else root


def read(markup: str) -> Reading:
    root = parse(markup)
    builder = TextBuilder()
    roles: list[Role] = ["text"]
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if element.tag in BLOCKS:
            builder.end_paragraph(roles[-1])
        if event == "end":
            roles.pop()
            builder.add(SPACES.sub(" ", element.tail or ""))
            continue
        roles.append("quote" if element.tag == "blockquote" else "heading" if element.tag in HEADINGS else roles[-1])
        if element.tag in NOT_TEXT:
            walk.skip_subtree()
        else:
            builder.add("\n" if element.tag == "br" else SPACES.sub(" ", element.text or ""))
    return builder.reading(root.findtext(".//title") or "")
