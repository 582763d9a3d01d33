"""Indexes on the real search server, and a stand-in that lets the official Elasticsearch client reach it."""

import http.client
import re
import threading
import uuid
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.support.requirements import search_server

ELASTIC_TYPE = re.compile(r"application/vnd\.elasticsearch\+([\w-]+);\s*compatible-with=\d+")


def ask_server(method, path, body=None, headers=None):
    """One request to the real server: its status and body."""
    with closing(http.client.HTTPConnection(urlsplit(search_server()).netloc, timeout=300)) as connection:
        connection.request(method, path, body, headers or {"content-type": "application/json"})
        reply = connection.getresponse()
        return reply.status, reply.read()


@contextmanager
def temporary_index(server=None):
    """An address for COPYTRAIL_INDEX. `server` is a stand-in's `address`; the default is the real server."""
    real = f"opensearch+{search_server()}"
    name = f"test-{uuid.uuid4().hex}"
    try:
        yield f"{server or real}/{name}"
    finally:
        ask_server("DELETE", f"/{name}")


class StandIn(ThreadingHTTPServer):
    """Speaks Elasticsearch's media types and product header, and passes each request on to the real server.

    `intercept(request)` may answer instead, with a status and a body. `requests` keeps every one.
    """

    def __init__(self, product="elasticsearch", tls=None):
        super().__init__(("127.0.0.1", 0), _Request)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.address = f"{product}+{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.intercept = lambda request: None
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Request(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def answer(self):
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.requests.append(self)
        status, body = self.server.intercept(self) or self.pass_on(self.body)
        with suppress(ConnectionError):
            self.send_response(status)
            elastic = ELASTIC_TYPE.match(self.headers.get("accept", ""))
            media_type = "text/html" if body.startswith(b"<") else elastic[0] if elastic else "application/json"
            self.send_header("content-type", media_type)
            self.send_header("x-elastic-product", "Elasticsearch")
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    do_GET = do_PUT = do_POST = answer  # noqa: N815

    def pass_on(self, body):
        media_type = ELASTIC_TYPE.sub(r"application/\1", self.headers.get("content-type", "application/json"))
        return ask_server(self.command, self.path, body or None, {"content-type": media_type})

    def log_message(self, *_):
        pass
