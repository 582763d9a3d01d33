"""Decide which of a work's shared pictures count. Pictures are listed separately, and change no share."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from detection.document import Document
from detection.judging.cohort import Cohort
from detection.judging.findings import Finding, Holder, source_id
from detection.judging.judgement import PictureCopy, PictureReason, ReportedPicture
from detection.judging.rules import Rules
from detection.people import work_key
from detection.pictures.fingerprints import Fingerprint
from detection.pictures.matching import MOST_HOLDERS
from detection.provenance import is_later
from detection.text.extracted import joined_places

MOST_PREVIEWS = 3
"""The report shows this many sources' copies of a picture, and only names the other sources."""
SAMPLE = 8
"""Once this many classmates are confirmed to have a picture, others with the same keys are assumed to have it too."""


def judge_pictures(
    document: Document, holders: Sequence[Sequence[Holder]], findings: Sequence[Finding], rules: Rules, cohort: Cohort
) -> tuple[list[ReportedPicture], list[Finding]]:
    """Return the shared pictures, and a new finding for each source that shares a picture but no text."""
    listed = {finding.source.url for finding in findings}
    reported: list[ReportedPicture] = []
    added: dict[str, Finding] = {}
    for number, (picture, found) in enumerate(zip(document.extracted.pictures, holders, strict=False)):
        its = [one for one in found if not _is_its_own_file(picture, one, document, rules)]
        standings = {one.source.url: rules.standing(one.source, document) for one in its}
        if set(standings.values()) <= {"own_address", "draft"}:
            continue
        ordinary = [one for one in its if standings[one.source.url] == "ordinary"]
        own = [one for one in its if standings[one.source.url] == "own"]
        earlier = (one.source.provenance.moment for one in its if standings[one.source.url] in ("own", "draft"))
        since = min(filter(None, (document.moment_at(picture.offset), *earlier)), default="")

        reason: PictureReason | None = None
        if "template" in standings.values():
            reason = "template"
        elif _is_on_title_page(picture, document):
            reason = "title_page"
        elif _is_common(number, ordinary, cohort):
            reason = "common"
        elif own and _was_own_first(own, ordinary, since, rules):
            reason = "own"
        elif not ordinary:
            reason = "excluded_source"

        shown = [] if reason else [*_one_for_each_work(ordinary, findings)][:MOST_HOLDERS]
        for source, _ in shown:
            if source.url not in listed | added.keys():
                added[source.url] = Finding(source, "ordinary", (), since=source.provenance.moment, work_since=since)
        copies = tuple(_copy(one, since, with_preview=at < MOST_PREVIEWS) for at, one in enumerate(shown))
        page = bisect_right(document.extracted.page_starts, picture.offset) or None
        reported.append(ReportedPicture(picture.preview, picture.offset, page, picture.file, copies, reason))
    return reported, [*added.values()]


def _is_its_own_file(picture: Fingerprint, holder: Holder, document: Document, rules: Rules) -> bool:
    """Whether the source is just this work's picture file, which was added to the library without an author."""
    source = holder.source
    is_alike = picture.is_loose and not source.analysed.text and PurePath(source.url).name == picture.file
    return is_alike and rules.people.share_an_author(source.provenance, document.provenance) is None


def _is_on_title_page(picture: Fingerprint, document: Document) -> bool:
    """A logo above the title page's first line is on that page too. A separate picture file is on no page."""
    if picture.is_loose:
        return False
    starts = [place.start for place in joined_places([file.extracted for file in document.checked_files])]
    return any(
        starts[bisect_right(starts, start) - 1] <= picture.offset <= end
        for start, end, reason in document.outline.unjudged
        if reason == "title_page"
    )


def _is_common(number: int, holders: Sequence[Holder], cohort: Cohort) -> bool:
    works = cohort.works_at(one.source.url for one in holders)
    if len(works) >= SAMPLE:
        works |= cohort.works_at(cohort.picture_holders.get(number, ()))
    return len(works) + 1 >= cohort.majority


def _was_own_first(own: Sequence[Holder], others: Sequence[Holder], since: str, rules: Rules) -> bool:
    """The rule is the same as for text, in `chronology._outranks`.

    All other sources must be known to be later. If the user named the work as own, none may be known to be earlier.
    """
    times = [one.source.provenance.moment for one in others]
    if vouched := [one.source.provenance.moment for one in own if rules.names_as_own(one.source.url)]:
        return not any(all(is_later(ours, theirs) for ours in vouched) for theirs in times)
    return all(is_later(theirs, since) for theirs in times)


def _one_for_each_work(holders: Sequence[Holder], findings: Sequence[Finding]) -> Iterator[Holder]:
    """One holder for each work, the earliest first. Of a work's files, it prefers one that the report lists."""
    listed, urls = {finding.source.url for finding in findings}, {one.source.url for one in holders}
    mirrors = {url for finding in findings if finding.source.url in urls for url in finding.mirrors}
    in_time = sorted(holders, key=lambda one: (one.source.provenance.moment or "~", one.source.tie_breaker))
    works: dict[str, Holder] = {}
    for one in in_time:
        key = work_key(one.source.provenance) or one.source.url
        if one.source.url not in mirrors and (key not in works or one.source.url in listed):
            works[key] = one
    return iter(works.values())


def _copy(holder: Holder, since: str, *, with_preview: bool) -> PictureCopy:
    source, picture = holder
    page = None if picture.is_loose else bisect_right(source.page_starts, picture.offset) or None
    copy = PictureCopy(source_id(source.url), page, is_later(source.provenance.moment, since))
    return replace(copy, preview=picture.preview) if with_preview else copy
