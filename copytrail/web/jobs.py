"""Each kind of job: the task that it gives a child process, and what its result or its failure changes."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from django.conf import settings
from django.utils import timezone

from copytrail.web import erasure, reviews, works
from copytrail.web.models import Job, LibraryUpload, Template
from copytrail.web.tasks import Task, checking, erasing, intake
from copytrail.web.tasks.intake import NewWork, StoredFile
from copytrail.web.uploads import RefusalError, require_room
from detection.messages import Message, every_wording, stored_message
from index.records import Provenance


class Kind(NamedTuple):
    """`finish` and `fail` run in the transaction that deletes the job."""

    task: Callable[[Job], Task]
    finish: Callable[[Job, Any], None]
    fail: Callable[[Job, str], None]


def _order(job: Job) -> checking.Order:
    work = job.work
    files = list(work.files.order_by("pk"))
    latest = [file for file in files if file.version == work.version]
    return checking.Order(
        files={
            file.url: StoredFile(
                file.name, file.path, "", stored_message(file.problem) if file.problem else "", file.handed_in
            )
            for file in latest
        },
        checked=[file.url for file in latest if file.is_checked],
        earlier=[file.url for file in files if file.version < work.version],
        provenance=work.provenance,
        engines=works.engines_of(work),
        language=work.assignment.language,
        folder=f"{work.reports}/{job.lease}",
    )


def _note_read(job: Job, urls: Sequence[str]) -> None:
    work = job.work
    for file in work.files.filter(version=work.version, is_checked=False):
        if file.url in urls:
            work.files.filter(pk=file.pk).update(is_checked=True)
            work.read_at = timezone.now()
            work.save()


def _become_check(job: Job, urls: Sequence[str]) -> None:
    """It keeps its number, and so its place."""
    _note_read(job, urls)
    fields = ("pk", "examiner", "assignment", "work", "searches_web", "due")
    Job.objects.create(kind="check", **{name: getattr(job, name) for name in fields})


def _store_check(job: Job, checked: checking.Checked) -> None:
    work = job.work
    _note_read(job, checked.urls)
    work.state, work.problems = checked.status, [*map(every_wording, checked.problems)]
    work.title, work.check_key, work.checked_at = checked.title.replace("\0", ""), job.lease, job.started
    reviews.carry_over(work, checked.basis)
    attempts = (path.name for path in (settings.SITE.files / work.reports).iterdir())
    if abandoned := [f"{work.reports}/{name}" for name in attempts if name != job.lease]:
        erasure.erase_later(job.examiner, abandoned)


def _fail_work(job: Job, problem: str) -> None:
    job.work.state, job.work.problems = "failed", [every_wording(problem)]
    job.work.save()


def _admit(job: Job, found: Sequence[NewWork]) -> None:
    try:
        require_room(job.examiner, len(found))
    except RefusalError as error:
        _refuse_upload(job, Message("too_many_works", count=len(found), **error.arguments))
        return
    unused = [path for one in found for path in works.admit(job.assignment, job.examiner, one)]
    erasure.erase_later(job.examiner, [job.arguments["upload"], *unused])


def _refuse_upload(job: Job, problem: str) -> None:
    """It shows as a work that failed, so that nothing is lost in silence."""
    works.create(job.assignment, job.examiner, Provenance(), [StoredFile(job.arguments["name"], problem=problem)])
    erasure.erase_later(job.examiner, [upload := job.arguments["upload"], f"{intake.originals_of(upload)}*"])


def _end_template(job: Job, url: str = "", problem: str = "") -> None:
    problems = [every_wording(problem)] if problem else []
    is_kept = Template.objects.filter(pk=job.arguments["template"]).update(url=url, problems=problems)
    erasure.erase_later(job.examiner, [job.arguments["upload"]], [url] if url and not is_kept else [])


def _end_library(job: Job, result: tuple[dict[str, int], list[str]]) -> None:
    outcomes, problems = result
    rows = LibraryUpload.objects.filter(pk=job.arguments["row"])
    rows.update(outcomes=outcomes, problems=[*map(every_wording, problems)])
    erasure.erase_later(job.examiner, [job.arguments["upload"]])


KINDS = {
    "read": Kind(lambda job: partial(checking.read, _order(job)), _become_check, _fail_work),
    "check": Kind(lambda job: partial(checking.check_work, _order(job)), _store_check, _fail_work),
    "unpack": Kind(lambda job: partial(intake.unpack, job.arguments["upload"]), _admit, _refuse_upload),
    "template": Kind(
        lambda job: partial(
            intake.store_template, job.arguments["path"], job.arguments["name"], job.assignment.collection
        ),
        _end_template,
        lambda job, problem: _end_template(job, problem=problem),
    ),
    "library": Kind(
        lambda job: partial(intake.fill_library, job.arguments["upload"], Provenance(**job.arguments["provenance"])),
        _end_library,
        lambda job, problem: _end_library(job, ({}, [problem])),
    ),
    "erase": Kind(
        lambda job: partial(erasing.erase, job.arguments["paths"], job.arguments["urls"]),
        lambda *_: erasure.clear_log(),
        lambda job, _: erasure.try_again(job),
    ),
}
