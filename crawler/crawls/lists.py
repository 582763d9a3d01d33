"""The user's lists of topics and addresses: one entry a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from crawler.crawls.addresses import typed_address
from detection.errors import CopytrailError
from detection.readers.plain import decode

LARGEST_LIST = 200 * 2**20  # some three million addresses
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\x1a]")
# Spreadsheets quote a cell and pad its row with separators, and mail programs put an address in angle brackets.
_WRAPPED = re.compile(r'"(.*)"|<(.*)>')
_SEVERAL_COLUMNS = re.compile(r"\t|[\s,;]\"?https?://", re.IGNORECASE)


@dataclass(frozen=True)
class AddressList:
    addresses: tuple[str, ...]
    problems: tuple[str, ...]
    """One for each line that is not an address."""


def read_topics(path: Path) -> tuple[str, ...]:
    topics = tuple(dict.fromkeys(" ".join(entry.split()) for _, entry in _entries(path)))
    if not topics:
        raise CopytrailError(f"{path}: the list is empty; write one topic a line")
    return topics


def read_addresses(path: Path) -> AddressList:
    addresses: dict[str, None] = {}
    problems = []
    for number, entry in _entries(path):
        if not _SEVERAL_COLUMNS.search(entry) and (address := typed_address(entry)):
            addresses[address] = None
        else:
            problems.append(f"{path}, line {number}: {entry[:80]!r} is not one http(s) address; correct or delete it")
    if not addresses:
        raise CopytrailError(problems[0] if problems else f"{path}: the list is empty; write one address a line")
    return AddressList(tuple(addresses), tuple(problems))


def _entries(path: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(_text(path).splitlines(), 1):
        entry = _INVISIBLE.sub("", line).strip().strip(",;\t ")
        if wrapped := _WRAPPED.fullmatch(entry):
            entry = (wrapped[1] or wrapped[2] or "").strip()
        if entry and not entry.startswith("#"):
            yield number, entry


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_LIST + 1)
    except OSError as error:
        raise CopytrailError(f"{path}: {error.strerror}; name a text file with one entry a line") from error
    if len(data) > LARGEST_LIST:
        raise CopytrailError(f"{path}: a list may hold {LARGEST_LIST // 2**20} MB; split it among several jobs")
    if "\0" in (text := decode(data)):
        raise CopytrailError(f"{path}: this is not a text file; save the list as text, one entry a line")
    return text
