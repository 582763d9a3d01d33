"""A teacher adds an assignment from within the platform, and the service answers with a signed link to it.

All this happens in the platform's frame, so it uses no cookie and signs nobody in. The assignment's rules travel in
the link, and the assignment is made at its first launch. A course that is copied gets assignments of its own that way.
"""

from collections.abc import Mapping
from typing import Any

from django.core import signing
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.dynamic_registration import generate_key_pair
from pylti1p3.registration import Registration as Tool

from copytrail.web.lti import CLAIM
from copytrail.web.lti.launching import Launch
from copytrail.web.models import Enrolment, Registration, SigningKey
from copytrail.web.site import is_protected
from copytrail.web.uploads import RefusalError

FORM_LIFE = 3600
"""Seconds."""
SETTINGS = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
DATA = "https://purl.imsglobal.org/spec/lti-dl/claim/data"
_REQUEST = signing.TimestampSigner(salt="lti deep link")


def sealed(launch: Launch) -> str:
    """What the form must send back, in place of a session."""
    if launch.role != Enrolment.TEACHER:
        raise RefusalError("forbidden", 403)
    given = launch.claims[SETTINGS]
    if not is_protected(str(given.get("deep_link_return_url"))):
        raise RefusalError("launch_refused", 403, cause="its return address does not begin with https://")
    kept = {name: given[name] for name in ("deep_link_return_url", "data") if name in given}
    return _REQUEST.sign_object([launch.registration.pk, launch.claims[f"{CLAIM}deployment_id"], kept])


def answer(request: str, title: str, url: str, parameters: Mapping[str, str]) -> tuple[str, str]:
    """For a `sealed` request: the platform's address to which the browser posts the answer, and the answer."""
    try:
        number, deployment, given = _REQUEST.unsign_object(request, max_age=FORM_LIFE)
        registration = Registration.objects.get(pk=number)
    except (signing.BadSignature, Registration.DoesNotExist):
        raise RefusalError("expired_form", 403) from None
    link: Any = DeepLink(
        _tool().set_issuer(registration.issuer).set_client_id(registration.client_id), deployment, given
    )
    message = link.get_message_jwt([DeepLinkResource().set_title(title).set_url(url).set_custom_params(parameters)])
    if "data" not in given:  # the library would send null, which the standard does not allow
        del message[DATA]
    return given["deep_link_return_url"], link.encode_jwt(message)


def public_keys() -> dict[str, Any]:
    return {"keys": _tool().get_jwks()}


def _tool() -> Any:
    if not (key := SigningKey.objects.first()):
        private, public = generate_key_pair(3072)
        key, _ = SigningKey.objects.get_or_create(pk=1, defaults={"private": private, "public": public})
    return Tool().set_tool_private_key(key.private).set_tool_public_key(key.public)
