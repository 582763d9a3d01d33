import sqlite3
from contextlib import closing

import pytest

from tests.support.campus import Directory, LtiPlatform, Plugin
from tests.support.checks import patched
from tests.support.service import Client, Service, parts

EAGER = patched("import copytrail.web.limits as limits", "limits.CHORES_EVERY = 0.5")


class Campus(Service):
    def sql(self, statement, *values):
        """For moving a row's time, where a test cannot wait for hours or days."""
        with closing(sqlite3.connect(self.home / "service/service.sqlite", timeout=60)) as database, database:
            return database.execute(statement, values).fetchall()

    def signed_on(self, subject, path="/sso/", client=None, **claims):
        """A browser that has been to the OpenID provider, with its last `response`."""
        client = client or Client(self.url)
        client.request("PUT", f"{self.provider}/users/{subject}", json={"name": subject} | claims).raise_for_status()
        client.response = client.request("POST", client.get(path).url, data={"sub": subject})
        return client


@pytest.fixture(scope="session")
def provider():
    mock = pytest.importorskip("oidc_provider_mock")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # the provider's own, which has no HTTPS
        with mock.run_server_in_thread(require_nonce=True) as server:
            yield f"http://127.0.0.1:{server.server_port}"


@pytest.fixture(scope="session")
def directory(tmp_path_factory):
    pytest.importorskip("ldap", reason="the ldap extra is not installed: pip install '.[ldap]'")
    with Directory(tmp_path_factory.mktemp("directory")) as directory:
        yield directory


@pytest.fixture(scope="session")
def campus(tmp_path_factory, provider, directory):
    """One service for all these tests. They keep apart by their names, their courses and their texts."""
    settings = {
        "OIDC_ISSUER": provider,
        "OIDC_CLIENT_ID": "copytrail",
        "OIDC_CLIENT_SECRET": "known to both",
        "OIDC_NUMBER_CLAIM": "university.number",
        "LDAP_URL": directory.url,
        "LDAP_BASE": directory.BASE,
        "LDAP_BIND_DN": directory.READER,
        "LDAP_BIND_PASSWORD": directory.READERS_PASSWORD,
        "LDAP_CA_FILE": directory.certificate,
        "LDAP_NUMBER_ATTRIBUTE": "employeeNumber",
        "ADMINISTRATOR_GROUPS": "operators",
        "EXAMINER_GROUPS": f"lecturers; cn=lecturers,{directory.BASE}",
    }
    with Campus(tmp_path_factory.mktemp("campus"), command=EAGER, WORKERS=1, **settings).serve() as service:
        service.provider = provider
        service.administrator().post("/admin/library", {"first.txt": parts("the first book")})
        service.admin.settled("/admin/library")
        yield service


@pytest.fixture(scope="session")
def lms(campus):
    with LtiPlatform(campus, "The platform") as platform:
        platform.register().raise_for_status()
        yield platform


@pytest.fixture(scope="session")
def plugin(campus, lms):
    """Of the same platform."""
    return Plugin(campus, lms.page)
