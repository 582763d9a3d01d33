"""A work's judgement and its review in the database, and the figures in the class's table that follow from them."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, replace

import msgspec
from django.conf import settings
from django.db import transaction

from copytrail.web import persons
from copytrail.web.models import Excerpt, LapsedDecision, Overlap, Person, Question, Report, Work
from detection.errors import EXPECTED_ERRORS
from detection.judging import storing
from detection.judging.decisions import Decision, carried_over, decisions_in
from detection.judging.findings import source_id
from detection.judging.judgement import Judgement, ReportedSource, Review, no_review
from detection.messages import every_wording
from detection.people import PERSON
from detection.urls import work_at
from index.batching import batched

MOST_OVERLAPS = 20
"""Of one work, the largest. A text that the whole class shares would make their number a square."""
IDS_AT_ONCE = 900


def stored(work: Work) -> Judgement:
    """With its review. Raises `Report.DoesNotExist`."""
    return load(work)[1]


def load(work: Work) -> tuple[str, Judgement]:
    """The report's key, and its judgement with its review."""
    while True:
        report = Report.objects.get(work=work)
        excerpts = {source: bytes(content) for source, content in report.excerpts.values_list("source", "content")}
        if Report.objects.filter(work=work, key=report.key).exists():  # or its successor came in between
            judgement = storing.loads(storing.StoredJudgement(bytes(report.judgement), excerpts))
            return report.key, replace(
                judgement, review=msgspec.convert(no_review() | report.review, Review, str_keys=True)
            )


def store(work: Work, judgement: Judgement) -> None:
    """Put a new report in the old one's place, with the decisions that were made on the same text."""
    judgement, lapsed = carried_over(_take_decisions(work), judgement)
    _keep_lapsed(work, lapsed)
    body, excerpts = storing.dumps(judgement)
    report = Report.objects.create(work=work, key=_key(judgement), judgement=body, review=judgement.review)
    rows = Excerpt.objects.bulk_create(Excerpt(report=report, source=id_, content=one) for id_, one in excerpts.items())
    Question.objects.bulk_create(_questions(judgement, {row.source: row for row in rows}))
    work.checked_version, work.title = work.version, judgement.document.title.replace("\0", "")
    work.borrowed_as_found = judgement.as_found.shares.borrowed if judgement.as_found.judged else None
    take_state(work, judgement)
    store_figures(work, judgement)
    urls = [url for source in judgement.sources if not source.snippet_only for url in (source.url, *source.mirrors)]
    transaction.on_commit(lambda: _erase_if_gone(urls))


def discard(work: Work) -> None:
    """Delete the report of a version that is undone. Its decisions wait for the next."""
    _keep_lapsed(work, _take_decisions(work))
    work.overlaps.all().delete()
    work.checked_version, work.shares, work.borrowed_as_found, work.flags, work.title = None, None, None, 0, ""
    work.pictures = work.possibly_related = 0


def take_state(work: Work, judgement: Judgement) -> None:
    work.state, work.problems = judgement.status, [*map(every_wording, judgement.problems)]


def store_figures(work: Work, judgement: Judgement) -> None:
    work.shares = asdict(judgement.shares) if judgement.counts.judged else None
    work.flags = sum(judgement.upheld_flags.values())
    work.pictures = len(judgement.upheld_pictures)
    work.possibly_related = len(judgement.possibly_related)
    work.save()
    sources: dict[str, ReportedSource] = {}
    for source in sorted(judgement.sources, key=lambda one: (-judgement.overlaps[one.id], -one.overlap)):
        for key in filter(None, map(work_at, (source.url, *source.mirrors))):
            sources.setdefault(key, source)
    others = Work.objects.filter(pk__in=[key for key in sources if key != work.key][:MOST_OVERLAPS])
    work.overlaps.all().delete()
    Overlap.objects.bulk_create(
        Overlap(
            work=work,
            other_id=key,
            share=judgement.overlaps[sources[key].id],
            work_since=sources[key].work_since,
            other_since=sources[key].provenance.moment,
        )
        for key in others.values_list("pk", flat=True)
    )


def erase_sources(urls: Iterable[str]) -> None:
    """Erase the names, the text and the pictures of these documents from every report."""
    for ids in batched(map(source_id, urls), IDS_AT_ONCE):
        Excerpt.objects.filter(source__in=ids).delete()


def _key(judgement: Judgement) -> str:
    """It is the same while each number means the same text, so a page that is open can still save its decisions."""
    passages = [(one.source, one.match.sentences) for one in judgement.passages]
    cuts, switches = judgement.attribution.cuts, judgement.attribution.switches
    numbered = judgement.document.text, [one.id for one in judgement.sources], passages, cuts, switches, judgement.flags
    pictures = [one.id for one in judgement.pictures]
    return hashlib.sha256(ascii((*numbered, *pictures)).encode()).hexdigest()[:32]


def _erase_if_gone(urls: list[str]) -> None:
    """A source may have been deleted while the check ran, when there was no report yet to erase it from."""
    with suppress(*EXPECTED_ERRORS), settings.SITE.configuration.open_corpus() as corpus:
        erase_sources(url for url, metadata in zip(urls, corpus.look_up(urls), strict=True) if not metadata)


def _take_decisions(work: Work) -> list[Decision]:
    """All of a work's decisions. The report and the rows that held them are deleted."""
    decisions = [msgspec.convert(row.decision, Decision) for row in work.lapsed.order_by("pk")]
    review = Report.objects.filter(work=work).values_list("review", flat=True).first()
    if review and any(review.values()):
        decisions += decisions_in(stored(work))
    work.lapsed.all().delete()
    Report.objects.filter(work=work).delete()
    return decisions


def _keep_lapsed(work: Work, decisions: Iterable[Decision]) -> None:
    LapsedDecision.objects.bulk_create(
        LapsedDecision(work=work, decision=msgspec.to_builtins(one)) for one in decisions
    )


def _questions(judgement: Judgement, excerpts: dict[str, Excerpt]) -> Iterable[Question]:
    for source in (one for one in judgement.sources if one.doubt == "possibly_same_person"):
        for ours, theirs in persons.answered().pairs(judgement.document.provenance, source.provenance, "unconfirmed"):
            if person := Person.objects.filter(pk=ours.key.removeprefix(PERSON)).first():
                about = {"other": theirs.key, "name": theirs.name, "url": source.url, "share": source.overlap}
                yield Question(excerpt=excerpts[source.id], person=person, **about)
