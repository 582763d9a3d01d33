"""From a repository's record to the addresses of its full text: all of its own files, and nobody else's."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response

from crawler.crawls.addresses import Domains, web_address
from crawler.fetching.addresses import site_of
from crawler.fetching.errors import FetchError, status_error
from crawler.fetching.spider import PageSpider
from crawler.oai.landing_pages import (
    ATTACHMENT,
    DOCUMENTS,
    LANDING_PATH,
    FullText,
    LandingPage,
    distinct,
    galley_of,
    handle_of,
    suffix_of,
)
from crawler.oai.protocol import OaiRecord
from detection.messages import Message
from detection.readers import formats
from detection.readers.errors import UnreadableError

MOST_FILES = 200  # of one record: a thesis may come a chapter at a time
MOST_LANDING_PAGES = 3


async def full_texts(
    spider: PageSpider, record: OaiRecord, domains: Domains
) -> tuple[list[FullText], FetchError | None]:
    """The record's files, and the reason if there are none or some may be missing."""
    links = [url for url in _own_links(record) if domains.admit(url) and not ATTACHMENT.search(urlsplit(url).path)]
    if galleys := [url for url in links if galley_of(url)]:
        found, loss = await _galley_files(spider, galleys), None
    else:
        direct = [FullText(url) for url in links if suffix_of(url) in DOCUMENTS]
        # A DOI comes last, since it may lead to a publisher's paywall.
        pages = sorted((url for url in links if suffix_of(url) not in DOCUMENTS), key=_is_doi)
        found, loss = await _from_pages(spider, [url for url in pages if not (direct and _is_doi(url))])
        # Beside a landing page's own list, a file on another site is a publisher's copy or a cited work.
        sites = {site_of(text.url) for text in found}
        found += [text for text in direct if not sites or site_of(text.url) in sites]
    found = [text for text in distinct(found) if domains.admit(text.url)]
    if len(found) > MOST_FILES:
        loss = FetchError("too_large", f"the record has {len(found):,} files, of which {MOST_FILES} are read")
    return found[:MOST_FILES], loss or (None if found else FetchError("no_full_text", Message("no_full_text")))


async def catalogued_files(spider: PageSpider, url: str) -> list[FullText] | None:
    """The files of the paper that a page describes. None if it is no catalogue's page, or cannot be had."""
    try:
        page = await spider.in_thread(_landing_page, await _download(spider, url))
    except FetchError:
        return None
    return (await _galley_files(spider, page.galleys) or page.files) if page and page.describes_a_paper else None


def is_no_full_text(url: str, record: OaiRecord) -> bool:
    """Whether the address is an abstract page, or that of a work which the record only refers to."""
    is_cited = url in _addresses(record.relations) and url not in _own_links(record)
    return is_cited or (suffix_of(url) not in DOCUMENTS and bool(LANDING_PATH.search(urlsplit(url).path)))


def _own_links(record: OaiRecord) -> list[str]:
    """Its identifiers, and those of its relations whose address shows that they belong to one of these.

    DSpace lists as relations whatever a work cites or is part of, while OJS lists an article's galleys there.
    """
    own = _addresses(record.identifiers)
    # DSpace names a record after its item's handle, and a depositor may have typed another item's among these.
    item = record.identifier.rpartition(":")[2]
    if "/" in item and (pages := [url for url in own if url.endswith(f"/{item}")]):
        own = [url for url in own if url in pages or _is_doi(url) or handle_of(url) == item]
    folders = tuple(f"{url.rstrip('/')}/" for url in own if urlsplit(url).path.strip("/"))

    def is_own(url: str) -> bool:
        handle = handle_of(url)
        is_file = suffix_of(url) in DOCUMENTS or galley_of(url)
        is_under = url.replace("/article/download/", "/article/view/").startswith(folders)
        return bool(is_file and is_under) or bool(handle and any(one.endswith(f"/{handle}/") for one in folders))

    return own + [url for url in _addresses(record.relations) if is_own(url) and url not in own]


async def _from_pages(spider: PageSpider, urls: list[str]) -> tuple[list[FullText], FetchError | None]:
    """The files of the first landing page that has any. An address that is no landing page is a text itself."""
    found: list[FullText] = []
    loss, landing_pages = None, 0
    for url in urls:
        if landing_pages == MOST_LANDING_PAGES or (found and _is_doi(url)):
            break
        try:
            response = await _download(spider, url)
        except FetchError as error:
            if loss is None and (url == urls[0] or not _is_doi(url)):
                loss = error
            landing_pages += 1
            continue
        page = await spider.in_thread(_landing_page, response)
        if page is None:
            found.append(FullText(response.url))
        elif files := await _galley_files(spider, page.galleys) or page.files:
            return found + files, loss if _is_doi(url) else None  # a publisher's list is not the repository's
        elif await spider.in_thread(getattr, page, "is_the_text_itself"):
            found.append(FullText(response.url, True))
        else:
            landing_pages += 1
    return found, loss


async def _galley_files(spider: PageSpider, galleys: Iterable[str]) -> list[FullText]:
    """OJS shows a galley in a viewer, which has no text of its own, and gives the file itself under `download`."""
    found = []
    for url, _ in distinct(map(FullText, galleys)):
        file = url.replace("/article/view/", "/article/download/")
        try:
            viewer = await _download(spider, url, dont_redirect=True) if file != url else None
        except FetchError:  # there is no viewer, or else the file's own download will meet the cause and report it
            viewer = None
        page = await spider.in_thread(_landing_page, viewer) if viewer else None
        found.append(FullText((page and page.shown_galley()) or file, True))
    return found


async def _download(spider: PageSpider, url: str, **meta: bool) -> Response:
    response = await spider.download(Request(url, meta=meta))
    if response.status != 200:
        raise status_error(response)
    return response


def _landing_page(response: Response) -> LandingPage | None:
    """None for a file."""
    if formats.binary_format(response.body):
        return None
    links = b", ".join(response.headers.getlist("Link")).decode(errors="replace")
    try:
        return LandingPage(response.url, getattr(response, "text", ""), links)
    except UnreadableError:
        return LandingPage(response.url, "<html></html>", links)


def _is_doi(url: str) -> bool:
    return site_of(url).endswith("doi.org")


def _addresses(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(web_address, texts))))
