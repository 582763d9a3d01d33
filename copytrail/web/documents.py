"""A checked work as one viewer may see it, and what can be downloaded of it. The pages and the API give the same."""

import io
import threading
from dataclasses import replace
from datetime import datetime

from django.http import FileResponse

from copytrail.web import reports
from copytrail.web.models import Examiner, Report, Work, unnumbered
from copytrail.web.uploads import RefusalError
from detection.errors import CopytrailError
from detection.judging.judgement import Judgement
from detection.messages import LANGUAGES, Message, catalogue, stored_message
from detection.report.certificate import certificate_pdf
from detection.report.html import certificate_section
from detection.report.viewers import for_blind_marking, for_examiner, for_outsider
from detection.report.writing import slug
from detection.urls import work_at
from index.records import Provenance

_typesetting = threading.Lock()


def shown(work: Work, examiner: Examiner | None, *, as_indexed: bool = False) -> tuple[str, Judgement]:
    """The report's key, and its judgement for an examiner, or else for whoever has a read-only link.

    With `as_indexed`, courses and assignments keep the numbered names that the index knows them by.
    """
    try:
        key, judgement = reports.load(work)
    except Report.DoesNotExist:
        raise RefusalError("no_report", 409) from None
    if work.checked_version not in (None, work.version):
        outdated = Message("outdated_report", number=work.checked_version)
        judgement = replace(judgement, problems=(outdated, *judgement.problems))
    unread = work.assignment.count_unread() if examiner else 0
    doubts = [_notice("unread_works", count=unread)] if unread else []
    if work.versions.filter(is_confirmed=False).exclude(earlier=None).exclude(change="new").exists():
        doubts.append(_notice("unconfirmed_version"))
    judgement = replace(judgement, remarks=(*doubts, *judgement.remarks))
    judgement = judgement if as_indexed else _with_plain_titles(judgement)
    named = {work_at(url) for source in judgement.sources for url in (source.url, *source.mirrors)} - {""}
    if blind := set(
        Work.objects.filter(pk__in={work.pk, *named}, assignment__is_blind=True).values_list("pk", flat=True)
    ):
        names = Examiner.objects.filter(person__authorships__work__in=blind).values_list("name", flat=True)
        judgement = for_blind_marking(judgement, lambda url: work_at(url) in blind, list(names))
    if examiner is None:
        return key, for_outsider(judgement)
    closed = named - set(Work.seen_by(examiner).filter(pk__in=named).values_list("pk", flat=True))
    return key, for_examiner(judgement, lambda url: work_at(url) in closed)


def require_confirmed(work: Work, since: datetime) -> None:
    """For a reader who is no examiner. Files that only a name links to the work may be another student's."""
    if work.versions.filter(is_confirmed=False, upload__created__gt=since).exclude(earlier=None).exists():
        raise RefusalError("link_paused", 409)


def certificate(work: Work, judgement: Judgement, language: str) -> FileResponse:
    try:
        with _typesetting:
            pdf = certificate_pdf(certificate_section(judgement, language), work.name)
    except CopytrailError as error:
        raise RefusalError("no_certificate", 503, cause=str(error)) from error
    return download(pdf, f"{slug(work.name, work.author)}.certificate.pdf")


def download(content: bytes, name: str) -> FileResponse:
    response = FileResponse(io.BytesIO(content), as_attachment=True, filename=name)
    if response["Content-Type"].startswith("text/"):
        response["Content-Type"] += "; charset=utf-8"
    return response


def _notice(key: str, **values: object) -> Message:
    return stored_message({one: catalogue("service", one)[key].format(**values) for one in LANGUAGES})


def _with_plain_titles(judgement: Judgement) -> Judgement:
    def plain(known: Provenance) -> Provenance:
        return replace(known, collection=unnumbered(known.collection), course=unnumbered(known.course))

    return replace(
        judgement,
        document=replace(judgement.document, provenance=plain(judgement.document.provenance)),
        sources=tuple(replace(one, provenance=plain(one.provenance)) for one in judgement.sources),
    )
