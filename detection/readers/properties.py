"""What a file says of its own making. Anybody can edit that, so a damaged part is only a missing hint."""

import io
import re
import struct
import zipfile
from datetime import UTC, datetime, timedelta

from detection.readers.errors import UnreadableError
from detection.text.extracted import Properties

LONGEST_NAME, MOST_REVISIONS, LARGEST_PART = 100, 1000, 2 << 20
_DAMAGE = (
    UnreadableError,
    zipfile.BadZipFile,
    struct.error,
    OSError,
    ValueError,
    LookupError,
    OverflowError,
    NotImplementedError,
)
_CODE_PAGE, _AUTHOR, _LAST_AUTHOR, _CREATED = 1, 4, 8, 12
_REVISION = re.compile(rb"<(?:\w+:)?rsid(?:Root)?\s[^<>]{0,200}?val=[\"']([0-9A-Fa-f]{8})")
_PDF_TIME = re.compile(r"(?:D:)?(\d{8})(\d{6})(?:([+-]\d\d)'?(\d\d)?)?")


def office_properties(data: bytes) -> Properties | None:
    """Of a Word, PowerPoint or OpenDocument file. A PDF file's are read while it is open."""
    try:
        if data.startswith(b"PK\x03\x04"):
            return _of_package(data)
        return _of_compound_file(data) if data.startswith(b"\xd0\xcf\x11\xe0") else None
    except _DAMAGE:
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
    """The summary is parsed here, since olefile would follow a damaged count of values for minutes."""
    import olefile

    with olefile.OleFileIO(io.BytesIO(data)) as file:
        stream = file.openstream("\x05SummaryInformation").read(LARGEST_PART)
    section = stream[struct.unpack_from("<I", stream, 44)[0] :]
    count = min(struct.unpack_from("<I", section, 4)[0], 64)
    places = dict(struct.iter_unpack("<II", section[8 : 8 + 8 * count]))

    def number(name: int, layout: str) -> int:
        """A value follows four bytes that give its type. A text begins with its length."""
        return int(struct.unpack_from(layout, section, places[name] + 4)[0]) if name in places else 0

    def text(name: int) -> str:
        page = number(_CODE_PAGE, "<H") or 1252
        written: bytes = section[places.get(name, 0) + 8 :][: number(name, "<I")]
        return written.decode("utf-16-le" if page == 1200 else f"cp{page}", "replace").partition("\0")[0]

    ticks = number(_CREATED, "<Q")  # tenths of a microsecond since 1601
    created = (datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=ticks // 10**7)).isoformat() if ticks else ""
    return _properties(text(_AUTHOR), text(_LAST_AUTHOR), created)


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
