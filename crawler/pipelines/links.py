"""Where a page leads."""

from contextlib import suppress
from urllib.parse import urljoin

from lxml import etree
from w3lib.url import safe_url_string

from detection.urls import is_web_address

MOST_LINKS = 10_000  # from one page; a year's table of contents has a few thousand


def links_in(html: str, url: str, encoding: str = "utf-8") -> tuple[str, ...]:
    """Absolute http(s) addresses, without fragments or repeats. Queries take the page's encoding, as in a browser."""
    root = etree.fromstring(html.encode(errors="replace"), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    if root is None or any(_forbids_following(meta) for meta in root.iter("meta")):
        return ()
    base = url
    with suppress(ValueError):
        base = urljoin(url, root.xpath("string(//base/@href)").strip())
    links: dict[str, None] = {}
    for target in dict.fromkeys(root.xpath("//a/@href | //area/@href | //frame/@src | //iframe/@src")):
        with suppress(ValueError):
            link = safe_url_string(urljoin(base, target.strip().partition("#")[0]), encoding)
            if link != url and is_web_address(link):
                links[link] = None
        if len(links) == MOST_LINKS:
            break
    return tuple(links)


def _forbids_following(meta: etree._Element) -> bool:
    rules = meta.get("content", "").lower().replace(",", " ").split()
    return meta.get("name", "").lower() == "robots" and ("nofollow" in rules or "none" in rules)
