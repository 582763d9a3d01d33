"""Proxies from the environment: http_proxy, https_proxy and no_proxy."""

from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware


class Proxies(HttpProxyMiddleware):
    """Reads `https_proxy=host:3128` as curl does. Scrapy's own would speak TLS to that proxy."""

    def _get_proxy(self, url: str, orig_type: str) -> tuple[bytes | None, str]:
        return super()._get_proxy(url, "http")
