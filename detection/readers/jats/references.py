"""A JATS article's citations and references, written in the numbered style that `detection.structure` reads best."""

import re
from collections.abc import Mapping

from detection.readers.office.package import Element

LONGEST_LABEL = 8
_LINK = "{http://www.w3.org/1999/xlink}href"
_CITATIONS = ("element-citation", "mixed-citation", "nlm-citation", "citation")
_BEFORE = {"volume": "; ", "issue": "(", "fpage": ": ", "lpage": "–", "elocation-id": ": ", "publisher-name": ": "}
_BEFORE |= {"name": ", ", "string-name": ", ", "etal": ", ", "month": " ", "day": " "}
"""What a journal prints before each field of a reference. Any other field follows a full stop."""
_STYLING = frozenset({"italic", "bold", "sup", "sub", "sc", "underline", "monospace"})
_NUMBERS = re.compile(r"[\s\[(]*(\d[\d\s,–−-]*)?[\])\s]*")
_BETWEEN = re.compile(r"[\s,;–−-]*")


def set_out(root: Element) -> None:
    numbers: dict[str, str] = {}
    for place, reference in enumerate(list(root.iter("ref")), 1):
        label = (reference.findtext("label") or "").strip("[](). \n")
        number = label if label.isdecimal() else str(place)
        numbers |= {one.get("id"): number for one in reference.iter() if one.get("id")}
        for one in reference.iterfind("label") if label.isdecimal() else ():
            one.clear(keep_tail=True)
        for one in reference.iterdescendants("label", "p", "note"):
            one.tag, one.tail = "span", f" {one.tail or ''}"
        reference.text = f"[{number}] {reference.text or ''}"
    for link in reversed(root.xpath("//ref//ext-link | //ref//uri | //fn//ext-link | //fn//uri | //pub-id")):
        _write_address(link)
    for citation in list(root.iter(*_CITATIONS)):
        write_names(citation)
        for holder in (citation, *citation.iter("person-group")):
            _punctuate(holder)
        for title in citation.iter("article-title", "trans-title", "subtitle"):
            title.tag = "span"
        citation.tail = f" {citation.tail or ''}"
    for mark in root.xpath("//xref[@ref-type='bibr'][not(ancestor::xref)]"):
        if _is_number(mark):
            _bracket(mark, numbers)


def write_names(holder: Element, *, given_first: bool = False) -> None:
    for name in list(holder.iter("name", "string-name")):
        if len(name) and not _has_own_text(name):
            parts = sorted(name, key=lambda part: given_first and part.tag not in ("prefix", "given-names"))
            name.text, name[:] = " ".join("".join(part.itertext()).strip() for part in parts), []
    for others in holder.iter("etal"):
        others.text = others.text or "et al"


def _has_own_text(element: Element) -> bool:
    return any(text.strip() for text in element.xpath("text()"))


def _write_address(link: Element) -> None:
    shown, address = "".join(link.itertext()).strip(), link.get(_LINK, "")
    kind = link.get("pub-id-type") or link.get("ext-link-type", "")
    before = link.getparent().text if link.getprevious() is None else link.getprevious().tail
    if link.tag == "pub-id" and kind and not re.search(r"(?:[:/]|doi|pmid)\s*$", before or "", re.IGNORECASE):
        link.text = f" {kind.upper()}: {link.text or ''}"
    elif address and address not in shown and (kind == "doi" or address.startswith("http")):
        link.text, link[:] = f"{shown} {address}", []


def _punctuate(holder: Element) -> None:
    """Part the fields that nothing parts. Where the publisher has typed the punctuation, spaces between them stay."""
    is_typed = _has_own_text(holder)
    for field, following in zip(holder, [*holder[1:], None], strict=False):
        if (field.tail if is_typed else (field.tail or "").strip()) or (is_typed and field.tag in _STYLING):
            continue
        ends_sentence = "".join(field.itertext()).rstrip().endswith((".", "?", "!"))
        if following is None:
            before = (
                "" if is_typed or holder.tag == "person-group" or field.tag in ("pub-id", "ext-link", "uri") else "."
            )
        else:
            before = "" if following.tag in _STYLING and is_typed else _BEFORE.get(following.tag, ". ")
        if is_typed and before == "(":
            before = " "
        closing = ")" if field.tag == "issue" and not is_typed and field.getprevious() is not None else ""
        field.tail = closing + (before.removeprefix(".") if ends_sentence else before)


def _is_number(mark: Element | None) -> bool:
    """Whether it cites by a number or by nothing at all, and not by an author's name or a year."""
    if mark is None or mark.tag != "xref" or mark.get("ref-type") != "bibr":
        return False
    return bool(_NUMBERS.fullmatch(text := "".join(mark.itertext()))) and not re.search(r"\d{4}", text)


def _bracket(first: Element, numbers: Mapping[str, str]) -> None:
    """Join the citations that stand together from this one on, and put them in one pair of square brackets."""

    def cited(mark: Element) -> str:
        shown = "".join(mark.itertext()).strip("[]() \n")
        return shown or ", ".join(numbers[key] for key in mark.get("rid", "").split() if key in numbers)

    text, last = cited(first), first
    while _is_number(following := last.getnext()) and _BETWEEN.fullmatch(between := last.tail or ""):
        text += ("–" if between.strip() in ("–", "−", "-") else ", ") + cited(following)
        last.clear()
        last = following
    holder, previous, after = first.getparent(), first.getprevious(), last.tail or ""
    before = (holder.text if previous is None else previous.tail) or ""
    last.clear()
    if before.rstrip().endswith(("[", "(")) and after.lstrip().startswith(("]", ")")):
        before, after = before.rstrip()[:-1], after.lstrip()[1:]
    is_enclosed = before.rfind("[") > before.rfind("]")
    first.text, last.tail = text.replace("−", "–") if is_enclosed or not text else f" [{text.replace('−', '–')}]", after
    before = before if is_enclosed or not text else before.rstrip()
    if previous is None:
        holder.text = before
    else:
        previous.tail = before
