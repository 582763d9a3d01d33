"""Serve the dashboard and /metrics. Nothing that a client sends changes anything."""

import ipaddress
import re
import socket
import sys
from collections.abc import Callable, Iterable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

from copytrail.monitoring.charts import PERIODS
from copytrail.monitoring.metrics import exposition
from copytrail.monitoring.page import render
from copytrail.monitoring.snapshot import Snapshot
from crawler.history.store import History
from detection.errors import EXPECTED_ERRORS, CopytrailError
from detection.messages import LANGUAGES

DEFAULT_PERIOD = "30d"
_TEXT = "text/plain; charset=utf-8"
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
_HEADERS = {"Content-Security-Policy": POLICY, "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}


def answer(
    path: str,
    query: str,
    history: History,
    snapshot: Callable[[], Snapshot],
    language: str,
    back: tuple[str, str] | None = None,
) -> tuple[HTTPStatus, str, str]:
    """The status, the type and the body. The query's `lang` overrides `language`.

    `back` is the address and the name of a page to link to.
    """
    given = {name: values[0] for name, values in parse_qs(query).items() if name in ("period", "lang")}
    period, language = PERIODS.get(given.get("period", DEFAULT_PERIOD)), given.get("lang", language)
    if path not in ("/", "/metrics") or period is None or language not in LANGUAGES:
        return HTTPStatus.NOT_FOUND, _TEXT, "The pages here are / and /metrics.\n"
    if path == "/metrics":
        metrics = exposition(snapshot(), history.totals()).decode()
        return HTTPStatus.OK, "text/plain; version=0.0.4; charset=utf-8", metrics
    return HTTPStatus.OK, "text/html; charset=utf-8", render(history, snapshot(), period, language, given, back)


def preferred_language(header: str) -> str:
    """The one of ours that an Accept-Language header rates highest, or else English."""
    wishes = re.findall(r"(?:^|,)\s*([a-z]+)[\w-]*\s*(?:;\s*q=([01](?:\.[0-9]+)?))?", header.lower())
    rated = [(float(weight or 1), language) for language, weight in wishes if language in LANGUAGES]
    return str(max([(0.0, "en"), *rated], key=lambda wish: wish[0])[1])


class Dashboard(ThreadingHTTPServer):
    def __init__(
        self, host: str, port: int, history: History, snapshot: Callable[[], Snapshot], names: Iterable[str] = ()
    ) -> None:
        self.history = history
        self.snapshot = snapshot
        self.names = {name.lower() for name in ("localhost", host, *names)}
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, port), _Handler)
        except OSError as error:
            raise CopytrailError(
                f"cannot listen on {host}, port {port}: {error.strerror}; choose another --port or --host"
            ) from error
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.server_port}/"

    def answers_to(self, host_header: str) -> bool:
        """Whether to serve a request for this host. A web page can point its own name at us (DNS rebinding).

        It cannot do that with a bare address, so those always pass, and names only if they are known.
        """
        try:
            name = urlsplit(f"//{host_header}").hostname or ""
            return name in self.names or ipaddress.ip_address(name) is not None
        except ValueError:
            return False

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Dashboard
    server_version, sys_version = "copytrail", ""
    timeout = 30  # a client that connects and says nothing must not hold a thread for ever

    def do_GET(self) -> None:
        try:
            status, content_type, body = self._answer()
        except EXPECTED_ERRORS as error:
            status, content_type, body = HTTPStatus.INTERNAL_SERVER_ERROR, _TEXT, f"{error}\n"
        data = body.encode(errors="replace")
        self.send_response(status)
        for name, value in {**_HEADERS, "Content-Type": content_type, "Content-Length": str(len(data))}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(data)

    def do_HEAD(self) -> None:
        self.do_GET()

    def _answer(self) -> tuple[HTTPStatus, str, str]:
        if not self.server.answers_to(self.headers.get("Host", "")):
            return HTTPStatus.FORBIDDEN, _TEXT, "Unknown host name. Start the dashboard with --allow-host NAME.\n"
        path, _, query = self.path.partition("?")
        language = preferred_language(self.headers.get("Accept-Language", ""))
        return answer(path, query, self.server.history, self.server.snapshot, language)

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing: a line for every scrape would bury the journal."""
