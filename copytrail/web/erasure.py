"""Deleting for good. The rows go in one transaction with a job that erases their files and their text in the index."""

import logging
import time
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from copytrail.web.limits import LEASE
from copytrail.web.models import Assignment, Examiner, File, Job, Work
from copytrail.web.queue import enqueue
from copytrail.web.tasks.erasing import erase
from copytrail.web.tasks.intake import originals_of
from crawler.history.runs import DAY
from detection.errors import EXPECTED_ERRORS

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=10)


def delete_works(examiner: Examiner, works: Sequence[Work]) -> None:
    with transaction.atomic():
        jobs = list(Job.objects.select_for_update().filter(work__in=works))
        files = list(File.objects.filter(work__in=works))
        paths = [*(work.reports for work in works), *(file.path for file in files if file.path)]
        Work.objects.filter(pk__in=[work.pk for work in works]).delete()
        erase_later(examiner, paths, [file.url for file in files], is_in_use=any(job.lease for job in jobs))


def delete_assignment(examiner: Examiner, assignment: Assignment) -> None:
    with transaction.atomic():
        uploads = [job.arguments["upload"] for job in assignment.jobs.filter(work=None)]
        uploads += [f"{originals_of(upload)}*" for upload in uploads]
        templates = [template.url for template in assignment.templates.exclude(url="")]
        delete_works(examiner, list(assignment.works.all()))
        assignment.delete()
        erase_later(examiner, uploads, templates, is_in_use=bool(uploads))


def erase_later(examiner: Examiner, paths: Sequence[str], urls: Sequence[str] = (), *, is_in_use: bool = False) -> None:
    """Erase these once the transaction is committed, and have a worker do so if that fails or the process dies.

    What `is_in_use` is erased twice, since the job that was cancelled may write a little more before it is ended.
    """
    if not (paths or urls):
        return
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
            clear_log()

    transaction.on_commit(erase_now)


def try_again(job: Job) -> None:
    enqueue("erase", job.examiner, arguments=job.arguments, due=timezone.now() + RETRY_AFTER)


def clear_log() -> None:
    """SQLite's write-ahead log holds earlier copies of the deleted rows."""
    if connection.vendor == "sqlite":
        transaction.on_commit(lambda: connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)"))


def sweep() -> None:
    """Erase the uploads that a crash left before they were accepted."""
    site = settings.SITE
    accepted = {job.arguments.get("upload") for job in Job.objects.filter(work=None)}
    old = (path for path in site.files.glob("uploads/*") if path.stat().st_mtime < time.time() - DAY)
    site.discard({f"uploads/{path.name}" for path in old} - accepted)
