"""Each engine's requests and replies: replies written from its documentation, and recorded ones where they exist."""

import json
import time
from base64 import b64encode
from email.utils import formatdate
from urllib.parse import parse_qs, urlsplit
from zipfile import ZipFile

import pytest
from scrapy.http import Response, TextResponse

from crawler.engines.choice import ENGINE_CLASSES
from crawler.engines.engine import Hit
from crawler.queries.query import Query
from tests.support.requirements import public_data

QUERY = Query("light the lamp", "ru", exact=True)
KEY = "s3cret-key"
HIT = Hit("https://example.org/a", "A lamp", "to light the lamp & wait")


def engine(name):
    kind = ENGINE_CLASSES[name]
    return kind(kind.default_url or "http://127.0.0.1:1", 0, KEY if "key" in kind.needs else "")


def read(name, body, status=200, headers=None):
    body = json.dumps(body) if isinstance(body, dict | list) else body
    url = engine(name).request(QUERY, 0).url
    return engine(name).read(TextResponse(url, status, headers, body, encoding="utf-8"), QUERY)


def yandex(inside):
    return {"rawData": b64encode(f"<yandexsearch><response>{inside}</response></yandexsearch>".encode()).decode()}


RESULTS = {
    "searxng": {"results": [{"url": HIT.url, "title": HIT.title, "content": HIT.snippet}], "unresponsive_engines": []},
    "duckduckgo": """<div id="links">
        <div class="web-result result--ad"><a class="result__a" href="https://ads.example/">Buy</a></div>
        <div class="web-result"><a class="result__a"
          href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fexample.org%2Fa&amp;r=1"
          >A <b>lamp</b></a><a class="result__snippet">to <b>light</b> the lamp &amp; wait</a></div></div>""",
    "baidu": """<div id="content_left"><div class="result-op c-container"><h3><a href="/card">Card</a></h3></div>
        <div class="result c-container" mu="https://example.org/a"><h3><a href="https://www.baidu.com/link?url=x"
          >A <em>lamp</em></a></h3><div data-module="abstract">to light the lamp &amp; wait</div></div></div>""",
    "qianfan": {"references": [{"url": HIT.url, "title": HIT.title, "content": HIT.snippet}]},
    "yandex": yandex(
        f"<results><doc><url>{HIT.url}</url><title>A <hlword>lamp</hlword></title>"
        "<passages><passage>to <hlword>light</hlword> the lamp &amp; wait</passage></passages></doc></results>"
    ),
    "google": {"organic": [{"link": HIT.url, "title": HIT.title, "snippet": HIT.snippet}]},
    "brave": {
        "web": {"results": [{"url": HIT.url, "title": HIT.title, "description": "to light the lamp &amp; wait"}]}
    },
    "openalex": {
        "meta": {"count": 1},
        "results": [
            {
                "title": HIT.title,
                "doi": "https://doi.org/10.1/x",
                "best_oa_location": None,
                "primary_location": {"landing_page_url": HIT.url},
                "abstract_inverted_index": {"lamp": [3], "to": [0], "light": [1], "the": [2], "&": [4], "wait": [5]},
            }
        ],
    },
}
EMPTY = {
    "searxng": {"results": [], "unresponsive_engines": []},
    "duckduckgo": '<div id="links"><div class="web-result result--no-result"><p class="no-results"></p></div></div>',
    "baidu": '<div class="content_none"><div class="nors">抱歉</div></div>',
    "qianfan": {"request_id": "1", "references": []},
    "yandex": yandex('<error code="15">none</error>'),
    "google": {"organic": []},
    "brave": {"type": "search", "query": {"original": "x"}},
    "wikipedia": {"query": {"search": []}},
    "openalex": {"meta": {"count": 0}, "results": []},
}


@pytest.mark.parametrize("name", RESULTS)
def test_results(name):
    reply = read(name, RESULTS[name])
    assert (reply.outcome, reply.hits, reply.more) == (
        "results",
        (HIT._replace(may_be_paywalled=name == "openalex"),),
        False,
    )


def test_wikipedia_builds_the_address_in_the_querys_language():
    entry = {"title": "Маяк? (фильм)", "snippet": '<span class="searchmatch">a</span> &quot;b&quot;'}
    (hit,) = read("wikipedia", {"query": {"search": [entry]}}).hits
    assert hit.url == "https://ru.wikipedia.org/wiki/%D0%9C%D0%B0%D1%8F%D0%BA%3F_(%D1%84%D0%B8%D0%BB%D1%8C%D0%BC)"
    assert hit.snippet == 'a "b"'


def test_baidu_falls_back_on_its_redirect():
    (hit,) = read("baidu", RESULTS["baidu"].replace(HIT.url, "null")).hits
    assert hit.url == "https://www.baidu.com/link?url=x"


def test_half_a_character_in_a_snippet_is_dropped():
    (hit,) = read("searxng", '{"results": [{"url": "http://a/", "content": "cut \\ud83d"}]}').hits
    assert hit.snippet == "cut"


SEARCH_ENGINES = [name for name, kind in ENGINE_CLASSES.items() if kind.searches]


@pytest.mark.parametrize(
    ("body", "status", "outcome"),
    [
        ({"responseCode": 100}, 404, "empty"),
        ({"responseCode": 200}, 200, "results"),
        ({"responseCode": 100}, 200, "unrecognised"),
        ({"responseCode": 2}, 500, "failed"),
        ({}, 404, "unrecognised"),
        ("<html>Not found</html>", 404, "unrecognised"),
        ("<html>Welcome</html>", 200, "unrecognised"),
    ],
)
def test_only_the_resolvers_own_code_says_that_a_doi_is_not_registered(body, status, outcome):
    assert read("references", body, status).outcome == outcome


@pytest.mark.parametrize("name", SEARCH_ENGINES)
def test_empty_needs_its_marker(name):
    assert read(name, EMPTY[name]).outcome == "empty"
    odd = ["", "<html><body>Welcome</body></html>", {}, [], "null", {"results": None}, {"results": [{}]}]
    odd += [dict.fromkeys(("results", "organic", "references", "web", "query", "meta", "rawData"), "text")]
    assert [read(name, body).outcome for body in odd] == ["unrecognised"] * len(odd)
    assert engine(name).read(Response("http://a/", body=b"\xff\x00"), QUERY).outcome == "unrecognised"


@pytest.mark.parametrize("name", SEARCH_ENGINES)
def test_statuses(name):
    outcomes = {status: read(name, EMPTY[name], status).outcome for status in (302, 402, 403, 404, 429, 503)}
    assert outcomes == {302: "unrecognised", 404: "unrecognised", 503: "failed"} | dict.fromkeys(
        (402, 403, 429), "blocked"
    )


@pytest.mark.parametrize(
    ("name", "body", "status", "headers", "cause"),
    [
        ("duckduckgo", '<form id="challenge-form"></form>', 202, None, "captcha"),
        ("baidu", "<title>百度安全验证</title>", 200, None, "captcha"),
        ("baidu", "", 302, {"Location": "https://wappass.baidu.com/static/captcha/x"}, "captcha"),
        ("searxng", "Forbidden", 403, None, "search.formats"),
        ("google", {"message": "Not enough credits"}, 400, None, "quota"),
        ("google", {"message": f"bad key {KEY}"}, 401, None, "COPYTRAIL_GOOGLE_KEY"),
        ("brave", {"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422, None, "COPYTRAIL_BRAVE_KEY"),
        ("yandex", yandex('<error code="32">x</error>'), 200, None, "quota"),
        ("yandex", yandex(f'<error code="42">{KEY}</error>'), 200, None, "COPYTRAIL_YANDEX_KEY"),
        ("yandex", yandex('<error code="100">x</error>'), 200, None, "automated queries"),
    ],
)
def test_final_refusals_name_their_cause_and_never_the_key(name, body, status, headers, cause):
    reply = read(name, body, status, headers)
    assert (reply.outcome, reply.advice) == ("blocked", "stop")
    assert cause in reply.cause
    assert KEY not in reply.cause


def test_retry_after_in_seconds_or_as_a_date():
    def wait(value):
        return read("searxng", "", 429, {"Retry-After": value}).retry_after

    assert (wait("7"), wait("soon"), wait(formatdate(0, usegmt=True))) == (7, 0, 0)
    assert 3000 < wait(formatdate(time.time() + 3600, usegmt=True)) <= 3600


def fields(request):
    if request.body.startswith(b"{"):
        return json.loads(request.body)
    form = parse_qs(request.body.decode() or urlsplit(request.url).query)
    return {name: value for name, (value,) in form.items()}


@pytest.mark.parametrize(
    ("name", "expected", "header"),
    [
        ("searxng", {"q": QUERY.text, "format": "json", "pageno": "2", "language": "ru"}, None),
        ("duckduckgo", {"q": QUERY.text, "kl": "ru-ru"}, None),
        ("wikipedia", {"srsearch": QUERY.text, "srlimit": "20", "sroffset": "20"}, None),
        ("openalex", {"search": QUERY.text, "page": "2"}, None),
        ("baidu", {"wd": QUERY.text, "pn": "10"}, None),
        ("qianfan", {"messages": [{"role": "user", "content": QUERY.text}]}, ("Authorization", f"Bearer {KEY}")),
        ("yandex", {"responseFormat": "FORMAT_XML"}, ("Authorization", f"Api-Key {KEY}")),
        ("google", {"q": QUERY.text, "page": 2, "autocorrect": False}, ("X-API-KEY", KEY)),
        ("brave", {"q": QUERY.text, "offset": "1", "spellcheck": "false"}, ("X-Subscription-Token", KEY)),
    ],
)
def test_the_request_for_a_second_page(name, expected, header):
    request = engine(name).request(QUERY, 1)
    assert fields(request).items() >= expected.items()
    assert "light the lamp" in str(fields(request))
    assert KEY not in request.url + repr(engine(name))
    assert header is None or request.headers[header[0]] == header[1].encode()


@pytest.mark.parametrize(
    ("name", "file", "status", "outcome", "hits"),
    [
        ("baidu", "baidu/results_2026.html", 200, "results", 6),
        ("baidu", "baidu/empty_2026.html", 200, "empty", 0),
        ("baidu", "baidu/captcha_2026.html", 200, "blocked", 0),
        ("duckduckgo", "duckduckgo/results.html", 200, "results", 10),
        ("duckduckgo", "duckduckgo/results_with_ad.html", 200, "results", 10),
        ("duckduckgo", "duckduckgo/captcha.html", 202, "blocked", 0),
        ("wikipedia", "mediawiki/results.json", 200, "results", 10),
        ("wikipedia", "mediawiki/error.json", 200, "failed", 0),
        ("yandex", "yandex/v2_results.json", 200, "results", 20),
        ("yandex", "yandex/empty_code15_2017.xml", 200, "empty", 0),
        ("searxng", "searxng/results.json", 200, "results", 2),
        ("searxng", "searxng/results_ru.json", 200, "results", 1),
        ("searxng", "searxng/results_zh.json", 200, "results", 1),
        ("searxng", "searxng/partial.json", 200, "results", 2),
        ("searxng", "searxng/empty.json", 200, "empty", 0),
        ("searxng", "searxng/unresponsive.json", 200, "empty", 0),
        ("searxng", "searxng/json_off_403.html", 403, "blocked", 0),
        ("searxng", "searxng/no_query_400.json", 400, "unrecognised", 0),
    ],
)
def test_recorded_replies(name, file, status, outcome, hits):
    with ZipFile(public_data("engine-replies.zip")) as archive:
        body = archive.read(file)
    reply = read(name, {"rawData": b64encode(body).decode()} if file.endswith(".xml") else body, status)
    assert (reply.outcome, len(reply.hits)) == (outcome, hits)
    assert bool(reply.unresponsive) == ("unresponsive" in file or "partial" in file)
    for hit in reply.hits:
        assert hit.url.startswith("http")
        assert "duckduckgo.com" not in hit.url
        assert hit.title
        assert "<span" not in hit.snippet
    assert not hits or sum(bool(hit.snippet) for hit in reply.hits) >= 0.9 * hits


@pytest.mark.parametrize(("language", "search_lang", "country"), [("be", "ru", "ALL"), ("zh", "zh-hans", "CN")])
def test_brave_is_never_left_to_its_default_of_american_english(language, search_lang, country):
    sent = fields(engine("brave").request(Query("маяк", language), 0))
    assert (sent["search_lang"], sent["country"]) == (search_lang, country)


@pytest.mark.parametrize(
    ("words", "sent"),
    [("灯" * 36, "灯" * 35), ("灯" * 35, "灯" * 35), ("a" * 36, "a" * 36), ("灯" * 34 + " маяк", "灯" * 34)],
)
def test_qianfan_gets_a_whole_phrase_within_its_limit(words, sent):
    (message,) = fields(engine("qianfan").request(Query(words, "zh", exact=True), 0))["messages"]
    assert message["content"] == f'"{sent}"'


def test_searxngs_limiter_gets_the_headers_that_it_wants():
    assert engine("searxng").request(QUERY, 0).headers["Accept-Language"] == b"ru,en;q=0.5"


def test_openalex_prefers_a_repositorys_open_copy():
    publisher = {"is_oa": True, "pdf_url": "http://press.test/a.pdf", "source": {"type": "journal"}}
    repository = {"is_oa": True, "pdf_url": "http://archive.test/a.pdf", "source": {"type": "repository"}}
    closed = {"is_oa": False, "pdf_url": "http://closed.test/a.pdf", "source": {"type": "repository"}}
    page = {"is_oa": True, "landing_page_url": "http://archive.test/a", "source": None}
    works = [
        {"best_oa_location": publisher, "locations": [closed, publisher, repository]},
        {"best_oa_location": publisher, "locations": [closed, page]},
        {"primary_location": {"landing_page_url": "http://press.test/a"}, "locations": [closed, page]},
    ]
    hits = read("openalex", {"meta": {"count": 3}, "results": works}).hits
    assert [hit.url for hit in hits] == [repository["pdf_url"], publisher["pdf_url"], page["landing_page_url"]]
