"""The production server: Waitress, with refusals that say what the limit is."""

import json
import time
from typing import Any

from django.core.wsgi import get_wsgi_application
from waitress import create_server
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer
from waitress.utilities import RequestEntityTooLarge

from copytrail.web.limits import MAX_REQUEST_BYTES
from detection.errors import CopytrailError
from detection.readers.limits import MEGABYTE
from detection.system import IS_WINDOWS

THREADS = 8
CONNECTIONS = 400 if IS_WINDOWS else 800
"""A whole course keeps its browsers connected before a deadline. Windows can watch no more than 512 sockets."""
RECEIVED = "X_RECEIVED_AT"


class _TimingParser(HTTPRequestParser):
    """Notes when a request's last byte came, over whatever the client says. Its wait for a thread must not count."""

    def received(self, data: bytes) -> int:
        taken = super().received(data)
        self.headers[RECEIVED] = repr(time.time())
        return taken


def listen(host: str, port: int) -> Any:
    """A server that has its port, and answers once it is `run`."""
    RequestEntityTooLarge.to_response = _too_large  # it is refused before a byte is read, and Django never sees it
    HTTPChannel.parser_class = _TimingParser
    if IS_WINDOWS:  # there the option would let a second server take the same port, with no error
        BaseWSGIServer.set_reuse_addr = lambda _: None
    try:
        options = {"threads": THREADS, "max_request_body_size": MAX_REQUEST_BYTES, "ident": "copytrail"}
        options |= {"connection_limit": CONNECTIONS, "asyncore_use_poll": not IS_WINDOWS}
        return create_server(get_wsgi_application(), host=host, port=port, **options)
    except (OSError, ValueError) as error:
        raise CopytrailError(
            f"cannot listen on {host}, port {port} ({error}): choose another --port or --host"
        ) from error


def address_of(server: Any) -> tuple[str, int]:
    """The host and the port that it got. A name such as `localhost` may have given it several."""
    host, port = (getattr(server, "effective_listen", None) or [(server.effective_host, server.effective_port)])[0]
    return host, int(port)


def _too_large(*_: object) -> tuple[str, list[tuple[str, str]], bytes]:
    message = f"The limit is {MAX_REQUEST_BYTES // MEGABYTE:,} MB at once: send the files in parts."
    return (
        "413 Content Too Large",
        [("Content-Type", "application/json")],
        json.dumps({"code": "too_large", "message": message}).encode(),
    )
