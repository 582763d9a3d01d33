"""Decide which of the oddities in a file are signs of evasion.

Reading and analysis undo anything that could be a trick, and note where it was. Honest files are full of such things: a
letter from the wrong keyboard, a white ornament, a font with a bad encoding. A flag accuses a person, so a kind of
oddity is flagged only if it would have lowered the borrowed share had it not been undone.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from detection.document import Document
from detection.judging.attribution import Attribution, ShareCounts
from detection.judging.findings import Finding
from detection.structure.vocabulary import BIBLIOGRAPHY, CONTENTS, squeezed
from detection.text.spans import CONCEALING, HIDDEN_SLIDE, Flag, Span, merged, overlapping

FEWEST_WORDS = 3
"""At least this many different words must be altered or split. Fewer are slips, and would not break a match."""
LEAST_SHARE = 0.03
"""Altered words that are scattered must make up this share of the borrowed letters."""
CLUSTER_CHARACTERS = 150
"""Altered words stand together, and need not reach that share, if FEWEST_WORDS of them lie within this distance."""
MOST_EXAMINED = 500
MOSTLY_BORROWED = 1 / 3
"""This share of the affected text must be borrowed. A bad font garbles all pages alike, but a trick picks copies."""
LEAST_PADDING, LEAST_FALL = 25, 0.01
"""Unseen text is padding if it has 25 letters in a row, unlike a plot's label. It must lower the share by a point."""
MUCH_PADDING = 0.25
"""Unseen text that amounts to this share of the visible text is padding, however short its pieces are."""
MUCH_FILLER = 0.1
"""Unseen letters inside borrowed sentences are a trick if they amount to this share of the borrowed letters."""
MARK_REACH, HEADING_REACH = 5, 300
"""How near to borrowed text, in characters, an unseen quotation mark and an unseen heading must be to excuse it."""

_QUOTATION_MARK = re.compile('[«»“”„"＂‚‘‹›「」『』]')


@dataclass(frozen=True, eq=False)
class _Case:
    document: Document
    findings: Sequence[Finding]
    borrowed: Sequence[Span]
    judged: int

    @cached_property
    def letters(self) -> int:
        return sum(self.document.counted(*span) for span in self.borrowed)

    def text(self, flag: Flag) -> str:
        return self.document.extracted.text[flag.start : flag.end]

    def is_near(self, flag: Flag, reach: int = 0) -> bool:
        return bool(overlapping((flag.start - reach, flag.end + reach), self.borrowed))


def signs_of_evasion(
    document: Document, findings: Sequence[Finding], attribution: Attribution, counts: ShareCounts
) -> tuple[Flag, ...]:
    """The flags to report, in order. If a kind of oddity changed the verdict, all of its places are flagged."""
    by_kind: defaultdict[str, list[Flag]] = defaultdict(list)
    false_references = (Flag("false_references", *span) for span in document.dressed_prose)
    noted = {*document.extracted.flags, *document.analysed.flags, *false_references}
    for flag in (ordered := sorted(noted, key=lambda one: (one.start, one.end, one.kind))):
        by_kind[flag.kind].append(flag)
    pieces = zip(attribution.cuts, attribution.cuts[1:], counts.holders, strict=False)
    borrowed = (Span(start, end) for start, end, holder in pieces if holder and holder.verdict == "borrowed")
    case = _Case(document, findings, merged(borrowed, document.extracted.text), counts.judged)
    tricks = {
        kind for kind, flags in by_kind.items() if case.letters and any(rule(case, flags) for rule in _rules(kind))
    }
    return tuple(flag for flag in ordered if flag.kind in tricks)


def _rules(kind: str) -> Iterable[Callable[[_Case, Sequence[Flag]], bool]]:
    if kind == HIDDEN_SLIDE:
        return ()
    if kind in CONCEALING:
        return _breaks_up_copies, _dilutes_the_share, _excuses_copies
    return (_disguises_words,) if kind in ("lookalike_letters", "invisible_characters") else (_covers_copies,)


def _disguises_words(case: _Case, flags: Sequence[Flag]) -> bool:
    """Whether altered letters hid copied words. A word that the source spells in the same odd way does not count."""

    def is_copied_so(flag: Flag) -> bool:
        sources = (
            finding.source.analysed.text[match.source_start : match.source_end + 1]
            for finding in case.findings
            if finding.standing == "ordinary"
            for match in overlapping((flag.start, flag.end), finding.sentences)
        )
        blank_after = flag.kind == "invisible_characters"  # one may stand in place of the space
        return any(case.document.extracted.text[flag.start : flag.end + blank_after] in text for text in sources)

    changed = list(islice((flag for flag in flags if case.is_near(flag) and not is_copied_so(flag)), MOST_EXAMINED))
    return len({*map(case.text, changed)}) >= FEWEST_WORDS and (
        len(changed) == MOST_EXAMINED or _is_dense(case, changed)
    )


def _breaks_up_copies(case: _Case, flags: Sequence[Flag]) -> bool:
    lettered = [flag for flag in flags if case.is_near(flag, 1) and any(map(str.isalnum, case.text(flag)))]
    letters = sum(flag.end - flag.start for flag in lettered)
    return (len(lettered) >= FEWEST_WORDS and _is_dense(case, lettered)) or letters >= max(
        LEAST_PADDING, MUCH_FILLER * case.letters
    )


def _dilutes_the_share(case: _Case, flags: Sequence[Flag]) -> bool:
    lengths = [sum(map(str.isalnum, case.text(flag))) for flag in flags]
    is_much = sum(lengths) >= MUCH_PADDING * case.judged
    padding = sum(length for length in lengths if length >= LEAST_PADDING or is_much)
    return case.letters / case.judged - case.letters / (case.judged + padding) >= LEAST_FALL


def _excuses_copies(case: _Case, flags: Sequence[Flag]) -> bool:
    """Whether a copy has invisible quotation marks around it, or an invisible heading of a list above it."""
    marks = (flag for flag in flags if _QUOTATION_MARK.search(case.text(flag)))
    names = ((flag, squeezed(case.text(flag)[:HEADING_REACH])) for flag in flags)
    headings = (flag for flag, name in names if BIBLIOGRAPHY.fullmatch(name) or CONTENTS.fullmatch(name))
    return any(case.is_near(one, MARK_REACH) for one in marks) or any(
        case.is_near(one, HEADING_REACH) for one in headings
    )


def _covers_copies(case: _Case, flags: Sequence[Flag]) -> bool:
    spans = merged(Span(flag.start, flag.end) for flag in flags)
    covered = sum(
        min(end, span.end) - max(start, span.start) for span in spans for start, end in overlapping(span, case.borrowed)
    )
    return covered >= MOSTLY_BORROWED * sum(end - start for start, end in spans)


def _is_dense(case: _Case, flags: Sequence[Flag]) -> bool:
    spreads = (last.start - first.end for first, last in zip(flags, flags[FEWEST_WORDS - 1 :], strict=False))
    is_spread = sum(flag.end - flag.start for flag in flags) >= LEAST_SHARE * case.letters
    return is_spread or any(spread <= CLUSTER_CHARACTERS for spread in spreads)
