"""The service's database. It holds the state of every check, so the queue and the workers may lose what they like."""

import hashlib
import secrets
import uuid
from typing import Self

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import Q
from django.utils import timezone

from detection.provenance import LONGEST_NAME
from index.records import Provenance, folded_name

INDEX_FOLDER = "/submissions"
"""Works are in the index under this path, which names no folder and so is the same on every machine."""


def new_key() -> str:
    return uuid.uuid4().hex


class Examiner(AbstractUser):
    """An account. With `is_staff` it is an administrator's."""

    served_at = models.DateTimeField(default=timezone.now)
    """When a worker last took a job of theirs."""


class Secret(models.Model):
    """A token or a link. It is shown once, and only its hash is kept."""

    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @classmethod
    def issue(cls, **fields: object) -> str:
        cls.objects.create(digest=_digest(secret := secrets.token_urlsafe(32)), **fields)
        return secret

    @classmethod
    def find(cls, secret: str) -> Self | None:
        return cls.objects.filter(digest=_digest(secret)).first()


class ApiToken(Secret):
    examiner = models.ForeignKey(Examiner, models.CASCADE, related_name="tokens")


class Assignment(models.Model):
    owner = models.ForeignKey(Examiner, models.PROTECT, related_name="+")
    colleagues = models.ManyToManyField(Examiner, related_name="+")
    title = models.CharField(max_length=200)
    """Empty for the one that takes an examiner's works from the API when they name none."""
    collection = models.CharField(max_length=LONGEST_NAME)
    """Its name in the index. It never changes, and no other assignment has it."""
    engines = models.JSONField(default=list)
    language = models.CharField(max_length=8)
    """Of its reports. Empty to follow each work's."""
    created = models.DateTimeField(default=timezone.now)

    @classmethod
    def seen_by(cls, examiner: Examiner) -> models.QuerySet:
        shared = cls.colleagues.through.objects.filter(examiner=examiner).values("assignment")
        return cls.objects.filter(Q(owner=examiner) | Q(pk__in=shared))


class Template(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="templates")
    name = models.TextField()
    url = models.TextField()
    """In the index. Empty until it is read."""
    problems = models.JSONField(default=list)


class Work(models.Model):
    """What one student handed in for one assignment, with the figures of its latest check after the review."""

    key = models.CharField(primary_key=True, max_length=32, default=new_key)
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="works")
    name = models.TextField()
    author = models.CharField(max_length=LONGEST_NAME)
    author_id = models.TextField()
    date = models.CharField(max_length=10)
    title = models.TextField()
    folded = models.TextField()
    """What a search looks through. SQLite ignores letter case only in ASCII."""
    engines = models.JSONField(null=True)
    """A program's own choice, in place of the assignment's."""
    created = models.DateTimeField(default=timezone.now)
    version = models.PositiveIntegerField(default=1)
    state = models.CharField(max_length=12, default="queued")
    """`queued` for as long as it has a job; then `complete`, `incomplete`, `failed` or `cancelled`."""
    problems = models.JSONField(default=list)
    """Each in every language."""
    check_key = models.CharField(max_length=32)
    """Names the folder of its report. Empty unless its state is `complete` or `incomplete`."""
    read_at = models.DateTimeField(null=True)
    """When its latest version entered the index."""
    checked_at = models.DateTimeField(null=True)
    """When its latest check began. That saw what had been read by then."""
    shares = models.JSONField(null=True)
    borrowed_as_found = models.FloatField(null=True)
    flags = models.PositiveIntegerField(default=0)

    @classmethod
    def seen_by(cls, examiner: Examiner) -> models.QuerySet:
        return cls.objects.filter(assignment__in=Assignment.seen_by(examiner))

    def save(self, **options: object) -> None:
        self.folded = folded_name(f"{self.author} {self.title} {self.name} {self.date}")
        super().save(**options)

    @property
    def label(self) -> str:
        return self.author or self.name

    @property
    def progress(self) -> str:
        """Its state, with `running` told from `queued`."""
        return "running" if self.state == "queued" and (job := getattr(self, "job", None)) and job.lease else self.state

    @property
    def provenance(self) -> Provenance:
        return Provenance(self.author, self.author_id, self.assignment.collection, self.date)

    @property
    def reports(self) -> str:
        return f"reports/{self.key}"


class File(models.Model):
    work = models.ForeignKey(Work, models.CASCADE, related_name="files")
    version = models.PositiveIntegerField()
    name = models.TextField()
    path = models.TextField()
    """Of its bytes. Empty if it could not be unpacked, and then `problem` says why."""
    problem = models.JSONField(null=True)
    sha256 = models.CharField(max_length=64)
    handed_in = models.TextField()
    is_checked = models.BooleanField(default=False)
    """It has been read into the index. A second copy of a text, or a file that cannot be read, never is."""
    created = models.DateTimeField(default=timezone.now)

    @property
    def url(self) -> str:
        return f"{INDEX_FOLDER}/{self.work_id}/{self.version}/{self.name}"


class Submission(models.Model):
    """A request of the API that bore an idempotency key."""

    examiner = models.ForeignKey(Examiner, models.CASCADE, related_name="+")
    key = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=64)
    work = models.OneToOneField(Work, models.CASCADE)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("examiner", "key"), name="one_work_a_key"),)


class Overlap(models.Model):
    """A work's report names another work of the service. The share is after the review, and may be 0."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="overlaps")
    other = models.ForeignKey(Work, models.CASCADE, related_name="+")
    share = models.FloatField()


class Decision(models.Model):
    work = models.ForeignKey(Work, models.CASCADE, related_name="decisions")
    kind = models.CharField(max_length=10)
    number = models.PositiveIntegerField(null=True)
    """In the latest report. None while that lacks what the decision is about, which a later one may have again."""
    anchor = models.JSONField()
    values = models.JSONField(default=dict)
    by = models.ForeignKey(Examiner, models.PROTECT, related_name="+")
    at = models.DateTimeField()


class Link(Secret):
    """It shows one work's report to whoever has it."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="links")
    by = models.ForeignKey(Examiner, models.PROTECT, related_name="+")


class LibraryUpload(models.Model):
    name = models.TextField()
    outcomes = models.JSONField(null=True)
    """How many documents were new, unchanged and so on. None until it is done."""
    problems = models.JSONField(default=list)
    created = models.DateTimeField(default=timezone.now)


class Job(models.Model):
    """Work for a worker. The row exists until the result is stored, and deleting it cancels the job."""

    kind = models.CharField(max_length=10)
    """`unpack`, `template`, `library`, `read`, `check` or `erase`. A work's job is read, and then becomes a check."""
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


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
