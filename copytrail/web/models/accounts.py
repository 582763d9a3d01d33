"""Accounts, and the secrets that stand in for their passwords."""

import hashlib
import secrets
import uuid
from collections.abc import Iterable
from typing import Self

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.db.models import Count, Q
from django.utils import timezone

NOT_LOCAL = "~"
"""How the made-up user name of an account without a password here begins. No local account's name may have it."""
PLATFORM = "platform:"
"""How a platform's realm begins."""


def new_key() -> str:
    return uuid.uuid4().hex


class Examiners(UserManager):
    def get_by_natural_key(self, username: str) -> "Examiner":
        """A local account, in any letter case. SQLite ignores that only in ASCII, and a department has few of them."""
        folded = Examiner.normalize_username(username.strip()).casefold()
        local = self.exclude(username__startswith=NOT_LOCAL)
        if not (found := [one for one in local if one.username.casefold() == folded]):
            raise Examiner.DoesNotExist
        return found[0]


class Examiner(AbstractUser):
    """Anybody's account, a student's too. With `is_staff` it is an administrator's.

    Django cannot rename the model of its users, and the first accounts were all examiners'.
    """

    is_examiner = models.BooleanField(default=False)
    """They may have assignments and tokens of their own. Anybody else has only what their enrolments give them."""
    realm = models.TextField(default="")
    """Who vouches for it: a platform, an OpenID provider or the directory. Empty if only its password does."""
    subject = models.TextField(default="")
    """The realm's lasting id for the user. Nothing else links a sign-in to an account."""
    name = models.TextField(default="", db_index=True)
    """As the realm last gave it."""
    number = models.TextField(default="", db_index=True)
    """The university's number for them, from a realm that is trusted with it."""
    person = models.OneToOneField("Person", models.SET_NULL, null=True, related_name="account")
    has_reviewed = models.BooleanField(default=False)
    """Decisions may bear their name, so erasing them must look through the reviews."""
    served_at = models.DateTimeField(default=timezone.now)
    """When a worker last took a job of theirs."""

    objects = Examiners()

    class Meta(AbstractUser.Meta):
        constraints = (
            models.UniqueConstraint(fields=("realm", "subject"), condition=~Q(realm=""), name="one_account_a_subject"),
        )

    @classmethod
    def without_password(cls, **fields: object) -> Self:
        """Not saved yet."""
        account = cls(username=NOT_LOCAL + new_key(), **fields)
        account.set_unusable_password()
        return account

    @classmethod
    def proving(cls, numbers: Iterable[str]) -> set[str]:
        """Those of these student numbers that prove who somebody is.

        A number that one realm gives to users with different names is a slip, or a filler such as 0.
        """
        given = set(numbers) - {""}
        holders = cls.objects.filter(number__in=given).values("number", "realm")
        shared = holders.annotate(names=Count("name", distinct=True)).filter(names__gt=1)
        return given - {row["number"] for row in shared}

    @property
    def is_local(self) -> bool:
        return not self.username.startswith(NOT_LOCAL)

    @property
    def is_of_platform(self) -> bool:
        return self.realm.startswith(PLATFORM)

    @property
    def label(self) -> str:
        """An account that was erased, or whose platform gives no names, goes by its row's number."""
        return self.username if self.is_local else self.name or f"#{self.pk}"

    @property
    def is_teaching(self) -> bool:
        return self.is_examiner or self.enrolments.teaching().exists()

    def with_same_number(self) -> models.QuerySet:
        """Itself, and the accounts that the same student has in other realms."""
        return Examiner.objects.filter(Q(pk=self.pk) | Q(number__in=Examiner.proving([self.number])))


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


class Ticket(Secret):
    """It signs in, once, somebody whom a platform has just vouched for."""

    account = models.ForeignKey(Examiner, models.CASCADE, related_name="tickets")
    path = models.TextField()
    """Where it leads."""
    language = models.CharField(max_length=8)
    cookie = models.CharField(max_length=64)
    """The name of a cookie that the browser must have, if the ticket is for one browser alone."""


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
