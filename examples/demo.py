"""Check the example essay against the sample web, all on loopback: `python -m examples.demo [flags of check]`."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lxml import html

from examples.search_server import SearchServer

EXAMPLES = Path(__file__).resolve().parent
COPYTRAIL = [sys.executable, "-c", "from copytrail.cli.main import main; raise SystemExit(main())"]


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def sample_web() -> Iterator[dict[str, str]]:
    """Serve the sample pages, and give the text at each address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=EXAMPLES / "web")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield {
                f"http://127.0.0.1:{server.server_port}/{page.name}": html.parse(page).getroot().text_content()
                for page in sorted((EXAMPLES / "web").glob("*.html"))
            }
        finally:
            server.shutdown()


def main() -> int:
    with sample_web() as texts, SearchServer(texts) as engine, TemporaryDirectory() as home:
        # None of the user's own settings apply, so neither their index nor their engines are touched.
        settings = {name: value for name, value in os.environ.items() if not name.startswith("COPYTRAIL_")} | {
            "COPYTRAIL_HOME": home,
            "COPYTRAIL_ENGINES": "searxng",
            "COPYTRAIL_SEARXNG_URL": engine.url,
            "COPYTRAIL_SEARXNG_DELAY": "0",
            "COPYTRAIL_ALLOW_PRIVATE_HOSTS": "on",
            "no_proxy": "127.0.0.1",
        }
        print(f"Serving {len(texts)} sample pages and a search engine on this machine.", file=sys.stderr)
        return subprocess.call([*COPYTRAIL, "check", str(EXAMPLES / "essay.txt"), *sys.argv[1:]], env=settings)


if __name__ == "__main__":
    sys.exit(main())
