"""Learning platforms, and what lets each of them in."""

from django.db import models
from django.utils import timezone

from copytrail.web.models.accounts import PLATFORM, Secret


class Platform(models.Model):
    """One Moodle, Canvas or the like. Its users and its courses are the same through the plug-in and through LTI."""

    name = models.CharField(max_length=200)
    site = models.TextField(default="")
    """The address that its plug-in first gave. A copy of the site has the same token, but must not touch the works."""
    trusts_numbers = models.BooleanField(default=False)
    """Its users cannot change their own student numbers, so those prove who they are elsewhere too."""
    serial = models.PositiveBigIntegerField(default=0)
    """Counts the submissions that it has sent. A restored backup has an earlier count, which shows what was lost."""

    @property
    def realm(self) -> str:
        return f"{PLATFORM}{self.pk}"


class PlatformToken(Secret):
    platform = models.ForeignKey(Platform, models.CASCADE, related_name="tokens")


class Invitation(Secret):
    """The address by which a platform registers the service as an LTI tool, once."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="invitations")


class Registration(models.Model):
    """The service as an LTI tool of one platform."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="registrations")
    issuer = models.TextField()
    client_id = models.TextField()
    authorization_url = models.TextField()
    keys_url = models.TextField()
    deployments = models.JSONField(default=list)
    refused_deployment = models.TextField(default="")
    """The latest one that sent a sound launch and is not among them. The administrator may accept it."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=("issuer", "client_id"), name="one_registration_a_client"),)


class SpentNonce(models.Model):
    """That of a launch which was accepted. It is kept until the launch would be too old anyway."""

    nonce = models.CharField(primary_key=True, max_length=32)
    created = models.DateTimeField(default=timezone.now)


class SigningKey(models.Model):
    """The one key with which the service signs its answers to platforms. It is here so that a backup keeps it."""

    private = models.TextField()
    public = models.TextField()
