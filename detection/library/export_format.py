"""The export format: JSON Lines with a header, a line for each document, and a count that proves the file whole.

It holds only what cannot be derived, so any later version of the analyser, and either store, can take it in.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any, NamedTuple

import msgspec

from detection.corpus.layout import Layout
from detection.corpus.records import encodable, parsed_time
from detection.errors import CopytrailError
from detection.library.batches import PASSED_OVER, Change
from index.records import DocumentMetadata, Provenance, StoredDocument, Visit

FORMAT = 3
_HEADER, _COUNT = "copytrail_export", "documents"


class ExportedDocument(NamedTuple):
    """All that a record is derived from."""

    metadata: DocumentMetadata
    text: str
    layout: Layout


def export_lines(documents: Iterable[StoredDocument]) -> Iterator[bytes]:
    yield _line({_HEADER: FORMAT})
    count = 0
    for stored in documents:
        metadata = stored.metadata
        dates = {"first_seen": metadata.first_seen, "changed_at": metadata.changed_at}
        layout = Layout.loads(stored.layout).plain()
        yield _line(
            {
                "url": metadata.url,
                "title": metadata.title,
                **asdict(metadata.provenance),
                **dates,
                **vars(metadata.visit),
                **layout,
                "text": stored.text,
            }
        )
        count += 1
    yield _line({_COUNT: count})


def format_of(first_line: bytes) -> int | None:
    """The format's number, or None for a file that is not an export."""
    try:
        return msgspec.convert(_object(first_line)[_HEADER], int)
    except (ValueError, KeyError, RecursionError):
        return None


def read_export(lines: Iterable[bytes], name: str) -> Iterator[ExportedDocument | Change]:
    """The documents, and a problem for each damaged line. Raises at once for a file that is no readable export."""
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


def _documents(numbered: Iterator[tuple[int, bytes]], name: str) -> Iterator[ExportedDocument | Change]:
    met, promised = 0, None
    for number, line in numbered:
        try:
            plain = _object(line)
            if plain.keys() == {_COUNT}:
                promised = plain[_COUNT]
                continue
            yield _document(plain)
        except (ValueError, OverflowError, RecursionError, KeyError) as error:
            cause = f"the field {error} is missing" if isinstance(error, KeyError) else f"damaged ({error})"
            yield Change(PASSED_OVER, problem=f"{name}, line {number}: {cause}")
        met += 1
    if promised is None:
        yield Change("", problem=f"{name} ends too soon, so documents may be missing: export or copy it again")
    elif promised != met:
        yield Change("", problem=f"{name} has {met} documents, and was written with {promised}")


def _document(plain: dict[str, Any]) -> ExportedDocument:
    dates = ("first_seen", "changed_at", "last_seen", "vanished_at")
    plain |= {name: parsed_time(msgspec.convert(plain[name], str)) for name in dates if plain[name] is not None}
    visit = msgspec.convert(plain, Visit)
    provenance = msgspec.convert(plain, Provenance)  # format 1 has none of its fields
    derived = {"version": "", "analyser": "", "visit": visit, "provenance": provenance}
    metadata = msgspec.convert(plain | derived, DocumentMetadata)
    text, layout = msgspec.convert(plain["text"], str), Layout.from_plain(plain)
    if not metadata.url or not layout.fits(text):
        raise ValueError("its url is empty, an offset lies outside the text, or a picture is damaged")
    return ExportedDocument(metadata, text, layout)


def _object(line: bytes) -> dict[str, Any]:
    """One line's JSON. It may spell out half of a surrogate pair, which no store takes."""
    plain = json.loads(line.decode("utf-8-sig"))
    return msgspec.json.decode(encodable(json.dumps(plain, ensure_ascii=False)), type=dict[str, Any])


def _line(plain: dict[str, Any]) -> bytes:
    line = json.dumps(plain, ensure_ascii=False)
    for separator in "\x85\u2028\u2029":  # legal in JSON, but some programs end a line there
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line.encode() + b"\n"
