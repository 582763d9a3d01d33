"""Find the text that the shares leave out, or that an examiner may leave out: boilerplate, common text, sections."""

from collections.abc import Iterator, Sequence

from detection.document import Document
from detection.judging.attribution import Attribution, ShareCounts
from detection.judging.claims import Switchable
from detection.judging.cohort import CommonText
from detection.judging.findings import Finding
from detection.judging.formulas import find_formulas
from detection.judging.judgement import ReportedSection
from detection.judging.programs import program_switches
from detection.judging.rules import Rules
from detection.matching.options import MatchOptions
from detection.structure.sections import Section
from detection.text.spans import Span, merged, overlapping
from detection.verdicts import SCATTERED, Region
from index.records import folded_name


def find_switches(
    document: Document, findings: Sequence[Finding], common: Sequence[CommonText], rules: Rules, options: MatchOptions
) -> list[Switchable]:
    """One switch for each kind of part that is left out, one for the class's common text, and one for each section."""
    outline = document.outline
    switches = [
        Switchable([Span(start, end) for start, end, its in outline.unjudged if its == reason], reason, True)
        for reason in dict.fromkeys(region.verdict for region in outline.unjudged)
    ]
    matched = merged(
        Span(*one[:2])
        for finding in findings
        if finding.standing != "own_address"
        for passage in finding.passages
        for one in passage.sentences
    )
    if headings := [Span(*heading[:2]) for heading in outline.bare_headings if overlapping(heading, matched)]:
        switches.append(Switchable(headings, "heading", True))
    if captions := [span for span in outline.captions if overlapping(span, matched)]:
        switches.append(Switchable(captions, "caption", True))
    if options.is_default and document.analysed.programs:
        switches += program_switches(document, findings, matched)
    if options.is_default and (
        formulas := find_formulas(document, findings, merged(span for one in switches for span in one.spans))
    ):
        switches.append(Switchable(formulas, "formula", True))
    if common:
        switches.append(Switchable([Span(*one[:2]) for one in common], "template", rules.common_is_template))
    for section in outline.sections:
        switches.append(Switchable(section.spans, "section", any(is_named(section, name) for name in rules.leave_out)))
    return switches


def is_named(section: Section, name: str) -> bool:
    """Whether the name is the section's kind, or whole words with which its title begins."""
    title, name = folded_name(section.title), folded_name(name)
    runs_on = title[len(name) : len(name) + 1].isalnum() and name[-1:] < "\u3400"
    return name == section.kind != "chapter" or (title.startswith(name) and not runs_on)


def left_out(attribution: Attribution, counts: ShareCounts) -> list[Region]:
    """The regions that the shares leave out, in order. A region may span a gap only if nothing in that gap counts."""
    regions: list[Region] = []
    continues = False
    for piece, reason in enumerate(counts.reasons):
        if reason:
            is_same = continues and regions[-1].verdict == reason and reason not in SCATTERED
            touches = bool(regions) and regions[-1][1:] == (attribution.cuts[piece], reason)
            start = regions.pop().start if is_same or touches else attribution.cuts[piece]
            regions.append(Region(start, attribution.cuts[piece + 1], reason))
            continues = True
        elif attribution.sizes[piece] or counts.holders[piece]:
            continues = False
    return regions


def reported_sections(document: Document, attribution: Attribution) -> Iterator[ReportedSection]:
    """Each section that has text to judge, with its own shares, even if it is left out of the whole."""
    first = len(attribution.switches) - len(document.outline.sections)
    switches = list(enumerate(attribution.switches[first:], first))
    counts = attribution.count(flipped={number for number, switch in switches if switch.left_out})
    for section, (number, switch) in zip(document.outline.sections, switches, strict=True):
        if (its := counts.within(switch.ranges)).judged:
            yield ReportedSection(*section, its.judged, its.shares, switch.left_out, number)
