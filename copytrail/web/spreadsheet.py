"""A class as CSV in the examiner's language: the command's overview.csv after the review, and what the service adds."""

from collections.abc import Callable, Iterable

from copytrail.web import documents, roster
from copytrail.web.models import Assignment, Examiner, Work
from copytrail.web.templating import language, words
from detection.messages import stored_message
from detection.provenance import to_the_minute
from detection.report import overview
from detection.report.page_data import SourceNames
from detection.report.percent import percent
from detection.urls import has_web_scheme

COLUMNS = (
    *overview.COLUMNS,
    "borrowed_before_review",
    "reviewed_by",
    "matched_since_by",
    "course",
    "first_handed_in",
    "submission",
)


def as_csv(assignment: Assignment, examiner: Examiner, link: Callable[[Work], str]) -> str:
    works = list(assignment.works.select_related("job").order_by("folded", "created"))
    rows = (_cells(row, examiner, link) for row in roster.rows_of(works, examiner))
    wording = words()
    return overview.as_csv({name: wording[f"column_{name}"] for name in COLUMNS}, rows)


def _cells(row: roster.Row, examiner: Examiner, link: Callable[[Work], str]) -> dict[str, str]:
    work, assignment = row.work, row.work.assignment
    summary = overview.Work(work.name, work.progress, tuple(map(stored_message, work.problems)))
    cells = {"status": work.progress if language() == "en" else words()[f"state_{work.progress}"]}
    if work.state in ("complete", "incomplete"):
        _, judgement = documents.shown(work, examiner)
        summary = overview.Work.checked(work.name, link(work), judgement)
        names = SourceNames.of(judgement, language())
        cells |= {
            "main_source": next(
                (one.url if has_web_scheme(one.url) else names.title(one) for one in summary.sources), ""
            ),
            "borrowed_before_review": "" if work.borrowed_as_found is None else f"{work.borrowed_as_found:.4f}",
            "reviewed_by": "; ".join(judgement.reviewers),
        }
    return (
        overview.overview_row(summary, language())
        | cells
        | {
            "author": work.author,
            "collection": assignment.title,
            "course": assignment.course.title if assignment.course else "",
            "date": (work.handed_in_moment if work.submission else work.moment)[:10],
            "first_handed_in": to_the_minute(work.first_moment),
            "submission": words()["is_draft"] if work.is_draft else words()["late"] if work.is_late else "",
            "shares_text_with": _listed(row.peers),
            "matched_since_by": _listed(row.late),
        }
    )


def _listed(peers: Iterable[roster.Peer]) -> str:
    wording = words()
    names = ((one.work.label if one.work else wording["colleagues_work"], one.share) for one in peers)
    return "; ".join(f"{name} ({percent(share, wording['decimal_mark'])})" for name, share in names)
