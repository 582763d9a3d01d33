"""What waits for a worker, and the workers."""

from django.db import models
from django.utils import timezone

from copytrail.web.models.accounts import Examiner
from copytrail.web.models.courses import Assignment
from copytrail.web.models.works import Work


class LibraryUpload(models.Model):
    name = models.TextField()
    outcomes = models.JSONField(null=True)
    """How many documents were new, unchanged and so on. None until it is done."""
    problems = models.JSONField(default=list)
    created = models.DateTimeField(default=timezone.now)


class Job(models.Model):
    """Work for a worker. The row exists until the result is stored, and deleting it cancels the job."""

    kind = models.CharField(max_length=10)
    """One of `jobs.KINDS`. A work's job is `read`, and then becomes a `check`."""
    examiner = models.ForeignKey(Examiner, models.PROTECT, related_name="jobs")
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="jobs")
    work = models.OneToOneField(Work, models.CASCADE, null=True)
    arguments = models.JSONField(default=dict)
    searches_web = models.BooleanField(default=False)
    due = models.DateTimeField(default=timezone.now)
    lease = models.CharField(max_length=32)
    """Empty while it waits. Only the holder may store a result, so a job that ran twice still has one."""
    started = models.DateTimeField(null=True)
    renewed = models.DateTimeField(null=True)
    deaths = models.PositiveIntegerField(default=0)
    stage = models.CharField(max_length=20)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(null=True)


class Worker(models.Model):
    """A worker on any machine. It renews its row every few seconds, and deletes it when it is stopped."""

    key = models.CharField(primary_key=True, max_length=32)
    host = models.TextField()
    pid = models.PositiveBigIntegerField()
    started = models.DateTimeField()
    seen = models.DateTimeField()
    jobs = models.PositiveIntegerField()
    """How many it is doing."""
    size = models.PositiveIntegerField()
    """How many it usually does at once."""
    engines = models.TextField()
    """Those that its settings offer, as COPYTRAIL_ENGINES would name them."""
