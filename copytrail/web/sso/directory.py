"""Signing in with the password of an LDAP directory. It is loaded only where one is set, since `ldap` is an extra."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ssl import get_default_verify_paths
from typing import Any

import ldap
from axes.utils import reset
from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest
from ldap.filter import escape_filter_chars, filter_format

from copytrail.web.campus import User
from copytrail.web.models import Examiner
from copytrail.web.site import is_loopback
from copytrail.web.sso import roles
from copytrail.web.uploads import RefusalError
from index.records import folded_name

logger = logging.getLogger(__name__)

REALM = "ldap"
TIMEOUT = 10
LASTING_IDS = ("entryUUID", "objectGUID", "nsUniqueId")
"""Of OpenLDAP, Active Directory and 389. A user name, and so a DN, may be given to somebody else later."""


class DirectoryBackend(ModelBackend):
    """It is asked after the local accounts."""

    def authenticate(self, request: HttpRequest, username: str = "", password: str = "") -> Examiner | None:
        """A refusal is left on the request and not raised, so that a wrong local password still counts as one."""
        if not (username and password):  # a directory takes an empty password for an anonymous visitor's
            return None
        try:
            account = _admitted(username, password)
        except ldap.LDAPError as error:
            logger.error("The directory cannot be used: %s", error)
            request.refusal = "provider_down"
            return None
        except RefusalError as error:
            request.refusal = error.code
            return None
        if account:
            reset(username=folded_name(username))  # the count goes by what was typed, which is not the account's name
        return account


def _admitted(name: str, password: str) -> Examiner | None:
    configuration = settings.SITE.configuration
    wanted = [*LASTING_IDS, "displayName", "cn", "uid", *filter(None, [configuration.ldap_number_attribute])]
    with _connection(configuration.ldap_bind_dn, configuration.ldap_bind_password) as directory:
        query = configuration.ldap_filter.replace("{name}", escape_filter_chars(name))
        # Active Directory adds referrals, which have no DN.
        found = [
            one for one in directory.search_s(configuration.ldap_base, ldap.SCOPE_SUBTREE, query, wanted) if one[0]
        ]
        if len(found) != 1 or not _is_password(found[0][0], password):
            return None
        dn, entry = found[0][0], {key.lower(): values[0] for key, values in found[0][1].items()}

        def text(*attributes: str) -> str:
            return next((entry[one.lower()] for one in attributes if one.lower() in entry), b"").decode(
                errors="replace"
            )

        def is_in(group: str) -> bool:
            member = filter_format("(|(member=%s)(uniqueMember=%s)(memberUid=%s))", [dn, dn, text("uid") or dn])
            with suppress(ldap.NO_SUCH_OBJECT, ldap.INVALID_DN_SYNTAX):  # it may be the name of an OpenID group
                return bool(directory.search_s(group, ldap.SCOPE_BASE, member, ["1.1"]))
            return False

        if not (subject := next((entry[one.lower()] for one in LASTING_IDS if one.lower() in entry), None)):
            raise ldap.LDAPError(f"let the service read one of {', '.join(LASTING_IDS)}")
        user = User(subject.hex(), text("displayName", "cn"), text(configuration.ldap_number_attribute))
        return roles.admit(REALM, user, is_in)


def _is_password(dn: str, password: str) -> bool:
    with suppress(ldap.INVALID_CREDENTIALS, ValueError), _connection(dn, password):
        return True
    return False


@contextmanager
def _connection(dn: str, password: str) -> Iterator[Any]:
    """No password leaves this machine unless the directory's certificate has been checked."""
    configuration = settings.SITE.configuration
    directory = ldap.initialize(url := configuration.ldap_url)
    options: dict[int, object] = {ldap.OPT_REFERRALS: 0, ldap.OPT_NETWORK_TIMEOUT: TIMEOUT, ldap.OPT_TIMEOUT: TIMEOUT}
    options[ldap.OPT_X_TLS_REQUIRE_CERT] = ldap.OPT_X_TLS_DEMAND
    if (
        roots := configuration.ldap_ca_file
        or ldap.get_option(ldap.OPT_X_TLS_CACERTFILE)
        or get_default_verify_paths().cafile
    ):
        options[ldap.OPT_X_TLS_CACERTFILE] = roots
    try:
        for option, value in (options | {ldap.OPT_X_TLS_NEWCTX: 0}).items():
            directory.set_option(option, value)
    except ValueError:
        raise ldap.LDAPError(f"{roots} holds no certificate: see COPYTRAIL_LDAP_CA_FILE") from None
    directory.timeout = TIMEOUT
    try:
        if url.startswith("ldap://") and (configuration.ldap_ca_file or not is_loopback(url)):
            directory.start_tls_s()
        directory.simple_bind_s(dn, password)
        yield directory
    finally:
        with suppress(ldap.LDAPError):
            directory.unbind_s()
