"""Courses, their assignments, and who has which role in them."""

import re
from datetime import datetime

from django.db import models
from django.db.models import Q
from django.utils import timezone

from copytrail.web.models.accounts import Examiner
from copytrail.web.models.platforms import Platform
from detection.provenance import LONGEST_NAME


def numbered(title: str, number: int) -> str:
    """A course's or an assignment's name in the index. Two may have one title, so it ends in the number."""
    return f"{title} (№{number})"


def unnumbered(name: str) -> str:
    return re.sub(r" \(№\d+\)$", "", name)


class Course(models.Model):
    """Assignments that one class of students is given. Within a course, one name is one person."""

    title = models.CharField(max_length=200)
    platform = models.ForeignKey(Platform, models.PROTECT, null=True, related_name="courses")
    external_id = models.TextField(default="")
    """The platform's."""
    keeper = models.OneToOneField(Examiner, models.PROTECT, null=True, related_name="+")
    """An account that nobody signs in to. It owns a platform's assignments, and takes their turn in the queue."""
    retention_days = models.PositiveIntegerField(null=True)
    """None follows the service's policy, and 0 keeps the works whatever that says."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=("platform", "external_id"), name="one_course_an_id"),)

    @property
    def label(self) -> str:
        return numbered(self.title, self.pk)


class Assignment(models.Model):
    PLUGIN, LTI = "plugin", "lti"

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

    door = models.CharField(max_length=8, default="")
    """`PLUGIN` or `LTI` if a platform made it."""
    external_id = models.TextField(default="", db_index=True)
    """What that door knows it by."""
    key = models.CharField(max_length=32, default="", db_index=True)
    """In the address of the students' page. Empty until it first takes their works."""
    is_open = models.BooleanField(default=False)
    """Students may hand in on the service's own page."""
    due = models.DateTimeField(null=True)
    accepts_late = models.BooleanField(default=True)
    drafts = models.PositiveIntegerField(default=0)
    """How many each student may check."""
    shows_report = models.BooleanField(default=False)
    """Students see the report on what they handed in, once it is due."""
    is_blind = models.BooleanField(default=False)
    rechecked_for = models.DateTimeField(null=True)
    """The due date at which its works were checked again."""

    @classmethod
    def seen_by(cls, examiner: Examiner) -> models.QuerySet:
        taught = examiner.enrolments.teaching()
        seen = Q(pk__in=taught.values("assignment")) | Q(course__in=taught.values("course"))
        if examiner.is_examiner:
            shared = cls.colleagues.through.objects.filter(examiner=examiner).values("assignment")
            seen |= Q(owner=examiner) | Q(pk__in=shared)
        return cls.objects.filter(seen)

    @property
    def place(self) -> str:
        return " · ".join(filter(None, (self.course and self.course.title, self.title)))

    def may_be_deleted_by(self, examiner: Examiner) -> bool:
        """Of those who see it. LTI does not tell when an activity is deleted, so there any of its teachers may."""
        return self.owner_id == examiner.pk or self.door == self.LTI

    def is_late(self, moment: datetime | None) -> bool:
        """A platform's plug-in knows of extensions that the service does not, so there nothing is called late."""
        return bool(moment and self.due and moment > self.due and self.door != self.PLUGIN)

    def count_unread(self) -> int:
        """Its works that were cancelled before they were read. The others have not been compared with them."""
        return self.works.filter(state="cancelled", read_at=None).count()


class Template(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="templates")
    name = models.TextField()
    url = models.TextField()
    """In the index. Empty until it is read."""
    problems = models.JSONField(default=list)


class Enrolments(models.QuerySet):
    def teaching(self) -> models.QuerySet:
        return self.filter(role=Enrolment.TEACHER, until__gt=timezone.now())


class Enrolment(models.Model):
    """An account's role in a whole course, or else in one assignment."""

    TEACHER, STUDENT = "teacher", "student"

    account = models.ForeignKey(Examiner, models.CASCADE, related_name="enrolments")
    course = models.ForeignKey(Course, models.CASCADE, null=True, related_name="enrolments")
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="enrolments")
    role = models.CharField(max_length=8)
    until = models.DateTimeField(null=True)
    """A teacher's lapses, unless the platform vouches for it again."""

    objects = Enrolments.as_manager()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("account", "course"), name="one_role_a_course"),
            models.UniqueConstraint(fields=("account", "assignment"), name="one_role_an_assignment"),
        )


class ErasedSubmission(models.Model):
    """It tells a platform that a work is gone, when the platform next asks what has changed."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="erased")
    submission = models.TextField()
    changed = models.DateTimeField(default=timezone.now, db_index=True)
