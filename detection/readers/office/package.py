"""The ZIP container of DOCX and ODT files."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from lxml import etree

from detection.messages import Message
from detection.readers.errors import UnreadableError, damaged, locked
from detection.readers.limits import (
    MAX_FILE_BYTES,
    MAX_PACKING,
    MAX_PARAGRAPHS,
    MAX_UNPACKED_BYTES,
    PACKING_COUNTS_FROM,
    refuse_past,
    refuse_past_bytes,
)

Element: TypeAlias = etree._Element  # noqa: SLF001
BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, OSError, ValueError)
# Without `huge_tree`, libxml2 stops at a depth of 256 or a text of 10 MB. The readers keep limits of their own.
_PARSING = {"resolve_entities": False, "remove_comments": True, "remove_pis": True, "huge_tree": True}


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


class Package:
    def __init__(self, data: bytes, kind: str) -> None:
        self._kind = kind
        self._room = MAX_UNPACKED_BYTES
        with self._explained():
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._entries = {entry.filename.lower().replace("\\", "/"): entry for entry in self._archive.infolist()}
        # zipfile never yields more than an entry's stated size, so a false statement gains nothing.
        markup = [entry for name, entry in self._entries.items() if name.endswith(".xml")]
        unpacked = sum(entry.file_size for entry in markup)
        refuse_past_bytes(MAX_UNPACKED_BYTES, unpacked, "megabytes_of_text")
        if unpacked > max(
            PACKING_COUNTS_FROM, MAX_PACKING * min(len(data), sum(entry.compress_size for entry in markup))
        ):
            raise UnreadableError(Message("bomb", megabytes=unpacked >> 20), "too_large")

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def read(self, name: str) -> bytes:
        """A part's bytes, or none if it is absent."""
        if not (entry := self._entries.get(name.lower())):
            return b""
        if entry.flag_bits & 1:
            raise locked()
        refuse_past_bytes(MAX_FILE_BYTES, entry.file_size)
        with self._explained():
            return self._archive.read(entry)

    def tree(self, name: str) -> Element:
        """A part's XML, or an empty tree if it is absent."""
        with self._explained():
            return etree.fromstring(self._markup(name) or b"<absent/>", etree.XMLParser(**_PARSING))

    def blocks(self, name: str, container: str, usual: Sequence[str]) -> Iterator[Element]:
        """Each child of the `container` element, whole. It is dropped afterwards: a tree is many times its text's size.

        The parser looks up only after one of the `usual` children, but any others are given too.
        """
        parent = None
        with self._explained():
            tags = [f"{{*}}{tag}" for tag in (container, *usual)]
            for _, element in etree.iterparse(io.BytesIO(self._markup(name)), tag=tags, **_PARSING):
                above = element.getparent()
                if parent is None:
                    is_top = above is not None and sum(1 for _ in above.iterancestors()) <= 2
                    parent = above if is_top and local_name(above) == container else None
                    parent = element if parent is None and is_top and local_name(element) == container else parent
                while parent is not None and parent in (above, element) and len(parent) and parent[0] is not element:
                    yield parent[0]
                    del parent[0]
        if parent is None:
            raise damaged(self._kind)

    def title(self, part: str) -> str:
        return str(self.tree(part).findtext(".//{http://purl.org/dc/elements/1.1/}title") or "")

    def _markup(self, name: str) -> bytes:
        self._room -= len(data := self.read(name))  # a part may be named many times, or have any suffix
        refuse_past_bytes(MAX_UNPACKED_BYTES, MAX_UNPACKED_BYTES - self._room, "megabytes_of_text")
        refuse_past(MAX_PARAGRAPHS, data.count(b":p/>") + data.count(b":p>") // 2, "paragraphs")
        return data

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except etree.XMLSyntaxError as error:
            if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
                raise MemoryError from error
            if error.code == etree.ErrorTypes.ERR_RESOURCE_LIMIT:
                raise RecursionError from error
            raise damaged(self._kind) from error
        except BAD_ZIP as error:
            raise damaged(self._kind) from error
