"""The service's database. It holds the state of every check, so the workers may lose what they like.

course ─ assignment ─ work ─ version ─ file
                       ├─ authorship ─ person
                       └─ report ─ excerpt
"""

import hashlib
import re
import secrets
import uuid
from dataclasses import replace
from typing import Self

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.db.models import Q
from django.utils import timezone

from detection.people import PERSON, Author, named
from detection.provenance import LONGEST_NAME
from detection.urls import SUBMISSIONS
from index.records import Provenance, folded_name


def new_key() -> str:
    return uuid.uuid4().hex


class Examiners(UserManager):
    def get_by_natural_key(self, username: str) -> "Examiner":
        """In any letter case. SQLite ignores that only in ASCII, and a department has few accounts."""
        folded = Examiner.normalize_username(username.strip()).casefold()
        if not (found := [one for one in self.all() if one.username.casefold() == folded]):
            raise Examiner.DoesNotExist
        return found[0]


class Examiner(AbstractUser):
    """An account. With `is_staff` it is an administrator's."""

    served_at = models.DateTimeField(default=timezone.now)
    """When a worker last took a job of theirs."""

    objects = Examiners()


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


def numbered(title: str, number: int) -> str:
    """A course's or an assignment's name in the index. Two may have one title, so it ends in the number."""
    return f"{title} (№{number})"


def unnumbered(name: str) -> str:
    return re.sub(r" \(№\d+\)$", "", name)


class Course(models.Model):
    """Assignments that one class of students is given. Within a course, one name is one person."""

    title = models.CharField(max_length=200)

    @property
    def label(self) -> str:
        return numbered(self.title, self.pk)


class Assignment(models.Model):
    owner = models.ForeignKey(Examiner, models.PROTECT, related_name="+")
    course = models.ForeignKey(Course, models.PROTECT, null=True, related_name="assignments")
    colleagues = models.ManyToManyField(Examiner, related_name="+")
    title = models.CharField(max_length=200)
    """Empty for the one that takes an examiner's works from the API when they name none."""
    collection = models.CharField(max_length=LONGEST_NAME)
    """Its name in the index. It never changes, and no other assignment has it."""
    engines = models.JSONField(default=list)
    language = models.CharField(max_length=8)
    """Of the certificates that programs fetch. Empty to follow each work's."""
    min_words = models.PositiveIntegerField(default=0)
    """The shortest match that counts."""
    created = models.DateTimeField(default=timezone.now)

    @classmethod
    def seen_by(cls, examiner: Examiner) -> models.QuerySet:
        shared = cls.colleagues.through.objects.filter(examiner=examiner).values("assignment")
        return cls.objects.filter(Q(owner=examiner) | Q(pk__in=shared))

    def count_unread(self) -> int:
        """Its works that were cancelled before they were read. The others have not been compared with them."""
        return self.works.filter(state="cancelled", read_at=None).count()


class Template(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="templates")
    name = models.TextField()
    url = models.TextField()
    """In the index. Empty until it is read."""
    problems = models.JSONField(default=list)


class Person(models.Model):
    """A student. The spellings of their name are in their authorships."""

    key = models.CharField(primary_key=True, max_length=32, default=new_key)
    given_id = models.TextField(db_index=True)
    """Such as `id:20417`, from the university."""
    platform_id = models.TextField(db_index=True)
    """Such as `canvas:4711`."""

    @property
    def author_key(self) -> str:
        return PERSON + self.key


class Answer(models.Model):
    """An examiner's word on whether a person is another author too."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="answers")
    other = models.CharField(max_length=64, db_index=True)
    """That author's key. They may be a person here, or only a name in the library."""
    is_same = models.BooleanField()
    by = models.ForeignKey(Examiner, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)


class Work(models.Model):
    """What one student or group handed in for one assignment, with the figures of its report after the review."""

    key = models.CharField(primary_key=True, max_length=32, default=new_key)
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="works")
    name = models.TextField()
    """Of its current files."""
    author = models.TextField()
    """Its authorships' names, as one."""
    first_moment = models.TextField(default="")
    moment = models.TextField(default="")
    """When its first file was handed in, and when the latest of its current ones."""
    title = models.TextField()
    folded = models.TextField()
    """What a search looks through. SQLite ignores letter case only in ASCII."""
    engines = models.JSONField(null=True)
    """A program's own choice, in place of the assignment's."""
    min_words = models.PositiveIntegerField(null=True)
    """In place of the assignment's."""
    created = models.DateTimeField(default=timezone.now)
    version = models.PositiveIntegerField(default=1)
    """The number of its current version."""
    versions_made = models.PositiveIntegerField(default=0)
    """A number is not used again after its version was undone, since it is a part of addresses in the index."""
    state = models.CharField(max_length=12, default="queued")
    """`queued` for as long as it has a job; then `complete`, `incomplete`, `failed` or `cancelled`."""
    problems = models.JSONField(default=list)
    """Each in every language."""
    checked_version = models.PositiveIntegerField(null=True)
    """The version that its report is of, if it has one."""
    read_at = models.DateTimeField(null=True)
    """When its latest version entered the index."""
    checked_at = models.DateTimeField(null=True)
    """When the check of its report began. That saw what had been read by then."""
    shares = models.JSONField(null=True)
    borrowed_as_found = models.FloatField(null=True)
    flags = models.PositiveIntegerField(default=0)
    pictures = models.PositiveIntegerField(default=0)
    """How many of its pictures other works have too."""

    @classmethod
    def seen_by(cls, examiner: Examiner) -> models.QuerySet:
        return cls.objects.filter(assignment__in=Assignment.seen_by(examiner))

    def save(self, **options: object) -> None:
        self.folded = folded_name(f"{self.author} {self.title} {self.name} {self.moment[:10]}")
        super().save(**options)

    @property
    def label(self) -> str:
        return self.author or self.name

    @property
    def progress(self) -> str:
        """Its state, with `running` told from `queued`."""
        return "running" if self.state == "queued" and (job := getattr(self, "job", None)) and job.lease else self.state

    @property
    def current_files(self) -> list["File"]:
        return list(self.files.filter(versions__number=self.version).order_by("pk"))

    @property
    def provenance(self) -> Provenance:
        """Without a date, which each of its files has for itself."""
        authors = named(one.author for one in self.authorships.select_related("person").order_by("pk"))
        course = self.assignment.course.label if self.assignment.course else ""
        return replace(authors, collection=self.assignment.collection, course=course, work=self.key)


class Authorship(models.Model):
    """A person as one of a work's authors."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="authorships")
    person = models.ForeignKey(Person, models.PROTECT, related_name="authorships")
    name = models.TextField()
    spelling = models.TextField(db_index=True)
    """The name, folded and without a namesake's number."""
    platform_spelling = models.TextField(db_index=True)
    """The same of what a platform called them. It outlasts a correction, and is empty for a name that was typed."""
    platform_number = models.TextField()
    """Such as `moodle:12`, which holds for this assignment alone."""

    @property
    def author(self) -> Author:
        ids = self.person.author_key, self.person.given_id, self.person.platform_id, self.platform_number
        return Author(self.name, tuple(filter(None, ids)))


class File(models.Model):
    work = models.ForeignKey(Work, models.CASCADE, related_name="files")
    version = models.PositiveIntegerField()
    """The number of the first version that had it."""
    name = models.TextField()
    path = models.TextField()
    """Of its bytes. Empty if it could not be unpacked, and then `problem` says why."""
    problem = models.JSONField(null=True)
    sha256 = models.CharField(max_length=64)
    moment = models.TextField(default="")
    """When it was handed in: as a user or a platform says, or else when it was uploaded."""
    handed_in = models.TextField()
    """Orders it among the work's other files."""
    is_indexed = models.BooleanField(default=False)
    """A second copy of a text, or a file that cannot be read, never is."""
    created = models.DateTimeField(default=timezone.now)

    @property
    def url(self) -> str:
        return f"{SUBMISSIONS}/{self.work_id}/{self.version}/{self.name}"


class Upload(models.Model):
    """Files that came at once. Its versions are what it changed."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="uploads")
    by = models.ForeignKey(Examiner, models.PROTECT, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    unchanged = models.ManyToManyField(Work, related_name="+")


class Version(models.Model):
    """The files that a work had after one upload."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    files = models.ManyToManyField(File, related_name="versions")
    upload = models.ForeignKey(Upload, models.SET_NULL, null=True, related_name="versions")
    change = models.CharField(max_length=10)
    """`new` for a work's first, `replaced` if files were taken away, or else `added`."""
    origin = models.TextField()
    """What the upload knew the work by: a platform's key, the authors' names, or a file's path."""
    marks = models.JSONField(default=list)
    """Of the files that the upload brought."""
    earlier = models.ForeignKey(Work, models.SET_NULL, null=True, related_name="+")
    """The work that only a name or a file's name links it to. The examiner may choose how it belongs to that."""
    is_confirmed = models.BooleanField(default=True)
    borrowed_before = models.FloatField(null=True)
    """The share of `earlier` when this came."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=("work", "number"), name="one_version_a_number"),)


class IdempotencyKey(models.Model):
    """A request of the API that bore one."""

    examiner = models.ForeignKey(Examiner, models.CASCADE, related_name="+")
    key = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=64)
    work = models.OneToOneField(Work, models.CASCADE)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("examiner", "key"), name="one_work_a_key"),)


class Report(models.Model):
    """A work's latest judgement, and its review. It stays until the next one takes its place."""

    work = models.OneToOneField(Work, models.CASCADE, primary_key=True)
    key = models.CharField(max_length=32)
    """Tells it from the work's earlier reports, in which the same numbers meant other passages."""
    judgement = models.BinaryField()
    review = models.JSONField()


class Excerpt(models.Model):
    """All that a report holds of one source: its name and its matched text. Deleting the source deletes this."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="excerpts")
    source = models.CharField(max_length=12, db_index=True)
    content = models.BinaryField()


class Question(models.Model):
    """A source counts against a work, and its author is possibly one of the work's own."""

    excerpt = models.ForeignKey(Excerpt, models.CASCADE, related_name="+")
    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    other = models.CharField(max_length=64)
    name = models.TextField()
    """The key and the name of the source's author."""
    url = models.TextField()
    share = models.FloatField()


class LapsedDecision(models.Model):
    """A decision on text that the work's report lacks, and that a later one may have again."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="lapsed")
    decision = models.JSONField()


class Overlap(models.Model):
    """A work's report names another work of the service. The share is after the review, and may be 0."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="overlaps")
    other = models.ForeignKey(Work, models.CASCADE, related_name="+")
    share = models.FloatField()
    work_since = models.TextField(default="")
    other_since = models.TextField(default="")
    """When each of them first had the text that they share."""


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


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
