"""Each kind of job: the task that it gives a child process, and what its result or its failure changes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from copytrail.web import admitting, erasure, persons, reports, versions, works
from copytrail.web.models import File, Job, LibraryUpload, Template, Upload, Work
from copytrail.web.tasks import Task, checking, erasing, intake
from copytrail.web.tasks.intake import BY_PATH, NewWork, StoredFile
from copytrail.web.uploads import RefusalError, require_room
from detection.judging.judgement import Judgement
from detection.messages import Message, every_wording
from index.records import Provenance


class Kind(NamedTuple):
    """`finish` and `fail` run in the transaction that deletes the job."""

    task: Callable[[Job], Task]
    finish: Callable[[Job, Any], None]
    fail: Callable[[Job, str], None]


def _order(job: Job) -> checking.Order:
    work, files = job.work, job.work.current_files
    return checking.Order(
        files={file.url: versions.as_stored(file) for file in files},
        provenances=_provenances(work, files),
        unreadable=job.arguments.get("unreadable", {}),
        engines=works.engines_of(work),
        people=persons.answered(),
        min_words=work.assignment.min_words if work.min_words is None else work.min_words,
        lease=job.lease,
    )


def _provenances(work: Work, files: Sequence[File]) -> dict[str, Provenance]:
    known = work.provenance
    return {file.url: replace(known, date=file.moment[:10], time=file.moment[11:]) for file in files}


def _labels(job: Job) -> Task:
    chosen = job.assignment.works.filter(**{"pk": job.arguments["work"]} if job.arguments else {})
    each = (_provenances(work, list(work.files.all())) for work in chosen)
    return partial(checking.label, {url: provenance for some in each for url, provenance in some.items()})


def _become_check(job: Job, read: checking.Read) -> None:
    """It keeps its number, and so its place."""
    work = works.locked(job.work)
    if new := [file.pk for file in work.current_files if file.url in read.indexed and not file.is_indexed]:
        work.files.filter(pk__in=new).update(is_indexed=True)
        work.read_at = timezone.now()
    if new or work.reading_problems != read.problems:
        work.reading_problems = read.problems
        work.save()
    fields = {name: getattr(job, name) for name in ("pk", "examiner", "assignment", "work", "searches_web", "due")}
    Job.objects.create(kind="check", arguments={"unreadable": read.unreadable}, **fields)


def _store_check(job: Job, judgement: Judgement) -> None:
    work = works.locked(job.work)
    work.checked_at = job.started
    reports.store(work, judgement)


def _fail_work(job: Job, problem: str) -> None:
    Work.objects.filter(pk=job.work_id).update(state="failed", problems=[every_wording(problem)])


def _admit(job: Job, found: Sequence[NewWork]) -> None:
    try:
        require_room(job.examiner, len(found))
    except RefusalError as error:
        found = [_refused(job, Message("too_many_works", count=len(found), **error.arguments))]
    admitting.admit(Upload.objects.create(assignment=job.assignment, by=job.examiner, created=job.due), found)
    _end_upload(job)


def _refused(job: Job, problem: str) -> NewWork:
    """An upload that cannot be taken shows as a work that failed, so that nothing is lost in silence."""
    name = job.arguments["name"]
    return NewWork(Provenance(), [StoredFile(name, problem=problem)], BY_PATH + name)


def _end_upload(job: Job) -> None:
    transaction.on_commit(partial(erasure.discard_upload, job.arguments["upload"]))


def _end_template(job: Job, url: str = "", problem: str = "") -> None:
    problems = [every_wording(problem)] if problem else []
    if not Template.objects.filter(pk=job.arguments["template"]).update(url=url, problems=problems) and url:
        erasure.erase_later(job.examiner, [], [url])
    _end_upload(job)


def _end_library(job: Job, result: tuple[dict[str, int], list[str]]) -> None:
    outcomes, problems = result
    rows = LibraryUpload.objects.filter(pk=job.arguments["row"])
    rows.update(outcomes=outcomes, problems=[*map(every_wording, problems)])
    _end_upload(job)


KINDS = {
    "read": Kind(lambda job: partial(checking.read, _order(job)), _become_check, _fail_work),
    "check": Kind(lambda job: partial(checking.check_work, _order(job)), _store_check, _fail_work),
    "unpack": Kind(
        lambda job: partial(intake.unpack, job.arguments["upload"]),
        _admit,
        lambda job, problem: _admit(job, [_refused(job, problem)]),
    ),
    "label": Kind(_labels, lambda *_: None, erasure.try_again),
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
        lambda job, _: erasure.finish_erasing(job.arguments["urls"]),
        erasure.try_again,
    ),
}
