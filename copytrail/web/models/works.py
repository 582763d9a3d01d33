"""Works, their authors, their versions and their reports."""

from dataclasses import replace

from django.db import models
from django.db.models import Q
from django.utils import timezone

from copytrail.web.models.accounts import Examiner, Secret, new_key
from copytrail.web.models.courses import Assignment
from detection.people import PERSON, Author, named
from detection.urls import SUBMISSIONS
from index.records import Provenance, folded_name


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
    by = models.ForeignKey(Examiner, models.PROTECT, null=True, related_name="+")
    """None for namesakes whom a platform or a provider knows as two users."""
    at = models.DateTimeField(default=timezone.now)


class Works(models.QuerySet):
    def update(self, **fields: object) -> int:
        return super().update(**{"changed": timezone.now(), **fields})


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
    reading_problems = models.JSONField(default=list)
    """Those that tell only what could not be read. They name no source, so its student may always see them."""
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
    possibly_related = models.PositiveIntegerField(default=0)
    """How many doubtful passages wait for the examiner."""
    submission = models.CharField(max_length=300, default="")
    """What a platform or a student's account knows it by. Empty for a work that an examiner uploaded."""
    handed_in_at = models.DateTimeField(null=True)
    """When a submission was last handed in for marking. None while there are only drafts."""
    drafts_used = models.PositiveIntegerField(default=0)
    changed = models.DateTimeField(default=timezone.now, db_index=True)
    """Every write renews it, so that a platform can ask what is new."""

    objects = Works.as_manager()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=("assignment", "submission"), condition=~Q(submission=""), name="one_work_a_submission"
            ),
        )

    @classmethod
    def seen_by(cls, examiner: Examiner) -> models.QuerySet:
        return cls.objects.filter(assignment__in=Assignment.seen_by(examiner))

    @classmethod
    def handed_in_by(cls, account: Examiner) -> models.QuerySet:
        """Never one that an examiner uploaded, since only a name may link that to the student."""
        theirs = Authorship.objects.filter(person__account__in=account.with_same_number()).values("work")
        return cls.objects.filter(pk__in=theirs).exclude(submission="")

    def save(self, **options: object) -> None:
        self.changed = timezone.now()
        if self.assignment.is_blind:  # a title often has the author's name in it
            self.title = ""
        self.folded = folded_name(f"{self.author} {self.title} {self.name} {self.moment[:10]}")
        super().save(**options)

    @property
    def label(self) -> str:
        return self.author or self.name

    @property
    def is_draft(self) -> bool:
        return bool(self.submission) and not self.handed_in_at

    @property
    def is_late(self) -> bool:
        return self.assignment.is_late(self.handed_in_at)

    @property
    def handed_in_moment(self) -> str:
        """A submission's files may have come earlier as a draft. Empty while it is only that."""
        if not self.submission:
            return self.first_moment
        return f"{self.handed_in_at:%Y-%m-%d %H:%M:%S}" if self.handed_in_at else ""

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
    pseudonym = models.TextField(default="")
    """A submission's author has it for a `name` while the marking is blind."""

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

    SUBMITTED = "submission"
    """The `origin` of one that a student or a platform handed in. No examiner can undo it."""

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
    expires = models.DateTimeField(null=True)
    """Only one that a platform asked for does. That one is `by` the user who is to read it."""


class Receipt(models.Model):
    """What a student handed in at one time, byte for byte."""

    key = models.CharField(primary_key=True, max_length=32, default=new_key)
    work = models.ForeignKey(Work, models.CASCADE, related_name="receipts")
    account = models.ForeignKey(Examiner, models.PROTECT, related_name="receipts")
    at = models.DateTimeField()
    is_draft = models.BooleanField()


class ReceivedFile(models.Model):
    """A file as it came. A work's `File` may be a member of it, and has another name while the marking is blind."""

    receipt = models.ForeignKey(Receipt, models.CASCADE, related_name="files")
    name = models.TextField()
    path = models.TextField()
    sha256 = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()
