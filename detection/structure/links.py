"""Find what an entry of a bibliography points to: web addresses, DOIs and arXiv numbers.

A PDF breaks a long address over lines, and nothing marks the break. So a link has several spellings, with and without
the words that may continue it, and it is dead only if all of them are.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import unquote

from detection.text.spans import Span

Kind = Literal["address", "doi", "arxiv"]

MOST_BREAKS = 4

# Chinese needs no space after an address, so its letters belong to one only as a whole part of the path.
_PIECE = r"(?:(?<=[/=_])[\u3400-\u9fff]+|[^\s\"“”«»{}|\\^`\u2e80-\u9fff\uff00-\uffef])+"
_START = re.compile(
    r"(?P<arxiv>arXiv(?: preprint| e-prints?)?[:：,.]? ?|\babs/ ?)(?=\d{4}\.|[a-z.-]+/\d)"
    r"|(?<![\d.])(?=10\.\s?\d{4,9}\s?/)"
    r"|(?=https?\s?[:：]\s?//|(?<![a-z\d.])www\.)"
    r"|(?<![\w.@/-])(?=(?:[a-z\d-]+\.)+(?:com|org|net|edu|gov|int|info|io|ru|by|ua|de|cn|uk)/\w)",
    re.IGNORECASE,
)
# The first piece of a link. A line may break anywhere in the part that every link begins with.
_HEAD = re.compile(rf"(?:https?\s?[:：]\s?//\s?|10\.\s?\d{{4,9}}\s?/\s?)?{_PIECE}", re.IGNORECASE)
_NEXT = re.compile(rf"\s{{1,4}}({_PIECE})")
_NEW_THING = re.compile(r"https?:|www\.|doi\b|arxiv\b|url\b|is[bs]n\b|[(\[–—]|\d{1,3}[.)]$|[/.,;-]+$", re.IGNORECASE)
_NO_WORD = re.compile(r"[/_=%&?#~\d]|\w\.\w\w")
_SURELY_CUT = re.compile(r"(?:https?://)?[\w-]+\.|.*\b10\.\d+/\D*")  # a host's first name, or a DOI with no number
_REST_OF_PATH = re.compile(r"[^\W\d]\w*[/=]|(?:^|\.)(?:s?html?|pdf|php|aspx?)\b|^[\da-zA-Z]{20}")
_DOI = re.compile(r"(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/(?:https?://doi\.org/|doi:)?)?(10\.\d{4,9}/.+)", re.I)
_ARXIV = re.compile(
    r"(?:(?:https?://)?(?:\w+\.)?arxiv\.org/(?:abs|pdf)/|(?:.*doi\.org/)?10\.48550/arxiv\.|arxiv:)"
    r"(\d{4}\.\d{4,5}(?:v\d+)?|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?!\d)",
    re.IGNORECASE,
)
# What an entry has after a link, with no space between: a date, another identifier, a dash, or the rest of Markdown.
_NEXT_FIELD = re.compile(
    r"(?:[.,;\[(]+\d{4}-\d\d-\d\d\b(?![-_.]\w)|[(\[](?:дата|date|access|last)[^)\]]*$|[.,;](?:EDN|PMID|PMCID|ISBN|ISSN)\b(?![.-])"
    r"|\.[-—]$|\]\().*",
    re.IGNORECASE,
)
_LABEL_AND_LINKS = re.compile(r"[\W\d]{0,6}(?:[^\W\d]+(?: [^\W\d]+){0,2}[:：] ?)?(?:(?:https?://|www\.)\S++\s*+)+")
_BRACKETS = {")": "(", "]": "[", ">": "<"}
_DASHES = str.maketrans("‐‑–−∼˜：", "----~~:", "\u00ad\u200b")


class Link(NamedTuple):
    kind: Kind
    spellings: tuple[str, ...]
    """The likeliest first."""
    is_cut: bool = False
    """It ends as no DOI does, so its rest may stand elsewhere, such as on the next page."""


def find_links(text: str, entry: Span) -> list[Link]:
    """In order, and each once. The last may run on beyond the entry, since a PDF's paragraphs are only guessed."""
    links: list[Link] = []
    at = entry.start
    while (start := _START.search(text, at, entry.end)) and (head := _HEAD.match(text, start.end())):
        written, at = _spellings("arxiv:" * bool(start["arxiv"]) + "".join(head[0].split()), text, head.end())
        links += filter(None, [_link(written)])
    return list({(link.kind, link.spellings[0].lower()): link for link in links}.values())


def is_only_links(line: str) -> bool:
    """Whether the line has nothing but addresses, after a bullet or a label such as "Sources:"."""
    return ("://" in line or "www." in line) and bool(_LABEL_AND_LINKS.fullmatch(line))


def _spellings(head: str, text: str, at: int) -> tuple[list[str], int]:
    """What the link that begins with `head` may be, the likeliest first, and where that one ends."""
    likeliest, others = head, []
    for _ in range(MOST_BREAKS):
        if not (piece := _NEXT.match(text, at)) or _NEW_THING.match(piece[1]) or likeliest[-1] in ",;":
            break
        if _DOI.match(piece[1]) and not likeliest.endswith("/"):
            break
        if not _continues(likeliest, piece[1]):
            others += [likeliest + piece[1]] if _NO_WORD.search(piece[1]) or piece[1].islower() else []
            others += (
                [f"{likeliest}%20{piece[1]}"] if _REST_OF_PATH.search(piece[1]) else []
            )  # a space in a file's name
            break
        # A link that is surely cut short is not tried: it would lead to a site's home page, or to another site.
        if likeliest[-1] in "./" and not _SURELY_CUT.fullmatch(likeliest) and not _REST_OF_PATH.search(piece[1]):
            others.insert(0, likeliest)
        likeliest, at = likeliest + piece[1], piece.end()
    return [likeliest, *others], at


def _continues(before: str, piece: str) -> bool:
    """Whether the piece is more likely the link's next line than the entry's next word."""
    if before[-1] in "-_=?&%#~" or piece[0] in "/.-_=?&%#":
        return True
    is_year = re.fullmatch(r"(?:19|20)\d\d[a-z]?[.,;]?", piece)
    is_word = not _NO_WORD.search(piece)
    if before[-1] in "/.":
        return not is_year and (not is_word or (piece.isascii() and piece.islower()))
    return before[-1].isalnum() and bool(re.search(r"[/_=%]\w", piece))


def _link(written: list[str]) -> Link | None:
    spellings = list(dict.fromkeys(_trimmed(one.translate(_DASHES)) for one in written))
    if numbers := tuple(found[1] for one in spellings if (found := _ARXIV.match(one))):
        return Link("arxiv", numbers[-1:])
    if dois := tuple(dict.fromkeys(doi for one in spellings for doi in _dois(one))):
        return Link("doi", dois, is_cut=dois[0][-1] in "-_/()")
    addresses = (one if "://" in one else f"http://{one}" for one in spellings if not one.startswith(("10.", "arxiv:")))
    return Link("address", whole) if (whole := tuple(addresses)) else None


def _dois(spelling: str) -> Iterator[str]:
    """As it is written, and then without what often clings to a DOI that was copied from a publisher's page."""
    if found := _DOI.fullmatch(spelling):
        yield (doi := unquote(found[1]))
        yield re.sub(r"(?:[?#].*|/(?:full|abstract|pdf|meta|html)?|\.pdf)$", "", doi)


def _trimmed(written: str) -> str:
    """Without the sentence's punctuation, and without a bracket that it does not itself open."""
    written = _NEXT_FIELD.sub("", written)
    while written:
        last = written[-1]
        if not (last in ".,;:!?'’" or (last in _BRACKETS and written.count(last) > written.count(_BRACKETS[last]))):
            break
        written = written[:-1]
    return written
