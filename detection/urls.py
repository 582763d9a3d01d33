"""What counts as a web address, and how a file's is shown. Every part of the program asks here."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath
from urllib.parse import quote, urlsplit

LONGEST_ADDRESS = 8000  # characters; servers refuse more
SUBMISSIONS, LIBRARY = "/submissions", "/library"
"""The web service's works and library are in the index under these paths, which name no folder."""

_UPLOADED = re.compile(rf"(?:{SUBMISSIONS}/(?P<work>[0-9a-f]{{32}})/\d+|{LIBRARY}/[0-9a-f]{{8,}})/(?P<name>.+)", re.S)


def has_web_scheme(text: str) -> bool:
    """Whether the text is meant as a web address, and not as a file's path."""
    return text.lower().startswith(("http://", "https://"))


def is_web_address(url: str) -> bool:
    """Whether it can be fetched: http(s), with a host and a possible port."""
    try:
        parts = urlsplit(url)
        return has_web_scheme(url) and bool(parts.hostname) and parts.port != 0 and len(url) <= LONGEST_ADDRESS
    except ValueError:
        return False


def is_path(url: str) -> bool:
    """Whether the address is a file's. The service's begin with a slash on every system, as do those from Linux."""
    return url.startswith("/") or os.path.isabs(url)


def file_address(path: str | PurePath) -> str:
    """The address of a file or a folder. Windows would put the service's own on a drive."""
    spelt = PurePath(path).as_posix()
    is_of_service = f"{spelt}/".startswith((f"{SUBMISSIONS}/", f"{LIBRARY}/")) and not os.path.lexists(path)
    return spelt if is_of_service else os.path.realpath(path)


def wiki_name(title: str) -> str:
    """A wiki page's title as its address spells it."""
    return quote(title.replace(" ", "_"), safe="/:,()")


def work_at(url: str) -> str:
    """The key of the service's work that has a file at this address, or nothing."""
    return (found["work"] or "") if (found := _UPLOADED.match(url)) else ""


def file_labels(urls: Iterable[str]) -> dict[str, str]:
    """What others may see of each address: a page's in full, and of a path only what tells it from the rest."""
    labels = {url: found["name"] if (found := _UPLOADED.match(url)) else url for url in urls}
    paths = {url: PurePath(url).parts for url, label in labels.items() if label == url and not has_web_scheme(url)}
    depth = 1
    while paths:
        ends = Counter(parts[-depth:] for parts in paths.values())
        # The folder that sets a file apart is shown, and none of those between.
        for url, parts in list(paths.items()):
            if ends[parts[-depth:]] == 1 or depth >= len(parts):
                shown = paths.pop(url)[-depth:]
                labels[url] = "/".join(shown if len(shown) < 3 else (shown[0].strip("/"), "…", shown[-1])).lstrip("/")
        depth += 1
    return labels
