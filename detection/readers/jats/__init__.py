"""JATS, the XML in which journals keep their articles. It is set out as a journal would print it."""

from dataclasses import replace
from html.entities import html5

from lxml import etree

from detection.messages import Message
from detection.readers.accounting import accounted
from detection.readers.builder import NOTE_MARK, NOTE_TEXT, Role
from detection.readers.css import BLOCKQUOTE_INDENT
from detection.readers.flow import Item, OpenParagraph, assemble, with_first_run
from detection.readers.html import SPACES
from detection.readers.jats import references
from detection.readers.limits import MAX_PARAGRAPHS, MAX_UNPACKED_BYTES, refuse_past, refuse_past_bytes
from detection.readers.marked_code import listing
from detection.readers.ocr import Ocr
from detection.readers.office.numbering import BULLET
from detection.readers.office.package import Element, local_name, parsed
from detection.readers.visibility import TextStyle
from detection.text.extracted import ExtractedText

LONGEST_ENTITY = 200
"""Characters. A file's own entity is written out only if it is plain text, so none grows by naming others."""

_NOT_SHOWN = (
    *("processing-meta", "alt-text", "long-desc", "object-id", "tex-math", "annotation", "annotation-xml"),
    *("permissions", "alt-title", "index-term", "contrib-id", "institution-id", "rt"),
)
_CREDITS = ("contrib-group", "aff", "aff-alternatives")
_ABSTRACTS = ("abstract", "trans-abstract", "kwd-group")
_PARAGRAPHS = frozenset(
    {
        *("p", "td", "th", "term", "attrib", "verse-line", "speaker", "disp-formula", "preformat", "code", "ref"),
        *("label", "subtitle", "trans-title", "trans-subtitle", "kwd-group", "sig"),
    }
)
_USUAL_TITLES = {"abstract": "Abstract", "ack": "Acknowledgements", "ref-list": "References"}


def read(data: bytes, ocr: Ocr) -> ExtractedText:
    refuse_past_bytes(MAX_UNPACKED_BYTES, len(data), "megabytes_of_text")
    refuse_past(MAX_PARAGRAPHS, data.count(b"</p>") + data.count(b"<p/>"), "paragraphs")
    root = parsed(data, "JATS")
    problems = [Message("missing_part", name=f"&{name};") for name in _write_out_entities(root)[:1]]
    for element in root.iter():
        element.tag = local_name(element)
    etree.strip_elements(root, *_NOT_SHOWN, with_tail=False)
    for front in list(root.iter("front", "front-stub")):
        _keep_what_is_printed(front)
    crude = list(root.itertext())
    title = root.find(".//title-group/article-title")
    heading = "" if title is None else "".join(title.itertext())
    references.set_out(root)
    _set_out_head(root)
    _set_out_labels(root)
    extracted = assemble(_Walker(root).block(root, TextStyle()), ocr, heading)
    return accounted(replace(extracted, problems=tuple(problems)), crude)


def _write_out_entities(root: Element) -> list[str]:
    """Returns the names of those that stand for another file or for more entities. No DTD is ever opened."""
    dtd = root.getroottree().docinfo.internalDTD
    declared = {} if dtd is None else {entity.name: entity.content for entity in dtd.iterentities()}
    unread = []
    for entity in list(root.iter(etree.Entity)):
        # The DTD's own entities are signs, and HTML has the same names for nearly all of them.
        text = declared.get(entity.name, html5.get(f"{entity.name};", "\ufffd"))
        if entity.name in declared and (not text or len(text) > LONGEST_ENTITY or "&" in text or "<" in text):
            unread.append(entity.name)
        else:
            entity.tail = text + (entity.tail or "")
    etree.strip_elements(root, etree.Entity, with_tail=False)
    return unread


def _keep_what_is_printed(front: Element) -> None:
    """Of all that a catalogue knows about the article, its head and its abstracts are left, in that order."""
    about = front.findall("article-meta") or [front]
    titles, credits, abstracts = (
        [one for meta in about for one in meta.iterchildren(*tags)] for tags in (["title-group"], _CREDITS, _ABSTRACTS)
    )
    dois = [one for meta in about for one in meta.iterfind("article-id[@pub-id-type='doi']")]
    notes = list(front.iterchildren("notes", "ack", "bio", "fn-group", "glossary"))
    # As one paragraph, the credits are known for an article's head however many authors there are.
    (head := front.makeelement("p")).extend([*credits, *dois])
    front[:] = [*titles, head, *abstracts, *notes]


def _set_out_head(root: Element) -> None:
    """Write the words and commas that JATS leaves to the printer."""
    for element in root.iter("article-id"):
        element.text = f" DOI: {element.text or ''}"
    for group in list(root.iter("contrib-group")):
        etree.strip_elements(group, "xref", with_tail=False)
        references.write_names(group, given_first=True)
        for element in group.xpath("contrib[following-sibling::contrib]"):
            element.tail = ", "
    for element in root.xpath("//contrib/*[following-sibling::*] | //aff/*"):
        element.tail = element.tail or " "
    for element in root.xpath("//contrib-group | //contrib[not(following-sibling::contrib)] | //contrib/*[last()]"):
        element.tail = (element.tail or "").strip()
    for mark in root.xpath("//aff/sup | //aff/label/sup"):
        mark.tag = "span"  # raised after a name, it would be read as a citation
    for element in root.xpath("//aff[preceding-sibling::*] | //contrib-group[preceding-sibling::contrib-group]"):
        element.text = f"; {element.text or ''}"
    for group in root.iter("kwd-group"):
        etree.strip_elements(group, "title", "label", with_tail=False)
        group.text = "Keywords: "
        for keyword in group[:-1]:
            keyword.tail = "; "


def _set_out_labels(root: Element) -> None:
    for element in list(root.iterdescendants(*_USUAL_TITLES)):
        if element.find("title") is None and element.find("*") is not None and element.getparent().tag != element.tag:
            element.insert(0, title := element.makeelement("title"))
            title.text = _USUAL_TITLES[element.tag]
    for items in root.iter("list"):
        for number, item in enumerate(items.iterfind("list-item"), 1):
            if item.find("label") is None and items.get("list-type") != "simple":
                item.insert(0, label := item.makeelement("label"))
                label.text = f"{number}." if items.get("list-type") == "order" else BULLET
    for label in reversed(list(root.iterdescendants("label"))):  # one may hold another, which goes first
        _run_in(label)


def _run_in(label: Element) -> None:
    """A label begins the heading, the caption or the paragraph that follows it. A note's mark is not in the text."""
    holder, following = label.getparent(), label.getnext()
    if following is not None and following.tag == "caption":
        following = following.find("*")
    if holder.tag in ("aff", "disp-formula"):
        label.tag, label.tail = "span", f" {label.tail or ''}"
    elif following is not None and following.tag in ("title", "p"):
        mark = "".join(label.itertext()).strip()
        stop = "." if holder.tag in ("fig", "table-wrap") and mark[-1:].isalnum() else ""
        if holder.tag != "fn" or len(mark) > references.LONGEST_LABEL:
            following.text = f"{mark}{stop} {following.text or ''}"
        label.clear(keep_tail=True)


class _Walker:
    """Blocks may stand in the middle of a paragraph. A figure or a table follows it, and any other block parts it."""

    def __init__(self, root: Element) -> None:
        self._notes = {note.get("id"): note for note in root.iter("fn") if note.get("id")}
        self._keys: dict[Element, str] = {}
        self._items: list[Item] = []
        self._open = OpenParagraph()

    def block(self, element: Element, style: TextStyle, role: Role = "text") -> list[Item]:
        outer = self._items, self._open
        self._items, self._open = [], OpenParagraph()
        self._content(element, style, role)
        self._close(role)
        items, (self._items, self._open) = self._items, outer
        return items

    def _close(self, role: Role) -> None:
        self._items += self._open.closed(role)
        self._open = OpenParagraph()

    def _content(self, element: Element, style: TextStyle, role: Role) -> None:
        self._open.add(SPACES.sub(" ", element.text or ""), style)
        for child in element:
            self._walk(child, style, role)
            self._open.add(SPACES.sub(" ", child.tail or ""), style)

    def _walk(self, element: Element, style: TextStyle, role: Role) -> None:
        tag = element.tag
        if tag == "fn" or (tag == "xref" and element.get("rid") in self._notes):
            self._note(element if tag == "fn" else self._notes[element.get("rid")], element, style)
        elif tag in ("fig", "table-wrap", "boxed-text", "supplementary-material"):
            self._open.attached += self.block(element, TextStyle())
        elif tag in ("code", "preformat") and (
            code := listing("".join(element.itertext()), element.get("language", ""))
        ):
            self._close(role)
            self._items.append(code)
        elif tag == "disp-quote":
            self._close(role)
            self._items += self.block(element, replace(style, indent=BLOCKQUOTE_INDENT), "quote")
        elif tag in _PARAGRAPHS or tag in ("title", "article-title"):
            self._close(role)
            is_heading = tag.endswith("title") and element.getparent().tag != "caption"
            self._items += self.block(element, style, "heading" if is_heading else role)
        else:
            self._open.add("\n" if tag == "break" else "", style)
            self._content(element, replace(style, raised=True) if tag == "sup" else style, role)

    def _note(self, note: Element, place: Element, style: TextStyle) -> None:
        """A note follows the paragraph that first cites it. One that nothing cites is read where it stands."""
        is_new, key = note not in self._keys, self._keys.setdefault(note, str(len(self._keys)))
        if place is not note and len("".join(place.itertext())) > references.LONGEST_LABEL:
            self._content(place, style, "text")
        if self._open.has_text:
            self._open.runs.append((key, NOTE_MARK))
        if is_new:
            self._open.attached += with_first_run(self.block(note, TextStyle()), (key, NOTE_TEXT))
