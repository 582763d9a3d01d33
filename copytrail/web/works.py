"""What happens to a work: it is admitted, gets a new version or another author, and is queued or cancelled."""

from collections.abc import Iterable, Sequence
from functools import cache

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from copytrail.web.erasure import erase_later
from copytrail.web.models import Assignment, Examiner, Job, Work
from copytrail.web.queue import enqueue
from copytrail.web.tasks.intake import NewWork, StoredFile
from detection.messages import every_wording
from detection.provenance import LONGEST_NAME, same_author
from index.records import Provenance, folded_name


@cache
def offered_engines() -> list[str]:
    """Those that the operator's settings allow."""
    from crawler.engines.choice import choose_engines

    return [engine.name for engine in choose_engines(settings.SITE.configuration)]


def preset_engines() -> list[str]:
    """Those of a new assignment. No text leaves the machine by default, unless the operator has named the engines."""
    return offered_engines() if settings.SITE.configuration.engines else []


def still_offered(chosen: Iterable[str]) -> list[str]:
    return [name for name in chosen if name in offered_engines()]


def engines_of(work: Work) -> list[str]:
    return still_offered(work.assignment.engines if work.engines is None else work.engines)


@transaction.atomic
def new_assignment(owner: Examiner, title: str, engines: Sequence[str], language: str = "") -> Assignment:
    assignment = Assignment.objects.create(owner=owner, title=title, engines=[*engines], language=language)
    assignment.collection = f"{title} (№{assignment.pk})" if title else ""
    assignment.save()
    return assignment


def admit(assignment: Assignment, examiner: Examiner, found: NewWork) -> list[str]:
    """Add a work of an upload, or a version to its author's. Returns the paths of files that were there already."""
    provenance = found.provenance
    namesakes = assignment.works.filter(folded__startswith=folded_name(provenance.author)) if provenance.author else ()
    work = next((one for one in namesakes if same_author(one.provenance, provenance)), None)
    if work is None:
        create(assignment, examiner, provenance, found.files)
    elif {file.sha256 for file in found.files} - set(work.files.values_list("sha256", flat=True)):
        add_version(work, examiner, found.files, provenance.date)
    else:  # the class was downloaded again, for those who were late
        return [file.path for file in found.files if file.path]
    return []


@transaction.atomic
def create(
    assignment: Assignment,
    examiner: Examiner,
    provenance: Provenance,
    files: Sequence[StoredFile],
    engines: Sequence[str] | None = None,
) -> Work:
    author = provenance.author[:LONGEST_NAME]
    work = Work(assignment=assignment, author=author, author_id=provenance.author_id, engines=engines)
    work.save()
    _take_files(work, files, provenance.date)
    check_again(work, examiner)
    return work


@transaction.atomic
def add_version(work: Work, examiner: Examiner, files: Sequence[StoredFile], date: str = "") -> None:
    work = _locked(work)
    work.version += 1
    _take_files(work, files, date)
    check_again(work, examiner)


@transaction.atomic
def correct_author(work: Work, examiner: Examiner, author: str) -> None:
    """The works that share text with it are checked again too, since the name decides what that counts as."""
    work = _locked(work)
    work.author, work.author_id = author, ""
    work.save()
    check_again(work, examiner)
    for other in work.assignment.works.filter(overlaps__other=work).distinct():
        check_again(other, examiner)


@transaction.atomic
def check_again(work: Work, examiner: Examiner) -> None:
    """Its old report goes, since it no longer holds. Its decisions stay."""
    work = _reset(work, examiner, "queued")
    enqueue("read", examiner, assignment=work.assignment, work=work, searches_web=bool(engines_of(work)))


@transaction.atomic
def cancel(work: Work, examiner: Examiner) -> None:
    if _locked(work).state == "queued":
        _reset(work, examiner, "cancelled")


def _reset(work: Work, examiner: Examiner, state: str) -> Work:
    work = _locked(work)
    Job.objects.filter(work=work).delete()
    if work.check_key:
        erase_later(examiner, [f"{work.reports}/{work.check_key}"])
    work.state, work.problems, work.check_key, work.shares, work.borrowed_as_found = state, [], "", None, None
    work.flags = 0
    work.save()
    work.overlaps.all().delete()
    return work


def _locked(work: Work) -> Work:
    """The work as it is now. Its job is locked first, as a worker that stores a result locks it."""
    Job.objects.select_for_update().filter(work=work).first()
    return Work.objects.select_for_update().get(pk=work.pk)


def _take_files(work: Work, files: Iterable[StoredFile], date: str) -> None:
    for file in files:
        fields = file._asdict() | {"problem": every_wording(file.problem) if file.problem else None}
        work.files.create(version=work.version, **fields)
    names = work.files.filter(version=work.version).order_by("pk").values_list("name", flat=True)
    work.name, work.date = ", ".join(names), date or timezone.now().date().isoformat()
    work.save()
