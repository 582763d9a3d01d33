"""Run the fetching half of the crawler in a process of its own, with a spider that prints each outcome as JSON."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ALLOWED = {"COPYTRAIL_ALLOW_PRIVATE_HOSTS": "on"}


@dataclass
class Run:
    code: int
    errors: str
    pages: dict
    """Each outcome, by the address asked for."""
    ending: dict | None
    """How the spider ended, unless it failed."""


def start(urls, home, settings=None, environment=None, prefix=(), **arguments):
    settings = {"COPYTRAIL_HOME": str(home), "COPYTRAIL_WORKERS": 1} | (settings or {})
    words = [sys.executable, "-m", "tests.support.probe", *map(json.dumps, (settings, arguments | {"urls": [*urls]}))]
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.lower().endswith("_proxy") and not name.startswith("COPYTRAIL_")
    }
    return subprocess.Popen(
        [*prefix, *words],
        cwd=ROOT,
        env=inherited | (environment or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def wait(process, already_read=""):
    try:
        output, errors = process.communicate(timeout=300)
    finally:
        process.kill()
    lines = [json.loads(line) for line in (already_read + output).splitlines()]
    pages = [line for line in lines if "url" in line]
    assert len({page["url"] for page in pages}) == len(pages), "a page has two outcomes"
    ending = next((line for line in lines if "stats" in line), None)
    return Run(process.returncode, errors, {page["url"]: page for page in pages}, ending)


def fetch(urls, home, settings=None, environment=None, **arguments):
    return wait(start(urls, home, settings, environment, **arguments))


def prose(subject, sentences=8):
    """A text long enough to be a page's main text, and different for each subject."""
    return "\n".join(
        f"Survey {number} of {subject} found that the river had moved its bed again, and the old maps were redrawn."
        for number in range(sentences)
    )
