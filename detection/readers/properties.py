"""What a file says of its own making. Anybody can edit that, so a damaged part is only a missing hint."""

import io
import re
import struct
import zipfile
from datetime import UTC, datetime
from typing import Any

from detection.readers.errors import UnreadableError
from detection.text.extracted import Properties

LONGEST_NAME, MOST_REVISIONS, LARGEST_PART = 100, 1000, 2 << 20
_REVISION = re.compile(rb"<(?:\w+:)?rsid(?:Root)?\s[^<>]{0,200}?val=[\"']([0-9A-Fa-f]{8})")
_PDF_TIME = re.compile(r"(?:D:)?(\d{8})(\d{6})(?:([+-]\d\d)'?(\d\d)?)?")


def office_properties(data: bytes) -> Properties | None:
    """Of a Word, PowerPoint or OpenDocument file. A PDF file's are read while it is open."""
    try:
        if data.startswith(b"PK\x03\x04"):
            return _of_package(data)
        return _of_compound_file(data) if data.startswith(b"\xd0\xcf\x11\xe0") else None
    except (UnreadableError, zipfile.BadZipFile, OSError, ValueError, LookupError, OverflowError, struct.error):
        return None


def pdf_properties(author: str, created: str) -> Properties | None:
    time = _PDF_TIME.match(created)
    zone = f"{time[3]}:{time[4] or '00'}" if time and time[3] else ""
    return _properties(author, "", f"{time[1]}T{time[2]}{zone}" if time else "")


def _of_package(data: bytes) -> Properties | None:
    from detection.readers.office.package import BAD_ZIP, parsed

    archive = zipfile.ZipFile(io.BytesIO(data))
    entries = {entry.filename.lower(): entry for entry in archive.infolist() if entry.file_size <= LARGEST_PART}

    def part(name: str) -> bytes:
        try:
            return archive.read(entries[name]) if name in entries else b""
        except (*BAD_ZIP, RuntimeError):  # the last is for a part that has a password
            return b""

    if markup := part("meta.xml"):
        tags = "initial-creator", "creator", "creation-date"
    else:
        markup, tags = part("docprops/core.xml"), ("creator", "lastModifiedBy", "created")
    tree = parsed(markup or b"<absent/>", "XML")
    creator, editor, created = (tree.findtext(f".//{{*}}{tag}") or "" for tag in tags)
    revisions = sorted({one.decode().upper() for one in _REVISION.findall(part("word/settings.xml"))})
    return _properties(creator, editor, created, tuple(revisions[:MOST_REVISIONS]))


def _of_compound_file(data: bytes) -> Properties | None:
    import olefile

    code_page, author, last_author, created = 1, 4, 8, 12
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        summary: dict[int, Any] = file.getproperties("\x05SummaryInformation", convert_time=True)

    def text(number: int) -> str:
        value, page = summary.get(number), summary.get(code_page)
        if isinstance(value, bytes):
            return value.decode(f"cp{page & 0xFFFF if isinstance(page, int) else 1252}", "replace")
        return str(value or "")

    return _properties(text(author), text(last_author), text(created))


def _properties(creator: str, editor: str, created: str, revisions: tuple[str, ...] = ()) -> Properties | None:
    creator, editor = ("".join(filter(str.isprintable, " ".join(one.split()))) for one in (creator, editor))
    found = Properties(creator[:LONGEST_NAME], editor[:LONGEST_NAME], _moment(created), revisions)
    return found if any(found) else None


def _moment(written: str) -> str:
    """In UTC. A time without a zone, as OpenDocument has it, is taken as it stands."""
    try:
        moment = datetime.fromisoformat(written.strip())
        return (moment.astimezone(UTC) if moment.tzinfo else moment).replace(tzinfo=None).isoformat(" ", "seconds")
    except (ValueError, OverflowError):
        return ""
