"""The problems and notices that a report gives before its shares. A problem makes the check incomplete."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from detection.corpus.candidates import TOP
from detection.document import Document
from detection.judging.attribution import ShareCounts
from detection.judging.coverage import Coverage
from detection.judging.findings import Finding
from detection.judging.judgement import ReportedPassage
from detection.judging.switches import is_named
from detection.languages import LANGUAGES, OTHER
from detection.messages import Message
from detection.text.characters import shortened, weighted_length
from detection.text.spans import Span, without
from detection.verdicts import Region

NOTHING_JUDGED, NOTHING_SEARCHED = Message("nothing_judged"), Message("nothing_searched")
LEAST_SNIPPET_LETTERS = 40
"""More than fit in one query. An engine's snippet repeats the query, even from a page that has it by chance."""
MOST_NAMED_PAGES = 10
MUCH_QUOTED = 0.2
"""From this share of quotation, the report warns. An honest close reading of a text can stay below it."""
MUCH_CROWDED = 0.05
"""If this share of a work is in more sources than are listed, the summary says so. Each such passage always does."""
FEWEST_JUDGED_LETTERS = 120
"""About 25 words. That is enough for a note that the work will come tomorrow, but not for a real answer."""
FEWEST_JUDGED_WORDS = 10
LONGEST_WORD = 45
"""In letters. The longest words in dictionaries have about so many."""
MOST_UNSUPPORTED = 0.05
"""This share of a text may be in an unsupported language, or lack spaces, and the check is still complete."""


def unsupported_language(document: Document) -> tuple[list[str], list[str]]:
    """The problems and the notices about text that was matched by exact wording only."""
    others = (Span(start, end) for start, end, language in document.analysed.language_spans if language == OTHER.code)
    spans = [prose for span in others for prose in without(span, document.outline.listings)]  # code is in no language
    letters = sum(document.counted(*span) for span in spans)
    if not letters:
        return [], []
    share = letters / document.counted(0, len(document.extracted.text))
    longest = max(spans, key=lambda span: document.counted(*span))
    example = shortened(document.extracted.text[longest[0] : longest[1]], 50)
    names = {code: ", ".join(sorted(one.names[code] for one in LANGUAGES.values())) for code in OTHER.names}
    caveat = Message("unsupported_language", share=max(share, 0.01), example=example, languages=names)
    return ([caveat], []) if share > MOST_UNSUPPORTED else ([], [caveat])


def too_little(document: Document, counts: ShareCounts) -> Iterator[str]:
    """A few words in which nothing was found must not read as an original work."""
    text = document.extracted.text
    is_stock = "formula" in counts.reasons  # as most of a short exercise's answer may be
    has_few_letters = counts.judged * weighted_length(text) < FEWEST_JUDGED_LETTERS * len(text)
    has_few_words = len(document.analysed.starts) < FEWEST_JUDGED_WORDS
    if counts.judged and (has_few_letters or has_few_words) and not (counts.held or is_stock):
        yield Message("too_little")


def unspaced_text(document: Document, counts: ShareCounts) -> Iterator[str]:
    """Matching goes by words, so a copy whose words have run together matches nothing."""
    analysed = document.analysed
    is_long = analysed.ends - analysed.starts > LONGEST_WORD
    words = map(Span, analysed.starts[is_long].tolist(), analysed.ends[is_long].tolist())
    in_prose = (span for word in words for span in without(word, document.outline.listings))
    runs = [span for span in in_prose if analysed.text[span.start : span.end].isalpha() and document.counted(*span)]
    if (share := counts.share(sum(document.counted(*run) for run in runs))) > MOST_UNSUPPORTED:
        example = shortened(analysed.text[runs[0].start : runs[0].end], 50)
        yield Message("unspaced_text", share=min(share, 1), example=example)


def recognised_text(document: Document) -> Iterator[str]:
    """OCR misreads a letter here and there, so a match in its text may be closer than it is shown."""
    if letters := sum(document.counted(*span) for span in document.extracted.recognised):
        yield Message("recognised_text", share=max(letters / document.counted(0, len(document.extracted.text)), 0.01))


def much_quoted(counts: ShareCounts) -> Iterator[str]:
    """Quotation marks take text out of the borrowed share, so a work could be all copied and show none."""
    if (share := counts.shares.quoted) >= MUCH_QUOTED:
        uncited = counts.share_of(lambda claim: claim.verdict == "quoted" and not claim.cited)
        yield Message("much_quoted", share=share, uncited=uncited)


def holders_cut_short(passages: Sequence[ReportedPassage]) -> Iterator[str]:
    if sum(passage.share for passage in passages if passage.more_holders) >= MUCH_CROWDED:
        yield Message("holders_cut_short", most=TOP)


def unknown_sections(document: Document, names: Sequence[str]) -> Iterator[str]:
    for name in names:
        if not any(is_named(section, name) for section in document.outline.sections):
            yield Message("no_such_section", name=name)


def lost_sources(
    document: Document,
    snippets: Mapping[str, Sequence[Span]],
    findings: Sequence[Finding],
    exclusions: Sequence[Region],
    coverage: Coverage,
) -> Iterator[str]:
    """Report a problem for each page that could not be fetched, if its snippets share wording with the judged text."""
    stored = {one.source.url: one.passages for one in findings if not one.source.snippet_only}
    causes = {page.url: page.cause for page in coverage.pages.failed}
    letters = {}
    for url, spans in snippets.items():
        held = np.zeros(len(document.extracted.text), bool)
        for start, end in spans:
            held[start:end] = True
        compared = [(passage.start, passage.end) for passage in stored.get(url, ())]  # in an older copy of the page
        for start, end in (*(region[:2] for region in exclusions), *compared):
            held[start:end] = False
        wording = (document.extracted.text[at] for at in np.flatnonzero(held).tolist())
        letters[url] = weighted_length("".join(filter(str.isalnum, wording)))
    lost = sorted((url for url in letters if letters[url] >= LEAST_SNIPPET_LETTERS), key=lambda url: -letters[url])
    for url in lost[:MOST_NAMED_PAGES]:
        yield Message("lost_source", url=url, cause=causes.get(url, Message("search_ended")))
    if len(lost) > MOST_NAMED_PAGES:
        yield Message("more_lost_sources", count=len(lost) - MOST_NAMED_PAGES)
