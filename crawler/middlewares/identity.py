"""Tell every site and engine who is asking."""

from importlib.metadata import version

from scrapy import Request
from scrapy.crawler import Crawler

from crawler.configuration import Configuration
from crawler.middlewares.base import Component
from index.errors import UsageError

ROBOT_NAME = "copytrail"


def user_agent(configuration: Configuration) -> str:
    contact = configuration.text("COPYTRAIL_CONTACT")
    if not (contact.isascii() and contact.isprintable()):
        raise UsageError("COPYTRAIL_CONTACT goes into a header: give a mail or web address on one line, in ASCII")
    return f"{ROBOT_NAME}/{version('copytrail')} (text-reuse checker{f'; {contact}' if contact else ''})"


class Identity(Component):
    """Sets the user agent, with the operator's COPYTRAIL_CONTACT in it."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._user_agent = user_agent(Configuration(crawler.settings))

    def process_request(self, request: Request) -> None:
        request.headers["User-Agent"] = self._user_agent
