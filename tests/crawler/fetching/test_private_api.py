"""The private parts of Scrapy and scrapy-playwright that copytrail relies on are as it expects them."""

import inspect
from importlib import import_module

import pytest
from scrapy import Request
from scrapy.core import downloader, scraper
from scrapy.downloadermiddlewares import httpcompression, redirect
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy_playwright import handler

from crawler.fetching import private_api

Handler = handler.ScrapyPlaywrightDownloadHandler


@pytest.mark.parametrize(
    ("function", "parameters"),
    [
        (downloader.Downloader._process_queue, ["self", "slot"]),
        (downloader.Downloader._wait_for_download, ["self", "slot", "request", "queue_dfd"]),
        (downloader.Downloader._latercall, ["self", "slot"]),
        (downloader.Downloader.get_slot_key, ["self", "request"]),
        (downloader.Slot.close, ["self"]),
        (HttpProxyMiddleware._get_proxy, ["self", "url", "orig_type"]),
        (Handler._launch, ["self"]),
        (Handler._maybe_launch_browser, ["self"]),
    ],
)
def test_the_methods_take_what_they_are_given(function, parameters):
    assert list(inspect.signature(function).parameters) == parameters


@pytest.mark.parametrize(
    ("owner", "texts"),
    [
        (downloader, ["self.per_slot_settings", "self.slots", '"concurrency"', '"delay"', '"jitter"']),
        (downloader.Slot, ["concurrency:", "delay:", "jitter:", "queue:", "transferring:", "lastseen:", "latercall:"]),
        (scraper.Slot, ["self.active"]),
        (handler, ["self.context_wrappers", "self.config", "launch_options"]),
        (redirect, [private_api.TOO_MANY_REDIRECTS]),
        (httpcompression, [private_api.TOO_LARGE_UNPACKED]),
    ],
)
def test_the_attributes_and_messages_are_still_there(owner, texts):
    assert [text for text in texts if text not in inspect.getsource(owner)] == []


@pytest.mark.parametrize("name", private_api.ERROR_LOGGERS)
def test_swallowed_errors_go_to_the_loggers_that_are_watched(name):
    assert import_module(name).logger.name == name


def test_a_proxy_without_a_scheme_is_spoken_to_in_http(monkeypatch):
    monkeypatch.setenv("https_proxy", "proxy.test:3128")
    monkeypatch.delenv("no_proxy", raising=False)
    request = Request("https://site.test/")
    private_api.ProxyMiddleware().process_request(request)
    assert request.meta["proxy"] == "http://proxy.test:3128"
