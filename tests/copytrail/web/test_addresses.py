"""Where the service says that it is, and the names under which it answers."""

import pytest

from copytrail.web.site import Site
from detection.errors import UsageError
from detection.settings import Configuration
from tests.support.service import PASSWORD, Client, Service


@pytest.mark.parametrize(
    ("given", "url", "host"),
    [
        ("", "", ""),
        ("HTTPS://Check.Example.TEST/", "https://check.example.test", "check.example.test"),
        ("https://example.test:443", "https://example.test", "example.test"),
        ("http://example.test:80", "http://example.test", "example.test"),
        ("http://example.test:443", "http://example.test:443", "example.test"),
        ("https://Пример.test:8443", "https://xn--e1afmkfd.test:8443", "xn--e1afmkfd.test"),
        ("https://straße.test", "https://xn--strae-oqa.test", "xn--strae-oqa.test"),
        ("https://example.test.", "https://example.test.", "example.test"),
        ("http://[2001:DB8:0::1]:81", "http://[2001:db8::1]:81", "[2001:db8::1]"),
    ],
)
def test_the_public_address_is_spelt_as_a_browser_sends_it(given, url, host):
    site = Site(Configuration(public_url=given))
    assert (site.public_url, site.public_host) == (url, host)


@pytest.mark.parametrize(
    "given",
    ["a.test", "https://a.test/x", "https://a.test?x", "https://me@a.test", "https://a.test:x", "https://я..test"],
)
def test_a_public_address_that_cannot_work_is_refused(given):
    with pytest.raises(UsageError, match="COPYTRAIL_PUBLIC_URL"):
        Site(Configuration(public_url=given)).link("/")


@pytest.mark.slow
def test_the_link_to_a_new_password_has_the_servers_port_or_the_public_address(tmp_path):
    with Service(tmp_path).serve("--no-worker") as service:
        service.administrator()
        assert (link := service.run("password", "admin").stdout.strip()).startswith(f"{service.url}/")
        assert "new_password1" in Client(service.url).get(link).text
        service.env["COPYTRAIL_PUBLIC_URL"] = "HTTPS://Пример.test:443"
        assert service.run("password", "admin").stdout.startswith("https://xn--e1afmkfd.test/")


@pytest.mark.slow
def test_one_signs_in_through_a_proxy_at_an_oddly_spelt_address(tmp_path):
    with Service(tmp_path).serve("--no-worker") as service:
        service.administrator()
        service.kill()
        service.env["COPYTRAIL_PUBLIC_URL"] = "HTTPS://Пример.test:443/"
        assert "https://xn--e1afmkfd.test/" in service.start("serve", "--port", service.port).stdout.readline()
        # The requests go to loopback, with the headers that a proxy would pass on.
        client, headers = Client(service.url), {"Host": "xn--e1afmkfd.test", "Origin": "https://xn--e1afmkfd.test"}
        (token,) = client.request("GET", "/login", headers=headers, allow_redirects=False).cookies
        headers |= {"Cookie": f"csrftoken={token.value}", "X-CSRFToken": token.value}
        fields = {"username": "admin", "password": PASSWORD}
        reply = client.request("POST", "/login", data=fields, headers=headers, allow_redirects=False)
        assert (reply.status_code, token.secure, "sessionid" in reply.headers["Set-Cookie"]) == (302, True, True)
