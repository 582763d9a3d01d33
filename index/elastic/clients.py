"""The two official clients behind one call, for each refuses the other's server. Only the one in use is imported."""

import logging
import ssl
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

CONNECTIONS = 8
"""Kept open for threads that call at once."""

# Both log a traceback for every failed request, which `Connection` reports in one line.
for _name in ("opensearch", "elastic_transport"):
    logging.getLogger(_name).setLevel(logging.ERROR)


class Reply(NamedTuple):
    status: int
    body: Any


class NoReplyError(Exception):
    """Nothing came back that a search server would send."""


class Client(Protocol):
    def send(self, method: str, path: str, body: bytes | None, headers: Mapping[str, str], timeout: float) -> Reply: ...

    def close(self) -> None: ...


class ElasticsearchClient:
    def __init__(self, server: str, tls: ssl.SSLContext | None) -> None:
        from elasticsearch import Elasticsearch

        options: dict[str, Any] = {"ssl_context": tls} if tls else {}
        self._client = Elasticsearch(
            server, max_retries=1, retry_on_status=(), connections_per_node=CONNECTIONS, **options
        )

    def send(self, method: str, path: str, body: bytes | None, headers: Mapping[str, str], timeout: float) -> Reply:
        import elasticsearch

        try:
            client = self._client.options(request_timeout=timeout)
            reply = client.perform_request(method, path, headers=headers, body=body)
        except elasticsearch.UnsupportedProductError as error:
            raise NoReplyError("it is not Elasticsearch; for OpenSearch begin the address with opensearch+") from error
        except elasticsearch.ApiError as error:
            return Reply(error.meta.status, error.body)
        except elasticsearch.TransportError as error:
            raise NoReplyError(_first_cause(error)) from error
        return Reply(reply.meta.status, reply.body)

    def close(self) -> None:
        self._client.close()


class OpenSearchClient:
    def __init__(self, server: str, tls: ssl.SSLContext | None) -> None:
        from opensearchpy import OpenSearch

        self._client = OpenSearch(server, ssl_context=tls, max_retries=1, retry_on_status=(), pool_maxsize=CONNECTIONS)

    def send(self, method: str, path: str, body: bytes | None, headers: Mapping[str, str], timeout: float) -> Reply:
        import opensearchpy

        try:
            reply = self._client.transport.perform_request(method, path, body=body, headers=headers, timeout=timeout)
        except opensearchpy.OpenSearchException as error:
            if isinstance(error, opensearchpy.TransportError) and isinstance(error.status_code, int):
                return Reply(error.status_code, error.info)
            raise NoReplyError(_first_cause(error)) from error
        return Reply(200, reply)

    def close(self) -> None:
        self._client.close()


def _first_cause(error: BaseException) -> str:
    """The system's own words, such as "Connection refused", from under the clients' layers of wrapping."""
    while True:
        if isinstance(error, ssl.SSLCertVerificationError):
            return f"its certificate is not trusted: {error.verify_message}; name its CA in COPYTRAIL_INDEX_CA_FILE"
        if isinstance(error, OSError):
            return error.strerror or str(error)
        inner = error.__cause__ or error.__context__
        if inner is None or isinstance(error, ValueError):
            return "its answer is not a search server's"
        error = inner
