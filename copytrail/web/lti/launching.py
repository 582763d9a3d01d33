"""A launch: sending the browser to the platform for a token, checking that token, and acting on it.

Nothing is stored until a token has proved sound. The `state` is signed, and holds the nonce that the token must have.
pylti1p3 checks the shape of each kind of message. Its own launch accepts a nonce twice and a token that never expires,
so the token is checked here, by PyJWT.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import jwt
from django.core import signing
from django.db import transaction
from django.urls import reverse
from pylti1p3.exception import LtiException
from pylti1p3.message_validators.deep_link import DeepLinkMessageValidator
from pylti1p3.message_validators.resource_message import ResourceMessageValidator
from yarl import URL

from copytrail.web import campus, hand_in_rules
from copytrail.web.limits import LONGEST_ID
from copytrail.web.lti import CLAIM, TIMEOUT
from copytrail.web.models import Assignment, Enrolment, Examiner, Registration, SpentNonce, new_key
from copytrail.web.uploads import RefusalError

STATE_LIFE, CLOCK_SLACK = 600, 60
"""Seconds."""
RESOURCE, DEEP_LINK = "LtiResourceLinkRequest", "LtiDeepLinkingRequest"
_VALIDATORS = {RESOURCE: ResourceMessageValidator, DEEP_LINK: DeepLinkMessageValidator}
_MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_STATE = signing.TimestampSigner(salt="lti state")


@dataclass(frozen=True)
class Launch:
    registration: Registration
    claims: dict[str, Any]

    @property
    def kind(self) -> str:
        return self.claims[f"{CLAIM}message_type"]

    @property
    def cookie(self) -> str:
        return cookie_for(self.claims["nonce"])

    @property
    def locale(self) -> str:
        return self.text("launch_presentation", "locale") or str(self.claims.get("locale") or "")

    @property
    def role(self) -> str:
        """In this course. To be staff of the institution, or a parent, gives none."""
        roles = [str(one) for one in self.claims[f"{CLAIM}roles"]]
        for role, name in ((Enrolment.TEACHER, "Instructor"), (Enrolment.STUDENT, "Learner")):
            if any(one in (name, f"{_MEMBERSHIP}#{name}") or one.startswith(f"{_MEMBERSHIP}/{name}#") for one in roles):
                return role
        return ""

    @property
    def user(self) -> campus.User:
        parts = (self.claims.get(one) for one in ("given_name", "family_name"))
        name = self.claims.get("name") or " ".join(map(str, filter(None, parts)))
        return campus.User(_id(self.claims["sub"]), str(name), self.text("lis", "person_sourcedid"))

    def text(self, claim: str, field: str) -> str:
        within = self.claims.get(CLAIM + claim)
        return str(within.get(field) or "") if isinstance(within, dict) else ""


def cookie_for(nonce: str) -> str:
    """Only the browser that began the launch has it. Otherwise a student could sign a classmate in as themselves."""
    return f"launch_{nonce}"


def begin(given: dict[str, str], return_url: str) -> tuple[str, str]:
    """For the parameters of a platform's first request: the address that asks it for a token, and the cookie's name."""
    fitting = Registration.objects.filter(issuer=given["iss"])
    fitting = fitting.filter(client_id=given["client_id"]) if given["client_id"] else fitting
    if len(fitting) != 1 or not given["login_hint"]:
        raise RefusalError("unknown_platform", 403)
    registration, nonce = fitting[0], new_key()
    query = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none"}
    query |= {"client_id": registration.client_id, "redirect_uri": return_url, "nonce": nonce}
    query |= {"state": _STATE.sign_object([registration.pk, nonce])}
    query |= {name: given[name] for name in ("login_hint", "lti_message_hint") if given[name]}
    return str(URL(registration.authorization_url).update_query(query)), cookie_for(nonce)


def verified(token: str, state: str) -> Launch:
    """Each launch passes once."""
    try:
        number, nonce = _STATE.unsign_object(state, max_age=STATE_LIFE)
        registration = Registration.objects.select_related("platform").get(pk=number)
        claims = _claims(token, registration)
        if claims["nonce"] != nonce:
            raise ValueError("the token is for another launch")
        if claims.get(f"{CLAIM}message_type") not in _VALIDATORS or not isinstance(claims.get(f"{CLAIM}roles"), list):
            raise ValueError("it is neither a link to a resource nor a request for one")
        _VALIDATORS[claims[f"{CLAIM}message_type"]]().validate(claims)
    except jwt.PyJWKClientConnectionError as error:
        raise RefusalError("platform_down", 502, address=registration.keys_url) from error
    except (signing.BadSignature, Registration.DoesNotExist):
        raise RefusalError("launch_refused", 403, cause="its state is unknown or too old") from None
    except (jwt.PyJWTError, LtiException, ValueError, TypeError, AttributeError) as error:
        raise RefusalError("launch_refused", 403, cause=str(error)[:200]) from error
    if (deployment := _id(claims.get(f"{CLAIM}deployment_id"))) not in registration.deployments:
        Registration.objects.filter(pk=registration.pk).update(refused_deployment=deployment)
        raise RefusalError("unknown_deployment", 403, deployment=deployment)
    if not SpentNonce.objects.get_or_create(nonce=nonce)[1]:
        raise RefusalError("launch_refused", 403, cause="it has been used already")
    return Launch(registration, claims)


@transaction.atomic
def enter(launch: Launch) -> tuple[Examiner, str]:
    """Make the course, the assignment and the account, as far as they are new. Returns the account and its page."""
    if not (launch.role and launch.text("context", "id")):
        raise RefusalError("no_course_role", 403)
    platform = launch.registration.platform
    title = launch.text("context", "title") or launch.text("context", "label")
    course = campus.course_of(platform, _id(launch.text("context", "id")), title)
    rules = hand_in_rules.from_link({name: launch.text("custom", name) for name in hand_in_rules.NAMES})
    link = _id(launch.text("resource_link", "id")), launch.text("resource_link", "title")
    assignment = campus.assignment_of(course, Assignment.LTI, *link, key=new_key(), is_open=True, **rules)
    account = campus.platform_account(platform, launch.user)
    if launch.role == Enrolment.TEACHER:
        campus.enrol_teacher(account, course)
        return account, reverse("assignment", args=(assignment.pk,))
    campus.enrol_student(account, assignment)
    return account, reverse("hand_in", args=(assignment.key,))


def _claims(token: str, registration: Registration) -> dict[str, Any]:
    claims = jwt.decode(
        token,
        _keys(registration.keys_url).get_signing_key_from_jwt(token).key,
        algorithms=["RS256", "RS384", "RS512"],
        audience=registration.client_id,
        issuer=registration.issuer,
        leeway=CLOCK_SLACK,
        options={"require": ["exp", "iat", "sub", "nonce"]},
    )
    has_others = isinstance(claims["aud"], list) and len(claims["aud"]) > 1
    if claims.get("azp", None if has_others else registration.client_id) != registration.client_id:
        raise ValueError("the token is for another tool")
    return claims


@lru_cache(maxsize=64)
def _keys(url: str) -> jwt.PyJWKClient:
    """It keeps them for five minutes, and asks again when a token names a key that it lacks."""
    return jwt.PyJWKClient(url, headers={"User-Agent": "copytrail"}, timeout=TIMEOUT)


def _id(given: object) -> str:
    """An id is never tidied or cut, since two might become one."""
    if not (text := str(given or "")) or len(text) > LONGEST_ID or not text.isprintable():
        raise RefusalError("launch_refused", 403, cause="an id is missing or malformed")
    return text
