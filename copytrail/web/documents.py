"""What can be downloaded of a checked work, with its review in it. The pages and the API give the same."""

import io
import threading
from dataclasses import replace

from django.http import FileResponse

from copytrail.web.models import Work
from copytrail.web.reviews import report_file, reviewed
from copytrail.web.tasks.checking import ANONYMOUS_PAGE, PAGE
from copytrail.web.uploads import RefusalError
from detection.errors import CopytrailError
from detection.report.anonymity import masked
from detection.report.certificate import certificate_pdf
from detection.report.reviewed_page import with_review
from detection.report.writing import slug

_typesetting = threading.Lock()


def require_report(work: Work) -> None:
    if not work.check_key:
        raise RefusalError("no_report", 409)


def reviewed_page(work: Work, *, anonymous: bool = False) -> str:
    require_report(work)
    figures = reviewed(work)
    if anonymous:  # an examiner's note may name the other student too
        names = figures.basis.others_names
        review = {
            kind: {number: {**one, "note": masked(one.get("note", ""), names)} for number, one in decisions.items()}
            for kind, decisions in figures.review.items()
        }
        figures = replace(figures, review=review)
    return with_review(report_file(work, ANONYMOUS_PAGE if anonymous else PAGE).read_text("utf-8"), figures)


def certificate(work: Work, *, anonymous: bool = False) -> FileResponse:
    page = reviewed_page(work, anonymous=anonymous)
    try:
        with _typesetting:
            pdf = certificate_pdf(page, work.name)
    except CopytrailError as error:
        raise RefusalError("no_certificate", 503, cause=str(error)) from error
    return download(pdf, f"{slug(work.name, work.author)}.certificate.pdf")


def download(content: bytes, name: str) -> FileResponse:
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)
