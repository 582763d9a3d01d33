"""Yandex Search API v2, which wraps the older XML reply in JSON."""

import json
from base64 import b64decode
from dataclasses import dataclass

from lxml import etree
from scrapy import Request
from scrapy.http import Response

from crawler.engines.engine import EMPTY, NO_QUOTA, Engine, Hit, Reply, post, results
from crawler.queries.query import Query
from detection.languages import language_of
from detection.messages import Message

KEY_ERROR = "42"
ERRORS = {
    "15": EMPTY,
    "32": NO_QUOTA,
    "55": Reply("blocked", cause=Message("rate_limit")),
    "100": Reply("blocked", cause=Message("taken_for_robot"), advice="stop"),
}


@dataclass(frozen=True)
class Yandex(Engine):
    folder: str = ""

    name = "yandex"
    default_url = "https://searchapi.api.cloud.yandex.net/v2/web/search"
    default_delay = 0.4  # 10,000 an hour
    needs = ("key", "folder")
    languages = ("ru", "be", "en")

    def request(self, query: Query, page: int) -> Request:
        body = {
            "folderId": self.folder,
            "responseFormat": "FORMAT_XML",
            "query": {
                "searchType": "SEARCH_TYPE_RU"
                if language_of(query.language).script == "cyrillic"
                else "SEARCH_TYPE_COM",
                "queryText": query.text,
                "page": page,
                "fixTypoMode": "FIX_TYPO_MODE_OFF",
            },
            "groupSpec": {"groupMode": "GROUP_MODE_FLAT", "groupsOnPage": query.results, "docsInGroup": 1},
        }
        return post(self.url, body, {"Authorization": f"Api-Key {self.key}"})

    def parse(self, response: Response, query: Query) -> Reply:
        xml = b64decode(json.loads(response.body)["rawData"])
        root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False))
        if (error := root.find("response/error")) is not None:
            code = error.get("code")
            unknown = Reply("failed", cause=Message("numbered_error", number=int(code)))
            return self.refused_key() if code == KEY_ERROR else ERRORS.get(code, unknown)
        return results(
            Hit(
                document.findtext("url"),
                document.xpath("string(title)"),
                " … ".join(part.xpath("string()") for part in document.xpath("passages/passage | headline")),
            )
            for document in root.iter("doc")
        )
