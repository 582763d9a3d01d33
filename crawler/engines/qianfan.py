"""Baidu's keyed search API, part of its Qianfan platform. It has no pages."""

import json
from dataclasses import replace

from scrapy import Request
from scrapy.http import Response

from crawler.engines.engine import Engine, Hit, Reply, listing, post
from crawler.queries.query import Query
from detection.messages import Message
from detection.text.characters import COMMON_HAN

LONGEST_QUERY = 72  # a Chinese character counts as two. It drops the rest, and so a phrase's closing mark


class Qianfan(Engine):
    name = "qianfan"
    default_url = "https://qianfan.baidubce.com/v2/ai_search/web_search"
    needs = ("key",)
    languages = ("zh",)

    def request(self, query: Query, page: int) -> Request:
        body = {
            "messages": [{"role": "user", "content": _fitted(query).text}],
            "resource_type_filter": [{"type": "web", "top_k": query.results}],
        }
        return post(self.url, body, {"Authorization": f"Bearer {self.key}"})

    def parse(self, response: Response, query: Query) -> Reply:
        reply = json.loads(response.body)
        if reply.get("code"):
            return Reply("failed", cause=Message("api_error"))
        return listing(reply["references"], lambda hit: Hit(hit.get("url"), hit.get("title"), hit.get("content")))


def _fitted(query: Query) -> Query:
    """The query without the last words, or the last Chinese characters, that do not fit."""
    while sum(1 if sign.isascii() else 2 for sign in query.text) > LONGEST_QUERY:
        first_words = "" if COMMON_HAN.match(query.words[-1]) else query.words.rpartition(" ")[0]
        query = replace(query, words=first_words or query.words[:-1])
    return query
