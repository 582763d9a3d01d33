import pytest

from crawler.engines.searcher import EnginePool
from detection.errors import UsageError
from detection.settings import Configuration


def chosen(names=None, languages=("en",), **settings):
    """Nothing is sent: there is no way to download."""
    configuration = Configuration.load({f"COPYTRAIL_{name}": value for name, value in settings.items()})
    return [
        client.engine.name
        for client in EnginePool.open(configuration.with_engines(names), None, lambda *_: None).clients_for(languages)
    ]


def test_the_default_is_the_keyless_engines_that_suit_the_language():
    assert chosen() == ["duckduckgo", "wikipedia", "openalex"]
    assert chosen(languages=["zh"]) == chosen(languages=["ru"]) == ["duckduckgo", "wikipedia"]


def test_a_configured_engine_joins_them_but_baidus_page_must_be_named():
    settings = {"SEARXNG_URL": "http://127.0.0.1:1", "BRAVE_KEY": "k", "BAIDU_URL": "http://127.0.0.1:1"}
    assert chosen(languages=["zh"], **settings) == ["searxng", "brave", "duckduckgo", "wikipedia"]
    assert "openalex" in chosen(languages=["ru"], OPENALEX_KEY="k")
    assert chosen("baidu") == ["baidu"]


def test_the_argument_overrides_the_setting():
    assert chosen(ENGINES=" OpenAlex, wikipedia,", languages=["ru"]) == ["openalex", "wikipedia"]
    assert chosen("None", ENGINES="wikipedia") == []


@pytest.mark.parametrize(
    ("names", "settings", "message"),
    [
        ("bing", {}, "no engine 'bing'"),
        ("none,wikipedia", {}, "beside others"),
        ("searxng", {}, "COPYTRAIL_SEARXNG_URL"),
        ("searxng", {"SEARXNG_URL": "localhost:8888"}, "starts with http"),
        (None, {"YANDEX_KEY": "k"}, "COPYTRAIL_YANDEX_FOLDER"),
        ("brave", {"BRAVE_KEY": "a\nb"}, "COPYTRAIL_BRAVE_KEY"),
        ("wikipedia", {"WIKIPEDIA_DELAY": "-1"}, "COPYTRAIL_WIKIPEDIA_DELAY"),
        ("wikipedia", {"QUERY_LENGTH": "3"}, "COPYTRAIL_QUERY_LENGTH"),
    ],
)
def test_mistakes(names, settings, message):
    with pytest.raises(UsageError, match=message):
        chosen(names, **settings)
