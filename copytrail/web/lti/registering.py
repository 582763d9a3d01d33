"""Making a platform and the service known to each other: by one address (LTI Dynamic Registration), or by hand."""

from collections.abc import Callable, Sequence
from typing import Any

import requests
from django.db import transaction
from django.urls import reverse
from yarl import URL

from copytrail.web.lti import TIMEOUT
from copytrail.web.models import Invitation, Platform, Registration
from copytrail.web.site import is_protected
from copytrail.web.uploads import RefusalError

TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"


def addresses(absolute: Callable[[str], str]) -> dict[str, str]:
    """What a platform must know of the service."""
    return {name: absolute(reverse(name)) for name in ("lti_login", "lti_launch", "lti_choose", "lti_keys")}


def register(invitation: Invitation, configuration_url: str, token: str, ours: dict[str, str]) -> None:
    """`ours` are the `addresses`. The invitation is spent only if it succeeds."""
    try:
        theirs = _exchange("GET", configuration_url)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        granted = _exchange("POST", theirs["registration_endpoint"], json=_description(ours), headers=headers)
        deployment = granted.get(TOOL, {}).get("deployment_id")
        given = theirs["issuer"], granted["client_id"], theirs["authorization_endpoint"], theirs["jwks_uri"]
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"its answer lacks {error}" if isinstance(error, KeyError) else str(error)[:300]
        raise RefusalError("registration_failed", 502, cause=cause) from error
    with transaction.atomic():
        if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
            raise RefusalError("not_found", 404)
        issuer, client_id, authorization_url, keys_url = map(str, given)
        store(
            invitation.platform, issuer, client_id, authorization_url, keys_url, [str(deployment)] if deployment else []
        )


def store(
    platform: Platform, issuer: str, client_id: str, authorization_url: str, keys_url: str, deployments: Sequence[str]
) -> None:
    if not (issuer and client_id and is_protected(authorization_url) and is_protected(keys_url)):
        raise RefusalError("bad_registration")
    # Two sites both have a user 5, and under one platform those would be one person.
    sites = {platform.site, *platform.registrations.values_list("issuer", flat=True)} - {""}
    if any(site.rstrip("/") != issuer.rstrip("/") for site in sites):
        raise RefusalError("other_site", 409, site=min(sites))
    if Registration.objects.filter(issuer=issuer, client_id=client_id).exclude(platform=platform).exists():
        raise RefusalError("registered_already", 409)
    fields = {"authorization_url": authorization_url, "keys_url": keys_url, "deployments": [*deployments]}
    platform.registrations.update_or_create(issuer=issuer, client_id=client_id, defaults=fields)


def _exchange(method: str, url: str, **options: Any) -> Any:
    if not is_protected(url):
        raise ValueError(f"{url} does not begin with https://")
    response = requests.request(method, url, timeout=TIMEOUT, allow_redirects=False, **options)
    response.raise_for_status()
    return response.json()


def _description(ours: dict[str, str]) -> dict[str, Any]:
    """It asks for names, and for no mail addresses, grades or class lists."""
    choosing = {"type": "LtiDeepLinkingRequest", "target_link_uri": ours["lti_choose"], "label": "copytrail"}
    return {
        "application_type": "web",
        "client_name": "copytrail",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": ours["lti_login"],
        "redirect_uris": [ours["lti_launch"], ours["lti_choose"]],
        "jwks_uri": ours["lti_keys"],
        "scope": "",
        TOOL: {
            "domain": URL(ours["lti_launch"]).raw_authority,
            "target_link_uri": ours["lti_launch"],
            "claims": ["iss", "sub", "name", "given_name", "family_name"],
            "messages": [choosing | {"placements": ["ContentArea", "assignment_selection", "link_selection"]}],
            "https://canvas.instructure.com/lti/privacy_level": "name_only",
        },
    }
