"""Local accounts, and the one-time links by which they get their passwords. No password is ever chosen for anybody."""

from contextlib import suppress

from axes.utils import reset
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.tokens import default_token_generator
from django.contrib.sessions.models import Session
from django.core import signing
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from copytrail.web.models import Examiner
from detection.errors import UsageError
from index.records import folded_name

_SETUP = signing.Signer(salt="setup", sep=".")


def find(name: str) -> Examiner | None:
    with suppress(Examiner.DoesNotExist):
        return Examiner.objects.get_by_natural_key(name)
    return None


def create(name: str) -> Examiner:
    """An account that nobody can sign in to yet."""
    examiner = Examiner(username=name.strip(), is_examiner=True)
    examiner.set_unusable_password()
    try:
        examiner.full_clean(exclude=("name", "realm", "subject", "number", "person"))
    except ValidationError as error:
        raise UsageError(f"{name!r} cannot name an account: {' '.join(error.messages)}") from None
    examiner.save()
    return examiner


def password_path(examiner: Examiner) -> str:
    """Void the password, its sessions, its tokens and any earlier link. Returns the path at which to set a new one."""
    examiner.set_unusable_password()
    examiner.save()
    examiner.tokens.all().delete()
    reset(username=folded_name(examiner.username))
    number = urlsafe_base64_encode(str(examiner.pk).encode())
    return reverse("set_password", args=(number, default_token_generator.make_token(examiner)))


def set_active(examiner: Examiner, is_active: bool) -> None:
    """Either way its tokens and sessions end, so that none comes back to life with the account."""
    examiner.is_active = is_active
    examiner.save()
    examiner.tokens.all().delete()
    own = (one.pk for one in Session.objects.all() if one.get_decoded().get(SESSION_KEY) == str(examiner.pk))
    Session.objects.filter(pk__in=list(own)).delete()


def setup_path() -> str | None:
    """The path that makes the administrator, for as long as there is none."""
    return (
        None if Examiner.objects.filter(is_staff=True).exists() else reverse("setup", args=(_SETUP.signature("setup"),))
    )
