"""The main text of a web page, without its menus and advertisements."""

import math
import re
import warnings
from collections import Counter
from dataclasses import replace

from lxml import etree
from lxml.html import HtmlElement

from detection.readers import html
from detection.readers.html import Block
from detection.readers.web import jparser_text
from detection.readers.web.block_pages import refuse_if_not_content
from detection.readers.web.metadata import PageMetadata
from detection.text.characters import weighted_length
from detection.text.extracted import ExtractedText

with warnings.catch_warnings():
    # Its downloader, which is never used here, looks for an optional library.
    warnings.filterwarnings("ignore", "SOCKS support")
    import trafilatura

NOT_LETTERS = re.compile(r"[\W_]+")
PROBE = 16
"""Letters that identify a place in the extracted text."""
PROSE = 80
"""The least weight of a paragraph that is taken in beside the extractor's choice. Captions and bylines are shorter."""
ESSAY = 300
"""The least weight of one that is taken from before the article, as an abstract or a lead. After it come comments."""
CELLS = frozenset({"td", "th", "dt", "dd"})
TEASER_ENDS = ("...", "…", "…]", "...]")
NOSCRIPT_ARTICLE = 500
"""Forums serve their whole text in <noscript>; a notice there is shorter than this."""


def read(markup: str) -> ExtractedText:
    root = html.parse(markup)
    for element in root.iter("noscript"):
        if len(element.text_content()) > NOSCRIPT_ARTICLE and element.find(".//p") is not None:
            element.tag = "div"
    title, metadata = html.title(root), PageMetadata(root)
    blocks = list(html.blocks(root))
    refuse_if_not_content(root, title, blocks)
    extractor, text = "trafilatura", trafilatura.extract(root)
    if not text:
        etree.strip_elements(root, "script", "style", with_tail=False)
        extractor, text = "jparser", jparser_text.extract(etree.tostring(root, encoding="unicode", method="html"))
    extracted = html.written(_main_blocks(blocks, text), title)
    if len(_letters(extracted.text)) < 0.5 * len(_letters(text)):  # It came from the page's metadata, not its body.
        extracted = ExtractedText("\n\n".join(filter(None, map(str.strip, text.split("\n")))), title)
    return replace(extracted, extractor=extractor, author=metadata.author, date=metadata.date)


def _main_blocks(blocks: list[Block], extracted: str) -> list[Block]:
    """The page's own paragraphs that the extractor chose, and the prose that it left out from among them.

    A missed paragraph is a missed source, so anything marked up like the chosen prose is taken too: the rest of an
    article after an advertisement, or the later posts of a thread.
    """
    letters = _letters(extracted)
    places = Counter(letters[at : at + PROBE] for at in range(len(letters)))
    cells = {_letters(cell) for cell in re.split(r"[\n|]", extracted)}
    chosen = [_is_chosen(_letters(block.text), places, cells) for block in blocks]
    anchors = [at for at, block in enumerate(blocks) if chosen[at] and _is_prose(block, PROSE)]
    kinds = {_kind(blocks[at].element) for at in anchors}
    first, last = (anchors[0], anchors[-1]) if anchors else (0, 0)
    main: list[Block] = []
    copies: Counter[str] = Counter()
    for at, block in enumerate(blocks):
        among = first <= at <= last
        if chosen[at]:
            wanted = among or not block.is_links
        elif block.in_chrome or block.text.endswith(TEASER_ENDS):
            wanted = False
        elif _kind(block.element) in kinds:
            wanted = among or _is_prose(block, PROSE)
        elif among and block.element.tag in CELLS:
            wanted = not block.is_links
        else:
            wanted = _is_prose(block, PROSE if among else ESSAY if at < first else math.inf)
        # Pages carry second copies of their text, for print or for telephones.
        if wanted and copies[block.text] and _is_prose(block, PROSE):
            wanted = copies[block.text] < places[_letters(block.text)[:PROBE]]
        if wanted:
            main.append(block)
            copies[block.text] += 1
    return main


def _is_prose(block: Block, least: float) -> bool:
    return not block.is_links and weighted_length(block.text) >= least


def _is_chosen(letters: str, places: Counter[str], cells: set[str]) -> bool:
    if len(letters) < PROBE:
        return bool(letters) and letters in cells
    probes = [letters[at : at + PROBE] for at in range(0, len(letters) - PROBE + 1, PROBE // 2)]
    return 2 * sum(probe in places for probe in probes) >= len(probes)


def _kind(element: HtmlElement) -> tuple[tuple[str, str], ...]:
    lineage = [element, *element.iterancestors()][:3]
    return tuple((ancestor.tag, ancestor.get("class", "")) for ancestor in lineage)


def _letters(text: str) -> str:
    return NOT_LETTERS.sub("", text)
