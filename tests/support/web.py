"""A web site on loopback, for tests and benchmarks. It speaks real HTTP and remembers what it was asked."""

import html
import ssl
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


def html_page(text, title="A page", links=(), head=""):
    """An article with a paragraph for each line of the text, between a menu and a footer."""
    paragraphs = "".join(f"<p>{html.escape(line)}</p>\n" for line in text.splitlines() if line.strip())
    menu = "".join(f'<li><a href="{html.escape(link)}">More</a></li>' for link in links)
    return (
        f"<!doctype html><html><head>{head}<title>{html.escape(title)}</title></head><body>"
        f"<nav><ul>{menu}</ul></nav><article>{paragraphs}</article><footer>Contacts</footer></body></html>"
    )


class Visit(NamedTuple):
    path: str
    headers: Message
    time: float


@dataclass(frozen=True)
class Answer:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    hang: bool = False
    drip: bool = False


class Site:
    """Use it in a `with` block. `latency` delays every answer; `tls` is a server-side SSLContext."""

    def __init__(self, host="127.0.0.1", latency=0.0, tls: ssl.SSLContext | None = None):
        self.latency = latency
        self.requests: list[Visit] = []
        self.connections = 0
        self.most_at_once = 0
        """The most requests that waited for their answers at one time."""
        self._open, self._lock = 0, threading.Lock()
        self.answers = {}
        self.refusals = {}
        self.closed = threading.Event()
        self._server = _Server((host, 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True, do_handshake_on_connect=False)
        self.host, self.port = self._server.server_address
        self.origin = f"{'https' if tls else 'http'}://{self.host}:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    def url(self, path="/"):
        return self.origin + path

    def add(self, path, body="", *, status=200, headers=None, content_type=None, delay=0, hang=False, etag=None):
        """Serve the body at the path (with its query, if any), and return its address. Text is sent as UTF-8."""
        content_type = content_type or ("text/html; charset=utf-8" if isinstance(body, str) else "text/html")
        headers = {"Content-Type": content_type} | ({"ETag": etag} if etag else {}) | (headers or {})
        self.answers[path] = Answer(body.encode() if isinstance(body, str) else body, status, headers, delay, hang)
        return self.url(path)

    def add_endless(self, path):
        """A page that never ends, yet is never silent for long enough to be given up. Returns its address."""
        self.answers[path] = Answer(b"", 200, {"Content-Type": "text/html", "Content-Length": None}, drip=True)
        return self.url(path)

    def redirect(self, path, to, status=302):
        return self.add(path, status=status, headers={"Location": to})

    def refuse_once(self, path, status, retry_after):
        self.refusals[path] = Answer(b"", status, {"Retry-After": str(retry_after)})

    def answer(self, path):
        return self.refusals.pop(path, None) or self.answers.get(path, Answer(b"Not found", 404))

    def hold(self, seconds):
        """Keep a request waiting. Returns whether the site has closed meanwhile."""
        with self._lock:
            self._open += 1
            self.most_at_once = max(self.most_at_once, self._open)
        is_closed = self.closed.wait(seconds)
        with self._lock:
            self._open -= 1
        return is_closed

    def remove(self, path):
        del self.answers[path]

    def hits(self, path):
        return sum(visit.path == path for visit in self.requests)

    def wait_for(self, path, seconds=120):
        """Return once the path has been asked for."""
        deadline = time.monotonic() + seconds
        while not self.hits(path):
            assert time.monotonic() < deadline, f"nobody asked for {path}"
            time.sleep(0.02)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def server_bind(self):
        """Without the look-up of its own name that HTTPServer makes."""
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()

    def verify_request(self, *_):
        self.site.connections += 1
        return True

    def handle_error(self, *_):
        """Clients hang up in mid-answer on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        site.requests.append(Visit(self.path, self.headers, time.monotonic()))
        answer = site.answer(self.path)
        if site.hold(None if answer.hang else answer.delay + site.latency):
            self.close_connection = True
            return
        current = any(
            answer.headers.get(validator) and answer.headers[validator] == self.headers[condition]
            for validator, condition in (("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since"))
        )
        body = b"" if current else answer.body
        self.send_response(304 if current else answer.status)
        for name, value in ({"Content-Length": len(body)} | answer.headers).items():
            if value is None:  # a body without a stated length ends with its connection
                self.close_connection = True
            else:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
        while answer.drip and not site.closed.wait(1):
            self.wfile.write(b" ")

    do_POST = do_CONNECT = do_GET  # noqa: N815

    def log_message(self, *_):
        pass
