"""From a repository's record to the addresses of its full text."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePosixPath
from urllib.parse import urljoin, urlsplit

from scrapy import Request
from scrapy.http import Response

from crawler.crawls.addresses import Domains, web_address
from crawler.fetching.addresses import site_of
from crawler.fetching.errors import FetchError, status_error
from crawler.fetching.spider import PageSpider
from crawler.oai.protocol import OaiRecord
from detection.messages import Message
from detection.readers import PAGE_SUFFIXES, formats, html
from detection.readers.errors import UnreadableError
from detection.readers.web.metadata import PageMetadata

MOST_FILES = 30  # of one record: a thesis may come a chapter at a time
MOST_LANDING_PAGES = 3
_DOCUMENTS = PAGE_SUFFIXES - set(formats.HTML.suffixes)
_ATTACHMENT = re.compile(r"\.(?:png|jpe?g|gif|tiff?|zip|rar|gz|xlsx?|pptx?|mp[34]|djvu|csv)$", re.IGNORECASE)


async def full_texts(spider: PageSpider, record: OaiRecord, repository: str, domains: Domains) -> list[str]:
    """Its direct links, or else those on its landing page. Raises `FetchError` if there are none."""
    own = _addresses(record.identifiers)
    # A relation elsewhere is another work, such as one that it cites, and must not get this one's author.
    sites = {site_of(repository), *(site_of(url) for url in own if site_of(url) != "doi.org")}
    links = own + [url for url in _addresses(record.relations) if site_of(url) in sites]
    links = list(filter(domains.admit, links))
    if files := [url for url in links if PurePosixPath(urlsplit(url).path).suffix.lower() in _DOCUMENTS]:
        return files[:MOST_FILES]
    loss = FetchError("no_full_text", Message("no_full_text"))
    pages = [url for url in links if not _ATTACHMENT.search(urlsplit(url).path)]
    # A DOI comes last, since it may lead to a publisher's paywall.
    for page in sorted(pages, key=lambda url: site_of(url).endswith("doi.org"))[:MOST_LANDING_PAGES]:
        try:
            response = await spider.download(Request(page))
            if response.status != 200:
                raise status_error(response)
        except FetchError as error:
            loss = error if page == pages[0] else loss
            continue
        if found := list(filter(domains.admit, await spider.in_thread(_linked_from, response))):
            return found[:MOST_FILES]
    raise loss


def _linked_from(response: Response) -> list[str]:
    """The full texts that a landing page names. What is no landing page is the text itself."""
    if formats.binary_format(response.body):
        return [response.url]
    try:
        metadata = PageMetadata(html.parse(getattr(response, "text", "")))
    except UnreadableError:
        return []
    found = []
    for link in metadata.full_texts:
        with suppress(ValueError):
            found.append(urljoin(response.url, link))
    return _addresses(found) if metadata.is_catalogue_page else [response.url]


def _addresses(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(web_address, texts))))
