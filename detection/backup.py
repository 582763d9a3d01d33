"""The export format: JSON Lines with a header, a line for each document, and a count that proves the file whole.

It holds only what cannot be derived, so any later version of the analyser, and either store, can take it in.
"""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

from detection.entries import Entry, Layout, derive, encodable, timestamp
from detection.text.spans import Span
from index.errors import CopytrailError
from index.records import Listing, Stored, Visit

FORMAT = 1
_HEADER, _COUNT = "copytrail_export", "documents"
Kind = TypeVar("Kind")


class Saved(NamedTuple):
    listing: Listing
    text: str
    layout: Layout


class Fault(NamedTuple):
    """A line that cannot be used, or an end that comes too soon."""

    problem: str
    is_line: bool = True


def export_lines(documents: Iterable[Stored]) -> Iterator[bytes]:
    yield _line({_HEADER: FORMAT})
    count = 0
    for stored in documents:
        listing = stored.listing
        dates = {"first_seen": listing.first_seen, "changed_at": listing.changed_at}
        layout = Layout.loads(stored.layout)._asdict()
        yield _line(
            {"url": listing.url, "title": listing.title, **dates, **vars(listing.visit), **layout, "text": stored.text}
        )
        count += 1
    yield _line({_COUNT: count})


def format_of(first_line: bytes) -> int | None:
    """None for a file that is not an export."""
    try:
        return _typed(_object(first_line)[_HEADER], int)
    except (ValueError, KeyError):
        return None


def read_export(lines: Iterable[bytes], name: str) -> Iterator[Saved | Fault]:
    """Raises at once for a file that is not an export that this version can read."""
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip(b"\xef\xbb\xbf \t\r\n"))
    found = format_of(next(numbered, (0, b""))[1])
    if found is None:
        raise CopytrailError(
            f"{name} is not an export in UTF-8, whose first line is {json.dumps({_HEADER: FORMAT})}:"
            " make one with `copytrail export FILE`"
        )
    if found > FORMAT:
        raise CopytrailError(f"{name} has export format {found}, and this copytrail reads {FORMAT}: upgrade copytrail")
    return _documents(numbered, name)


def restore(saved: Saved) -> Entry:
    return derive(*saved)


def _documents(numbered: Iterator[tuple[int, bytes]], name: str) -> Iterator[Saved | Fault]:
    met, promised = 0, None
    for number, line in numbered:
        try:
            plain = _object(line)
            if plain.keys() == {_COUNT}:
                promised = plain[_COUNT]
                continue
            yield _saved(plain)
        except KeyError as error:
            yield Fault(f"{name}, line {number}: the field {error} is missing")
        except (ValueError, OverflowError) as error:
            yield Fault(f"{name}, line {number}: damaged ({error})")
        met += 1
    if promised is None:
        yield Fault(f"{name} ends too soon, so documents may be missing: export or copy it again", is_line=False)
    elif promised != met:
        yield Fault(f"{name} has {met} documents, and was written with {promised}", is_line=False)


def _saved(plain: dict[str, Any]) -> Saved:
    url, title, text, etag, last_modified = (
        encodable(_typed(plain[field], str)) for field in ("url", "title", "text", "etag", "last_modified")
    )
    first_seen, changed_at, last_seen = (_time(plain[field]) for field in ("first_seen", "changed_at", "last_seen"))
    vanished_at = None if plain["vanished_at"] is None else _time(plain["vanished_at"])
    links = (
        None if plain["links"] is None else tuple(encodable(_typed(link, str)) for link in _typed(plain["links"], list))
    )
    hidden = [_offsets(span, text) for span in _typed(plain["hidden"], list)]
    layout = Layout(_offsets(plain["page_starts"], text), tuple(Span(start, end) for start, end in hidden))
    if not url:
        raise ValueError("its url is empty")
    visit = Visit(last_seen, etag, last_modified, links, vanished_at)
    return Saved(Listing(url, "", "", title, first_seen, changed_at, visit), text, layout)


def _object(line: bytes) -> dict[str, Any]:
    try:
        plain: dict[str, Any] = _typed(json.loads(line.decode("utf-8-sig")), dict)
    except RecursionError:
        raise ValueError("nested too deeply") from None
    return plain


def _offsets(values: object, text: str) -> tuple[int, ...]:
    offsets = tuple(_typed(value, int) for value in _typed(values, list))
    if not all(0 <= offset <= len(text) for offset in offsets):
        raise ValueError("an offset lies outside the text")
    return offsets


def _time(value: object) -> str:
    moment = datetime.fromisoformat(_typed(value, str))
    return timestamp(moment if moment.tzinfo else moment.replace(tzinfo=UTC))


def _typed(value: object, kind: type[Kind]) -> Kind:
    if not isinstance(value, kind):
        raise ValueError(f"{str(value)[:40]} stands where a {kind.__name__} belongs")
    return value


def _line(plain: dict[str, Any]) -> bytes:
    line = json.dumps(plain, ensure_ascii=False)
    for separator in "\x85\u2028\u2029":  # legal in JSON, but some programs end a line there
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line.encode() + b"\n"
