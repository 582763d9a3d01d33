"""Deleting for good. The rows go in one transaction with a job that erases their files and their text in the index."""

import logging
from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from copytrail.web import audit, persons, reports
from copytrail.web.limits import LEASE
from copytrail.web.models import (
    Assignment,
    Authorship,
    Course,
    ErasedSubmission,
    Examiner,
    File,
    Job,
    ReceivedFile,
    Work,
)
from copytrail.web.queue import enqueue
from copytrail.web.tasks.erasing import erase
from copytrail.web.tasks.intake import originals_of
from detection import scratch
from detection.errors import EXPECTED_ERRORS

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=10)


@transaction.atomic
def delete_works(examiner: Examiner, works: Sequence[Work], *, keep_originals: bool = False) -> None:
    list(Job.objects.select_for_update().filter(work__in=works))  # first, as a worker that stores a result locks it
    people = list(Authorship.objects.filter(work__in=works).values_list("person", flat=True))
    delete_files(examiner, File.objects.filter(work__in=works), keep_originals=keep_originals)
    erase_later(examiner, list(ReceivedFile.objects.filter(receipt__work__in=works).values_list("path", flat=True)))
    audit.record_erased(works)
    ErasedSubmission.objects.bulk_create(
        ErasedSubmission(assignment=work.assignment, submission=work.submission)
        for work in works
        if work.submission and work.assignment.door == Assignment.PLUGIN
    )
    Work.objects.filter(pk__in=[work.pk for work in works]).delete()
    persons.forget_unnamed(people)


def delete_files(examiner: Examiner, files: QuerySet, *, keep_originals: bool = False) -> None:
    rows = list(files)
    paths = [] if keep_originals else [file.path for file in rows if file.path]
    is_in_use = Job.objects.filter(assignment__works__files__in=files, kind__in=("read", "check", "label"))
    erase_later(examiner, paths, [file.url for file in rows], is_in_use=is_in_use.exclude(lease="").exists())
    files.delete()


@transaction.atomic
def delete_assignment(examiner: Examiner, assignment: Assignment) -> None:
    uploads = [job.arguments["upload"] for job in assignment.jobs.all() if "upload" in job.arguments]
    uploads += [f"{originals_of(upload)}*" for upload in uploads]
    templates = [template.url for template in assignment.templates.exclude(url="")]
    delete_works(examiner, list(assignment.works.all()))
    assignment.delete()
    # A platform's course may get another assignment, and a period that was set for it must hold then too.
    Course.objects.filter(pk=assignment.course_id, assignments=None, platform=None).delete()
    erase_later(examiner, uploads, templates, is_in_use=bool(uploads))


def erase_later(examiner: Examiner, paths: Sequence[str], urls: Sequence[str] = (), *, is_in_use: bool = False) -> None:
    """Erase these once the transaction is committed, and have a worker do so if that fails or the process dies.

    What `is_in_use` is erased twice, since the job that was cancelled may write a little more before it is ended.
    """
    if not (paths or urls):
        return
    reports.erase_sources(urls)
    job = enqueue("erase", examiner, arguments={"paths": [*paths], "urls": [*urls]}, due=timezone.now() + LEASE)

    def erase_now() -> None:
        try:
            erase(paths, urls, settings.SITE)
        except EXPECTED_ERRORS as error:
            logger.error("Not erased yet: %s", error)
            return
        if not is_in_use:
            Job.objects.filter(pk=job.pk).delete()
        if urls:
            finish_erasing(urls)
            sweep()

    transaction.on_commit(erase_now)


def try_again(job: Job, _: str) -> None:
    enqueue(
        job.kind, job.examiner, assignment=job.assignment, arguments=job.arguments, due=timezone.now() + RETRY_AFTER
    )


def finish_erasing(urls: Iterable[str]) -> None:
    """For documents that have just left the index. A check that ended meanwhile may have quoted them."""
    reports.erase_sources(urls)
    if connection.vendor == "sqlite":  # its write-ahead log holds earlier copies of the deleted rows
        transaction.on_commit(lambda: connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)"))


def discard_upload(upload: str) -> None:
    """Delete an upload's folder, after those of its files that no work has taken."""
    site, prefix = settings.SITE, originals_of(upload)
    rows = (model.objects.filter(path__startswith=prefix) for model in (File, ReceivedFile))
    taken = {path for some in rows for path in some.values_list("path", flat=True)}
    site.discard({f"originals/{path.name}" for path in site.files.glob(f"{prefix}*")} - taken)
    site.discard([upload])


def sweep() -> None:
    """Erase what a process left behind when it was killed."""
    site = settings.SITE
    scratch.sweep()
    scratch.sweep(site.configuration.home)
    # In this order: an upload's job is stored before its folder is let go.
    abandoned = {f"uploads/{path.name}" for path in site.files.glob("uploads/*") if scratch.is_abandoned(path)}
    waiting = Job.objects.filter(work=None).values_list("arguments", flat=True) if abandoned else ()
    for upload in abandoned - {arguments.get("upload") for arguments in waiting}:
        discard_upload(upload)
