"""An article's wikitext as its readers see it, short of what templates add: no notes, pictures or categories."""

import re
from collections.abc import Collection, Iterator

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from detection.text.extracted import ExtractedText

_UNSHOWN_TAGS = frozenset(("ref", "references", "gallery", "imagemap", "timeline", "math", "score", "includeonly"))
_BLOCK_TAGS = frozenset(("li", "dd", "dt", "td", "th", "caption", "p", "div", "blockquote", "br", "hr", "table"))
_UNSHOWN_LINKS = frozenset(("file", "image", "category", "изображение", "выява", "文件", "檔案", "分类", "分類"))
"""The names of those namespaces that a dump's own list may lack."""
_OTHER_WIKI = re.compile(r"[a-z]{2,3}(?:-[a-z-]+)?")
# Templates that stand inside a sentence, or hold a quotation, with the parameters that they show.
_SHOWN = {
    **dict.fromkeys(("nowrap", "nobr", "small", "ill", "iw", "link-en", "le", "transl", "comment"), ("1",)),
    **dict.fromkeys(("lang", "langx", "tsl"), ("2",)),
    **dict.fromkeys(("convert", "cvt", "num", "число"), ("1", "2")),
    **dict.fromkeys(("quote", "blockquote", "cquote", "цитата", "цытата"), ("1", "text", "quote", "текст", "тэкст")),
}
_VARIANTS = re.compile(r"-\{(?:[A-Z]\|)?(?:\s*zh[a-z-]*:([^;{}]*)[^{}]*|([^{}]*))\}-")
"""Chinese Wikipedia's choice of wording by region. The first is taken."""
_STYLE = re.compile(r"'{2,5}|__[A-ZА-Я_]+__")
_EMPTIED = re.compile(r" ?[(（][\s,;，；]*[)）]")


def read_article(title: str, wikitext: str, unshown: Collection[str]) -> ExtractedText:
    """`unshown` has the wiki's names for files and categories, in lower case."""
    code = mwparserfromhell.parse(_VARIANTS.sub(r"\1\2", wikitext), skip_style_tags=True)
    text = _EMPTIED.sub("", _STYLE.sub("", "".join(_pieces(code, unshown))))
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text))
    return ExtractedText("\n\n".join(filter(None, paragraphs)), title)


def _pieces(code: Wikicode | None, unshown: Collection[str]) -> Iterator[str]:
    for node in code.nodes if code else ():
        if isinstance(node, nodes.Text):
            yield node.value
        elif isinstance(node, nodes.HTMLEntity):
            yield node.normalize()
        else:
            gap, parts = _shown_parts(node, unshown)
            for number, part in enumerate(parts):
                yield gap or " " * bool(number)
                yield from _pieces(part, unshown)
            yield gap


def _shown_parts(node: nodes.Node, unshown: Collection[str]) -> tuple[str, list[Wikicode | None]]:
    """What sets the node off from the text around it, and the parts of it that are shown."""
    if isinstance(node, nodes.Wikilink):
        space, colon, _ = str(node.title).strip().partition(":")
        is_elsewhere = space.casefold() in unshown or space.casefold() in _UNSHOWN_LINKS
        is_elsewhere |= node.text is None and bool(_OTHER_WIKI.fullmatch(space))
        return "", [] if colon and is_elsewhere else [node.text or node.title]
    if isinstance(node, nodes.ExternalLink):
        return "", [node.title if node.brackets else node.url]
    if isinstance(node, nodes.Heading):
        return "\n\n", [node.title]
    if isinstance(node, nodes.Tag) and (tag := str(node.tag).strip().lower()) not in _UNSHOWN_TAGS:
        return "\n\n" if tag in _BLOCK_TAGS else "", [node.contents]
    if isinstance(node, nodes.Template):
        name = str(node.name).strip().casefold()
        shown = ("1",) if name.startswith("lang-") else _SHOWN.get(name, ())
        return "", [one.value for one in node.params if str(one.name).strip() in shown]
    return "", []
