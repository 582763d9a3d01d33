"""The classifier alone. Nothing here opens a socket."""

from ipaddress import IPv6Address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.fetching.addresses import is_public
from detection.urls import is_web_address

NOT_PUBLIC = """
    0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 100.100.100.200 127.0.0.1 127.255.255.254 169.254.169.254 172.16.0.1
    172.31.255.255 192.0.0.192 192.0.2.1 192.168.1.1 198.18.0.1 224.0.0.1 239.255.255.250 240.0.0.1 255.255.255.255
    :: ::1 ::127.0.0.1 ::ffff:10.0.0.1 64:ff9b::7f00:1 64:ff9b:1::1 2002:c0a8:101:: 2001::1 2001:db8::1
    fc00::1 fd00:ec2::254 fe80::1 fe80::1%eth0 fec0::1 ff02::1 ff0e::1
"""
PUBLIC = "1.1.1.1 100.63.255.255 172.15.255.255 172.32.0.0 223.5.5.5 2a02:6b8::2:242 ::ffff:1.1.1.1 64:ff9b::101:101"


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", PUBLIC.split())
def test_public(address):
    assert is_public(address)


@given(st.ip_addresses(v=4))
def test_an_address_wrapped_in_ipv6_is_judged_as_itself(address):
    wrapped = [f"::ffff:{address}", f"64:ff9b::{address}", str(IPv6Address(0x2002 << 112 | int(address) << 80))]
    assert {is_public(form) for form in wrapped} == {is_public(str(address))}


@pytest.mark.parametrize("url", ["http://a.example", "HTTPS://a.example:8443/b?c#d", "http://[2001:db8::1]/"])
def test_web_addresses(url):
    assert is_web_address(url)


@pytest.mark.parametrize(
    "url",
    [
        *("file:///a", "ftp://a.example/", "data:text/html,a", "javascript:a()", "ws://a.example/", "a.example/b", ""),
        *("http:///a", "http://[a/", "http://a.example:0/", "http://a.example:99999/", "http://a.example:b/"),
    ],
)
def test_other_addresses(url):
    assert not is_web_address(url)
