"""The `meta` keys that tell the middlewares what kind of request they have."""

from scrapy import Request

ENGINE = "copytrail_engine"
"""A query to a search engine's configured address."""
PAGE = "copytrail_page"
"""A page for the index. The value is the address as the spider asked for it."""
OUTCOME = "copytrail_outcome"
"""The future on which the spider waits for that page's outcome."""
MAY_BE_PAYWALLED = "copytrail_may_be_paywalled"
"""A paper from a catalogue, whose refusal is no failure."""
CITED = "copytrail_cited"
"""An address from a work's bibliography. Many are dead or closed, which is nothing that an operator could mend."""
ENTRY = "copytrail_entry"
"""What a repository's catalogue says of the page, or None."""
WITH_OCR = "copytrail_with_ocr"
"""A scan whose turn in the queue has come."""
STORED = "copytrail_stored"
"""The metadata of the page's copy in the index, or None."""
RENDERED_HOST = "copytrail_rendered_host"
"""A request made by a page in the browser. The value is that page's host."""


def as_engine_request(request: Request) -> Request:
    """Exempt a request from the guard, robots.txt and throttling, and let its caller see the very first answer.

    It is not redirected, so the exemption cannot reach an address that the user did not configure.
    """
    meta = {
        ENGINE: True,
        "dont_obey_robotstxt": True,
        "dont_retry": True,
        "dont_redirect": True,
        "dont_merge_cookies": True,
        "handle_httpstatus_all": True,
    }
    return request.replace(meta=request.meta | meta, dont_filter=True)
