"""Single sign-on, by OpenID Connect or by a directory. The provider says who somebody is, and their groups what."""

from importlib.util import find_spec

from copytrail.web.site import is_protected
from detection.errors import UsageError
from detection.settings import Configuration


def require_sound_settings(configuration: Configuration) -> None:
    """A bad setting is one line at the start, and not a failure at everybody's sign-in."""
    if configuration.oidc_issuer or configuration.oidc_client_id:
        if not is_protected(configuration.oidc_issuer):
            raise UsageError("COPYTRAIL_OIDC_ISSUER must be the provider's address, and begin with https://")
        if not (configuration.oidc_client_id and configuration.oidc_client_secret):
            raise UsageError("OpenID Connect needs COPYTRAIL_OIDC_CLIENT_ID and COPYTRAIL_OIDC_CLIENT_SECRET")
    if configuration.ldap_url:
        if not configuration.ldap_url.startswith(("ldap://", "ldaps://")):
            raise UsageError("COPYTRAIL_LDAP_URL must be an address such as ldaps://ldap.example.org")
        if not configuration.ldap_base:
            raise UsageError("LDAP needs COPYTRAIL_LDAP_BASE, such as ou=people,dc=example,dc=org")
        if "{name}" not in configuration.ldap_filter:
            raise UsageError("COPYTRAIL_LDAP_FILTER must have {name} in it, as (uid={name}) does")
        if not find_spec("ldap"):
            raise UsageError("LDAP needs its library: run `pip install '.[ldap]'` in copytrail's folder")
