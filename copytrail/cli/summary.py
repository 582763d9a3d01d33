"""A report in a few lines for the terminal."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from detection.judging.coverage import STATES, Coverage
from detection.judging.judgement import Judgement, ReportedSource
from detection.pictures.fingerprints import MOST_PICTURES
from detection.report.page_data import picture_tally
from detection.report.percent import percent
from detection.report.wording import wording

SOURCES_SHOWN = 10
ATTACHMENTS_SHOWN = 5


def summarise(report: Judgement, page: Path | None = None) -> list[str]:
    """The summary's lines: the problems first, then the shares and the main sources. `page` is the HTML report."""
    lines = [*_verdict(report), *_cautions(report), *_sources(report), *_comparisons(report)]
    lines += _coverage(report.coverage) if report.coverage else ()
    return [*lines, wording("en")[report.translation_search], *([f"Report: {page}"] if page else ())]


def _verdict(report: Judgement) -> Iterator[str]:
    shares = report.shares
    name = report.document.name + (f" ({author})" if (author := report.document.provenance.author) else "")
    if report.problems:
        yield f"{name}: INCOMPLETE. More may be borrowed than was found."
        yield from (f"  ! {problem}" for problem in report.problems)
    else:
        yield f"{name}: complete"
    yield from (f"  Note: {notice}" for notice in report.notices)
    if report.nothing_judged:
        return
    at_least, rest = ("at least ", "unverified") if report.problems else ("", "original")
    yield (
        f"  borrowed {at_least}{percent(shares.borrowed)}, quoted {percent(shares.quoted)}, "
        f"own {percent(shares.own)}, {rest} {percent(shares.original)}{_scope(report.coverage)}; "
        f"total rate {percent(report.total_rate)}"
    )
    if main := report.main_text:
        yield f"  main text, without appendices and code: borrowed {at_least}{percent(main.borrowed)}"
    if cited := report.cited_share("borrowed", cited=True):
        yield f"  {percent(cited)} of the text is borrowed with a reference, but is not set off as a quotation."
    if common := report.common_share:
        works, size = max((one.works, one.of) for one in report.common)
        yield f"  {percent(common)} of the text is borrowed but common to the class (in {works} of {size} works)."


def _scope(coverage: Coverage | None) -> str:
    if coverage is None:
        return ""
    if coverage.probed is None:
        return " (the web was not searched)"
    return f" ({percent(coverage.probed)} of the text was searched for on the web, or was already matched)"


def _cautions(report: Judgement) -> Iterator[str]:
    words = wording("en")
    if report.min_words:
        yield f"  {words['min_words'].format(count=report.min_words)}."
    if report.pictures:
        tally = picture_tally(report, "en")
        yield f"  {words['shared_pictures']}: {tally}. Only prose or code in them counts in the shares."
    if report.document.has_more_pictures:
        yield f"  {words['more_pictures'].format(count=MOST_PICTURES)}"
    if flags := report.upheld_flags:
        yield "  Flags: " + ", ".join(f"{words.get(kind, kind).lower()} ({count})" for kind, count in flags.items())
    if reasons := dict.fromkeys(region.verdict for region in report.exclusions):
        yield "  Left out: " + ", ".join(words[reason].lower() for reason in reasons)
    if attachments := report.document.attachments:
        names = ", ".join(one.name for one in attachments[:ATTACHMENTS_SHOWN]) + ", …" * (
            len(attachments) > ATTACHMENTS_SHOWN
        )
        yield f"  {words['attachments'].format(count=sum(one.files for one in attachments))} ({names})"
    if weaker := report.borrowed_by_meaning:
        yield f"  {percent(weaker)} of the text matched by meaning alone, which is weaker evidence."
    if related := len(report.possibly_related):
        yield f"  {words['related_count'].format(count=related)}. Read them beside their sources in the report."
    if translated := report.borrowed_through(lambda passage: passage.kind == "translated"):
        yield f"  {percent(translated)} of the text matched in translation."


def _sources(report: Judgement) -> Iterator[str]:
    yield "Sources:" if report.sources else "No matching source was found."
    shown = [one for one in report.sources if one.id not in report.idle_sources][:SOURCES_SHOWN]
    for source in shown:
        remarks = ", ".join(_remarks(report, source))
        yield f"  {percent(source.share):>6}  {source.url}" + (f"  ({remarks})" if remarks else "")
    if rest := report.sources[len(shown) :]:
        yield f"  and {len(rest)} more" if any(one.share for one in rest) else f"  {len(rest)} with no share"


def _remarks(report: Judgement, source: ReportedSource) -> Iterator[str]:
    yield from (wording("en")[reason].lower() for reason in report.reasons_against(source))
    yield from filter(None, (source.provenance.author, source.provenance.date))
    if source.doubt == "possibly_same_person":
        yield "possibly the same person"
    if source.authors_in_common:
        yield f"author in common: {'; '.join(source.authors_in_common)}"
    if source.is_later:
        yield "later than the work"
    if percent(source.overlap) != percent(source.share):
        yield f"matches {percent(source.overlap)}"
    if pictures := report.pictures_by_source[source.id]:
        yield f"{pictures} picture{'s' if pictures > 1 else ''}"
    if source.hints:
        yield "file properties in common, which proves nothing"
    if source.snippet_only:
        yield "search snippet only"
    if source.mirrors:
        yield f"{len(source.mirrors)} mirror{'s' if len(source.mirrors) > 1 else ''}"


def _comparisons(report: Judgement) -> Iterator[str]:
    if report.comparisons:
        yield "Matching blocks:"
    for comparison in report.comparisons:
        yield f"  one-sided {comparison.one_sided:.3f}, two-sided {comparison.two_sided:.3f}  {comparison.url}"


def _coverage(coverage: Coverage) -> Iterator[str]:
    queries, pages = coverage.queries, coverage.pages
    if coverage.engines:
        probed = "" if coverage.probed is None else f", {percent(coverage.probed)} of the text covered"
        yield (
            f"Searched: {queries.answered} of {queries.planned} queries answered, "
            f"{pages.fetched} of {pages.found} pages fetched{probed}"
        )
    else:
        size = "" if coverage.indexed is None else f" (documents: {coverage.indexed})"
        where = (
            f"the class (other works: {coverage.classmates}) and the index"
            if coverage.classmates
            else "the index" + " alone" * (not coverage.fetched_links)
        )
        rest = " and what the work cites, not the rest of" if coverage.fetched_links else ", not"
        yield f"Searched: {where}{size}{rest} the web"
    if coverage.references is not None:
        yield from _references(coverage)
    yield from (f"  {note}" for note in coverage.notes)


def _references(coverage: Coverage) -> Iterator[str]:
    words, states = wording("en"), Counter(reference.state for reference in coverage.references or ())
    counts = ", ".join(f"{states[state]} {words[f'link_{state}'].lower()}" for state in STATES if states[state])
    yield f"  Entries that the work cites: {counts or 'none were found'}"
    for link in coverage.links:
        if link.doi == "missing":
            yield f"  The DOI {link.link} is not registered."
        elif link.doi == "other_title":
            yield f'  The DOI {link.link} is registered for another title: "{link.title}"'
