"""What data protection needs: the log, and for how long things are kept."""

from typing import Self

from django.db import models
from django.utils import timezone

from copytrail.web.models.accounts import Examiner
from copytrail.web.models.platforms import Platform


class Event(models.Model):
    """A line of the log. It holds no person's name, so erasing a person leaves none here."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    account = models.ForeignKey(Examiner, models.PROTECT, null=True, related_name="events")
    platform = models.ForeignKey(Platform, models.PROTECT, null=True, related_name="+")
    door = models.CharField(max_length=10)
    """`page`, `api`, `link`, `retention` or `command`."""
    action = models.CharField(max_length=10)
    """`saw`, `changed`, `erased`, `exported` or `signed_in`."""
    route = models.CharField(max_length=80)
    """The name of the page or the request."""
    work = models.CharField(max_length=32, db_index=True)
    """Its key, which outlasts it."""
    place = models.TextField()
    """The titles of the course and of the assignment, with the assignment's number."""
    about = models.ForeignKey(Examiner, models.PROTECT, null=True, related_name="+")
    """An account that was acted on."""

    class Meta:
        indexes = (models.Index(fields=("account", "at")),)


class Policy(models.Model):
    """The one row of periods, in days. None keeps for good, and nothing but an administrator sets one."""

    work_days = models.PositiveIntegerField(null=True)
    """For the works of courses without a period of their own, and for those in no course."""
    log_days = models.PositiveIntegerField(null=True)

    @classmethod
    def current(cls) -> Self:
        return cls.objects.first() or cls(pk=1)
