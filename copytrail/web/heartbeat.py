"""A worker's row in the database, by which the dashboard and the examiners' pages know that it runs."""

import os
import socket
import threading
from datetime import timedelta

from django.utils import timezone

from copytrail.web.limits import LEASE
from copytrail.web.models import Worker, new_key
from copytrail.web.queue_state import SILENT_WORKER_KEPT
from copytrail.web.works import offered_engines
from detection.settings import NO_ENGINE

BEAT_EVERY = LEASE / 5


class Heartbeat:
    def __init__(self, size: int) -> None:
        now, engines = timezone.now(), ",".join(offered_engines()) or NO_ENGINE
        self._row = Worker(
            key=new_key(), host=socket.gethostname(), pid=os.getpid(), started=now, size=size, engines=engines
        )
        self._guard, self._has_ended = threading.Lock(), False

    def beat(self, jobs: int) -> None:
        """It may be called often: it writes only when the row is due, or the number of jobs has changed."""
        row, now = self._row, timezone.now()
        with self._guard:
            if not self._has_ended and (jobs != row.jobs or abs(now - row.seen) >= BEAT_EVERY):
                row.jobs, row.seen = jobs, now
                row.save()

    def end(self) -> None:
        with self._guard:
            self._has_ended = True
            Worker.objects.filter(pk=self._row.pk).delete()


def forget_silent_workers() -> None:
    Worker.objects.filter(seen__lt=timezone.now() - timedelta(seconds=SILENT_WORKER_KEPT)).delete()
