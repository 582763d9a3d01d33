"""OpenID Connect's code flow, with PKCE. Authlib checks the state, and the token's signature, nonce and times."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, reduce
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from copytrail.web.campus import User
from copytrail.web.uploads import RefusalError

logger = logging.getLogger(__name__)

TIMEOUT = 10


class Vouched(NamedTuple):
    realm: str
    user: User
    groups: set[str]


def begin(request: HttpRequest, return_url: str, **parameters: str) -> HttpResponse:
    """Send the browser to the provider."""
    with _refusing_failures():
        return _client().authorize_redirect(request, return_url, **parameters)


def finish(request: HttpRequest) -> Vouched:
    """Whom the provider has sent back."""
    configuration = settings.SITE.configuration
    with _refusing_failures():
        metadata = (client := _client()).load_server_metadata()
        if (issuer := metadata["issuer"]).rstrip("/") != configuration.oidc_issuer.rstrip("/"):
            raise ValueError(f"the provider calls itself {issuer}, and COPYTRAIL_OIDC_ISSUER says otherwise")
        expected = {"iss": issuer, "aud": configuration.oidc_client_id}
        options = {name: {"essential": True, "value": value} for name, value in expected.items()}
        token = client.authorize_access_token(request, claims_options=options)
        claims = dict(token["userinfo"])
        # Many providers give the name and the groups only here.
        more = dict(client.userinfo(token=token)) if metadata.get("userinfo_endpoint") else {}
        if not claims["sub"] or more.get("sub", claims["sub"]) != claims["sub"]:
            raise ValueError("the provider's two answers are about different users")
    claims = more | claims
    name = claims.get("name") or " ".join(filter(None, map(claims.get, ("given_name", "family_name"))))
    numbers = _values(claims, configuration.oidc_number_claim)
    user = User(str(claims["sub"]), str(name or claims.get("preferred_username") or ""), "".join(numbers[:1]))
    return Vouched(issuer.rstrip("/"), user, set(_values(claims, configuration.oidc_groups_claim)))


def _values(claims: dict[str, Any], name: str) -> list[str]:
    """Of a claim, or of one inside another, as in `realm_access.roles`."""
    within = reduce(lambda outer, step: outer.get(step) if isinstance(outer, dict) else None, name.split("."), claims)  # type: ignore[arg-type, return-value]
    found = claims.get(name, within)
    return [str(one) for one in (found if isinstance(found, list) else [found]) if isinstance(one, str | int)]


@cache
def _client() -> Any:
    from authlib.integrations.django_client import OAuth  # slow to load, and most services have no provider

    configuration = settings.SITE.configuration
    scope = " ".join(dict.fromkeys(["openid", *configuration.oidc_scopes.replace(",", " ").split()]))
    return OAuth().register(
        "provider",
        client_id=configuration.oidc_client_id,
        client_secret=configuration.oidc_client_secret,
        server_metadata_url=f"{configuration.oidc_issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": scope, "code_challenge_method": "S256", "default_timeout": TIMEOUT},
    )


@contextmanager
def _refusing_failures() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        logger.error("The OpenID provider does not answer: %s", error)
        raise RefusalError("provider_down", 503) from error
    except Exception as error:  # Authlib's errors have no one base: it has changed its JOSE library between versions
        raise RefusalError("sign_in_refused", 403, cause=str(error)[:200] or type(error).__name__) from error
