"""Addresses as people type them, and which of them a crawl may follow."""

import re
from dataclasses import dataclass
from urllib.parse import urldefrag, urlsplit

from w3lib.url import safe_url_string

from crawler.fetching.addresses import site_of
from detection.errors import UsageError
from detection.urls import is_web_address

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)  # not the colon before a port
_HOST = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*\.?|[0-9a-f:.]+")
_NUMERIC = re.compile(r"[0-9.]+")
_NUMERIC_OR_LOCAL = re.compile(r"localhost|[0-9.]+|.*:.*")


def web_address(text: str) -> str | None:
    """An absolute http(s) address in one spelling, without its fragment; None if the text is not one."""
    try:
        url = safe_url_string(urldefrag(text.strip()).url)
        parts = urlsplit(url)
        sound = is_web_address(url) and _HOST.fullmatch(parts.hostname or "")
    except ValueError:
        return None
    return parts._replace(path=parts.path or "/").geturl() if sound else None


def typed_address(text: str) -> str | None:
    """As `web_address`, but the scheme may be left out: https, or http for a number, localhost or an unusual port."""
    if _SCHEME.match(text):
        return web_address(text)
    if not (url := web_address(f"http://{text.removeprefix('//')}")) or text.startswith(("/.", ".")):
        return None
    parts = urlsplit(url)
    host = parts.hostname or ""
    if parts.username or host.endswith(".") or not ("." in host or parts.port or host == "localhost"):
        return None  # a mail address, an abbreviation, or a bare word such as a column's heading
    if _NUMERIC.fullmatch(host) and not text.removeprefix("//").startswith(host):
        return None  # a row's number or a price: URL parsers read 536 as the host 0.0.2.24
    plain = parts.port != 443 and (parts.port or _NUMERIC_OR_LOCAL.fullmatch(host))
    return url if plain else parts._replace(scheme="https").geturl()


@dataclass(frozen=True)
class Domains:
    """The domains that a crawl may fetch from. With no names, links stay on their own site."""

    names: tuple[str, ...] = ()
    anywhere: bool = False

    @classmethod
    def parse(cls, text: str) -> "Domains":
        words = text.replace(",", " ").split()
        if [word.lower() for word in words] == ["any"]:
            return cls(anywhere=True)
        names = set()
        for word in words:
            url = web_address(word if "://" in word else f"http://{word.lstrip('*.')}")
            if url is None or urlsplit(url).path != "/":
                raise UsageError(f"domains holds {word!r}, which is not a domain: write example.org,example.net or any")
            names.add(site_of(url))
        return cls(tuple(sorted(names)))

    def admit(self, url: str) -> bool:
        site = site_of(url)
        return not self.names or any(site == name or site.endswith(f".{name}") for name in self.names)

    def follow(self, page: str, link: str) -> bool:
        return self.admit(link) if self.names or self.anywhere else site_of(link) == site_of(page)
