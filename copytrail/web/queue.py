"""Whose job is next. Examiners take turns, so that one's class does not hold up another's essay."""

import threading
from collections import Counter
from datetime import timedelta

from django.db import transaction
from django.db.models import Case, Count, Exists, F, Q, QuerySet, When
from django.utils import timezone

from copytrail.web.limits import LEASE
from copytrail.web.models import Examiner, Job, Worker, new_key

CLASS_WAIT = timedelta(minutes=2)
"""The longest that a class's checks wait for one file that is being read. What it shares then shows as late."""
SLOW = timedelta(seconds=10)
"""Once all of a worker's jobs have run this long, it takes one more for an examiner who has none running."""

wake_up = threading.Event()
"""Set when a job may be ready, for a worker in this process. Workers in other processes find it when they next poll."""


def enqueue(kind: str, examiner: Examiner, **fields: object) -> Job:
    job = Job.objects.create(kind=kind, examiner=examiner, **fields)
    transaction.on_commit(wake_up.set)
    return job


def claim(*, only_for_idle: bool = False) -> Job | None:
    """Lease the next job."""
    while job := _next(only_for_idle):
        now = timezone.now()
        with transaction.atomic():
            # Locks the examiner, so that two machines do not start two searches for one.
            Examiner.objects.filter(pk=job.examiner_id).update(served_at=now)
            if ready().filter(pk=job.pk).update(lease=(lease := new_key()), started=now, renewed=now, stage=""):
                return Job.objects.filter(pk=job.pk, lease=lease).first()
    return None


def ready() -> QuerySet:
    """The jobs that may start. An examiner has one search of the web at a time, since the engines set its pace."""
    now = timezone.now()
    arriving = Job.objects.filter(
        Q(lease="") | Q(started__gt=now - CLASS_WAIT), kind__in=("unpack", "template", "read")
    )
    searching = Job.objects.filter(kind="check", searches_web=True).exclude(lease="")
    due = Job.objects.filter(lease="", due__lte=now)
    # The index must know whose each file is before anything is judged by that, and must be told in order.
    labelling = Job.objects.filter(kind="label", due__lte=now)
    return (
        due.exclude(Exists(labelling), kind__in=("read", "check"))
        .exclude(Exists(labelling.exclude(lease="")), kind="label")
        .exclude(kind="check", assignment__in=arriving.values("assignment"))
        .exclude(kind="check", searches_web=True, examiner__in=searching.values("examiner"))
    )


def release_abandoned() -> None:
    Job.objects.exclude(lease="").filter(renewed__lt=timezone.now() - LEASE).update(lease="", deaths=F("deaths") + 1)


def places(examiners: set[int]) -> dict[str, int]:
    """About where each waiting work of these examiners stands, from 1, by its key."""
    waiting = Job.objects.filter(lease="").exclude(work=None)
    lengths = dict(waiting.values_list("examiner").annotate(Count("pk")))
    own: Counter[int] = Counter()
    found = {}
    for work, examiner in waiting.filter(examiner__in=examiners).order_by("pk").values_list("work", "examiner"):
        own[examiner] += 1
        others = (min(own[examiner], length) for other, length in lengths.items() if other != examiner)
        found[work] = own[examiner] + sum(others)
    return found


def is_unattended() -> bool:
    """Whether no worker is running, on any machine."""
    return not Worker.objects.filter(seen__gt=timezone.now() - LEASE).exists()


def _next(only_for_idle: bool) -> Job | None:
    running = Counter(Job.objects.exclude(lease="").values_list("examiner", flat=True))
    jobs = ready().exclude(examiner__in=list(running) if only_for_idle else [])
    served = dict(jobs.values_list("examiner", "examiner__served_at").distinct())
    if not served:
        return None
    examiner = min(served, key=lambda one: (running[one], served[one]))
    return jobs.filter(examiner=examiner).order_by(Case(When(kind="library", then=1), default=0), "pk").first()
