"""Baidu's keyed search API, part of its Qianfan platform. It has no pages."""

import json

from scrapy import Request
from scrapy.http import Response

from crawler.engines.engine import Engine, Hit, Reply, listing, post
from crawler.queries.query import Query
from detection.messages import Message


class Qianfan(Engine):
    name = "qianfan"
    default_url = "https://qianfan.baidubce.com/v2/ai_search/web_search"
    needs = ("KEY",)
    languages = ("zh",)

    def request(self, query: Query, page: int) -> Request:
        body = {
            "messages": [{"role": "user", "content": query.text}],
            "resource_type_filter": [{"type": "web", "top_k": query.results}],
        }
        return post(self.url, body, {"Authorization": f"Bearer {self.key}"})

    def parse(self, response: Response, query: Query) -> Reply:
        reply = json.loads(response.body)
        if reply.get("code"):
            return Reply("failed", cause=Message("api_error"))
        return listing(reply["references"], lambda hit: Hit(hit.get("url"), hit.get("title"), hit.get("content")))
