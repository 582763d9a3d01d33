"""Joins lines into paragraphs, across columns and pages, and around the notes and captions that interrupt them."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from detection.readers.pdf.lines import LINE_END_HYPHEN, Line
from detection.readers.pdf.pages import Page

SENTENCE_END = re.compile(r"[.!?…:;。！？．：；][\"'»”’)\]）」』]*$")
LIST_ITEM = re.compile(r"[•●■▪◦\uf0b7]|[\[［]\d+[\]］]|\d{1,3}(\.\d{1,2})*[.)．] |[a-zа-я]\) ")
LEADERS = re.compile(r"(?:[.…·] ?){4} *\d+$")
CAPTION = re.compile(r"(?:fig|table|рис|табл|мал|图|表)\w{0,5}\.? ?\d", re.IGNORECASE)
FIRST_WORD = re.compile(r".[^\s\u3400-\u9fff]{0,30}")
SAME_SIZE = 0.06
WIDE_LEADING = 1.3
"""Lines this many times farther apart than is usual at their size belong to different paragraphs."""
LONGEST_WORD = 10
"""In font sizes: a line with more room than this at its end was not wrapped."""
NEIGHBOURS = 4
"""The lines on each side from which a column's edges are judged."""
MOST_INTERRUPTIONS = 80
"""Blocks, such as a table's rows and a chart's labels, that may stand in the middle of a sentence."""
FARTHEST_RESUMPTION = 2
"""Pages: a whole page of figures may stand in the middle of a sentence."""


@dataclass
class Paragraph:
    lines: list[Line]
    is_aside: bool = False
    """A footnote, or unseen text: it never continues the body."""
    indented: bool = False
    inset: float = 0.0
    """How far all its lines are set in from its column's edge."""
    room: float = 0.0
    """What its last line leaves free at its end."""


def body_size(pages: list[Page]) -> float:
    characters: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        characters[round(line.size, 1)] += len(line.text)
    return max(characters, key=characters.__getitem__, default=12.0)


def paragraphs(pages: list[Page], body_size: float) -> list[Paragraph]:
    leadings = _usual_leadings(pages)
    return _resumed([block for page in pages for block in _blocks(page, leadings)], body_size)


def _usual_leadings(pages: list[Page]) -> dict[int, float]:
    """By font size, the commonest distance to the next line from a line that ends in mid-sentence."""
    steps = Counter(
        (round(line.size), round(below.baseline - line.baseline))
        for page in pages
        for line, below in pairwise(page.lines)
        if 0.8 * line.size < below.baseline - line.baseline < 3 * line.size and not SENTENCE_END.search(line.text[-6:])
    )
    return {size: step for (size, step), _ in reversed(steps.most_common())}


def _blocks(page: Page, leadings: dict[int, float]) -> list[Paragraph]:
    """The pieces of paragraphs that stand unbroken in one column."""
    blocks: list[Paragraph] = []
    unseen: list[Paragraph] = []
    lines = [line for line in page.lines if line.text]
    if len(lines) < len(page.lines):
        unseen.append(Paragraph([line for line in page.lines if not line.text], is_aside=True))
    # A title or an abstract that spans two columns says nothing of their edges.
    widths = sorted(line.width for line in lines if len(line.text) > 20)
    widest = 1.5 * widths[len(widths) * 2 // 3] if widths else 0
    for index, line in enumerate(lines):
        near = lines[max(0, index - NEIGHBOURS) : index + NEIGHBOURS + 1]
        column = [
            line,
            *(other for other in near if other.left < line.right and line.left < other.right and other.width < widest),
        ]
        is_note = page.is_in_notes(line)
        last = blocks[-1] if blocks else None
        if last and last.is_aside == is_note and _runs_on(last, line, leadings):
            last.lines.append(line)
        else:
            indent = line.left - min(other.left for other in column)
            blocks.append(Paragraph([line], is_note, indented=indent > 0.8 * line.size))
        blocks[-1].room = _room(line, column)
    prose = [block for block in blocks if len(block.lines) > 1 and not block.is_aside]
    for block in prose:
        block.inset = _inset(block, prose)
    return blocks + unseen


def _inset(block: Paragraph, prose: list[Paragraph]) -> float:
    """Measured against the other paragraphs of its column. A list's item, whose first line hangs out, has none."""
    first, second = block.lines[:2]
    if LIST_ITEM.match(first.text) or first.left < second.left - 1:
        return 0.0
    edges = (
        other.lines[1].left for other in prose if second.left < other.lines[0].right < first.right + first.width / 2
    )
    return min(line.left for line in block.lines) - min(edges, default=second.left)


def _room(line: Line, column: list[Line]) -> float:
    """What a line leaves free at its end. Three lines that end together mark the edge, whatever overhangs it."""
    if line.width > 12 * line.size and sum(abs(other.right - line.right) < 0.2 * line.size for other in column) > 3:
        return 0.0
    return max(other.right for other in column) - line.right


def _runs_on(block: Paragraph, line: Line, leadings: dict[int, float]) -> bool:
    above = block.lines[-1]
    step = line.baseline - above.baseline
    usual = leadings.get(round(above.size), 1.5 * above.size)
    if not 0 < step < WIDE_LEADING * usual or LEADERS.search(above.text[-20:]):
        return False
    finished = SENTENCE_END.search(above.text[-6:])
    if not finished and _resumes_sentence(above, line):
        return _same_size(above, line, 3 * SAME_SIZE)
    if not _same_size(above, line) or (finished and LIST_ITEM.match(line.text)):
        return False
    # An indent begins a paragraph, unless it hangs from the first line of a list's item.
    if line.left - above.left > 0.8 * line.size and len(block.lines) > 1 + (not finished):
        return False
    return _was_wrapped(block, line) and above.width > 8 * above.size


def _was_wrapped(block: Paragraph, line: Line) -> bool:
    """Whether the line's first word had no room at the end of the block."""
    word = FIRST_WORD.match(line.text)
    return block.room < 1.3 * line.width * (len(word[0] if word else "") + 1) / len(line.text) + line.size


def _resumes_sentence(above: Line, line: Line) -> bool:
    return above.text.endswith((LINE_END_HYPHEN, ",", "，")) or (
        line.text[0].islower() and not LIST_ITEM.match(line.text)
    )


def _same_size(one: Line, other: Line, tolerance: float = SAME_SIZE) -> bool:
    return abs(one.size - other.size) <= tolerance * max(one.size, other.size)


def _resumed(blocks: list[Paragraph], body_size: float) -> list[Paragraph]:
    """Gives each block that stops in mid-sentence the block where the sentence goes on.

    What stood between the two goes before the paragraph if it is on the paragraph's first page, and after it
    otherwise, so that both keep their page numbers.
    """
    ordered: list[Paragraph] = []
    taken: set[int] = set()
    for index, block in enumerate(blocks):
        if index in taken:
            continue
        last = index
        while (following := _resumption(blocks, last, taken, body_size)) is not None:
            if blocks[last].lines[-1].page == block.lines[0].page < blocks[following].lines[0].page:
                between = [at for at in range(index + 1, following) if at not in taken]
                between = [at for at in between if blocks[at].lines[0].page == block.lines[0].page]
                ordered += [blocks[at] for at in between]
                taken.update(between)
            block.lines += blocks[following].lines
            taken.add(following)
            last = following
        ordered.append(block)
    return ordered


def _resumption(blocks: list[Paragraph], index: int, taken: set[int], body_size: float) -> int | None:
    block = blocks[index]
    above = block.lines[-1]
    is_full = above.width > 12 * above.size and block.room < LONGEST_WORD * above.size
    if not is_full or SENTENCE_END.search(above.text[-6:]) or LEADERS.search(above.text[-20:]):
        return None
    # Small print with body text after it is a table or a caption. Notes and bibliographies run to the column's end.
    is_inset = above.size < (1 - SAME_SIZE) * body_size and not block.is_aside
    is_display = above.size > (1 + SAME_SIZE) * body_size
    by_layout = None
    first_rival = True
    for at in range(index + 1, min(index + MOST_INTERRUPTIONS, len(blocks))):
        other = blocks[at]
        line = other.lines[0]
        if line.page > above.page + FARTHEST_RESUMPTION:
            break
        # A heading has no full stop, yet does not go on in the next heading.
        is_body = abs(line.size - body_size) <= SAME_SIZE * body_size and bool(line.text) and not other.is_aside
        if not _same_size(above, line) and ((is_inset and line.size > above.size) or (is_display and is_body)):
            break
        if at in taken or not line.text or not _same_size(above, line) or (other.is_aside and not block.is_aside):
            continue
        if CAPTION.match(line.text) and not line.text[0].islower():
            continue
        if line.text[0].islower() and not LIST_ITEM.match(line.text):
            return at
        # A capital or a Chinese character says nothing. Then only the first block of a new column will do.
        turned = line.page > above.page or line.baseline < above.baseline
        if first_rival and turned and not other.indented and not other.is_aside and _was_wrapped(block, line):
            by_layout = at
        first_rival = False
        if len(other.lines) > 2 or (by_layout is not None and SENTENCE_END.search(other.lines[-1].text[-6:])):
            break
    return by_layout
