"""The ZIP container of office files and EPUB books."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import takewhile
from operator import is_not
from typing import TypeAlias

from lxml import etree

from detection.messages import Message
from detection.readers.allowance import SECONDS_AN_UNPACKED_MEGABYTE, allow_more
from detection.readers.errors import UnreadableError, damaged, locked
from detection.readers.limits import (
    MAX_FILE_BYTES,
    MAX_PACKING,
    MAX_PARAGRAPHS,
    MAX_UNPACKED_BYTES,
    MEGABYTE,
    PACKING_COUNTS_FROM,
    refuse_past,
    refuse_past_bytes,
)

Element: TypeAlias = etree._Element  # noqa: SLF001
BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, OSError, ValueError)
# Without `huge_tree`, libxml2 stops at a depth of 256 or a text of 10 MB. The readers keep limits of their own.
_PARSING = {"resolve_entities": False, "remove_comments": True, "remove_pis": True, "huge_tree": True}
_MARKUP = (".xml", ".xhtml", ".html", ".htm", ".css")
_PASSES = 2
"""The reader and the crude route each parse the text once."""


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def parsed(markup: bytes, kind: str) -> Element:
    with _explained(kind):
        return etree.fromstring(markup, etree.XMLParser(**_PARSING))


class Package:
    def __init__(self, data: bytes, kind: str) -> None:
        self._kind = kind
        self._room = _PASSES * MAX_UNPACKED_BYTES
        with _explained(kind):
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._entries = {entry.filename.lower().replace("\\", "/"): entry for entry in self._archive.infolist()}
        # zipfile never yields more than an entry's stated size, so a false statement gains nothing.
        markup = [entry for name, entry in self._entries.items() if name.endswith(_MARKUP)]
        unpacked = sum(entry.file_size for entry in markup)
        refuse_past_bytes(MAX_UNPACKED_BYTES, unpacked, "megabytes_of_text")
        if unpacked > max(
            PACKING_COUNTS_FROM, MAX_PACKING * min(len(data), sum(entry.compress_size for entry in markup))
        ):
            raise UnreadableError(Message("bomb", megabytes=unpacked >> 20), "too_large")
        # A long table packs so well that the file's size says nothing of the work.
        allow_more(SECONDS_AN_UNPACKED_MEGABYTE * unpacked / MEGABYTE)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def read(self, name: str) -> bytes:
        """A part's bytes, or none if it is absent."""
        if not (entry := self._entries.get(name.lower())):
            return b""
        if entry.flag_bits & 1:
            raise locked()
        refuse_past_bytes(MAX_FILE_BYTES, entry.file_size)
        with _explained(self._kind):
            return self._archive.read(entry)

    def tree(self, name: str) -> Element:
        """A part's XML, or an empty tree if it is absent."""
        return parsed(self.markup(name) or b"<absent/>", self._kind)

    def elements(self, name: str, tags: Sequence[str]) -> Iterator[Element]:
        """Each element with one of these local names, as soon as it is whole, and at last the root."""
        with _explained(self._kind):
            parser = etree.iterparse(io.BytesIO(self.markup(name)), tag=[f"{{*}}{tag}" for tag in tags], **_PARSING)
            yield from (element for _, element in parser)
            yield parser.root

    def blocks(self, name: str, container: str, usual: Sequence[str], row: str) -> Iterator[Element]:
        """Each child of each `container`, whole. It is dropped afterwards: a tree is many times its text's size.

        A table comes one `row` at a time, each still within the table and its properties. The parser looks up only
        after a row or one of the `usual` children, but any others are given too.
        """
        is_found = False
        for element in self.elements(name, (container, row, *usual)):
            table = element.getparent() if local_name(element) == row else None
            child = element if table is None else table
            body = next((one for one in (child, child.getparent()) if _is_body(one, container)), None)
            if body is not None:
                is_found = True
                yield from _dropped(takewhile(partial(is_not, child), body))
                if table is not None:
                    earlier = takewhile(partial(is_not, element), table)
                    yield from _dropped(one for one in earlier if local_name(one) != "tblPr")
        if not is_found:
            raise damaged(self._kind)

    def title(self, part: str) -> str:
        return str(self.tree(part).findtext(".//{http://purl.org/dc/elements/1.1/}title") or "")

    def markup(self, name: str) -> bytes:
        """A part's bytes, counted against the limits on unpacked text."""
        self._room -= len(data := self.read(name))  # a part may be named many times, or have any suffix
        refuse_past_bytes(MAX_UNPACKED_BYTES, MAX_UNPACKED_BYTES - self._room // _PASSES, "megabytes_of_text")
        refuse_past(MAX_PARAGRAPHS, data.count(b":p/>") + data.count(b":p>") // 2, "paragraphs")
        return data


def _is_body(element: Element | None, container: str) -> bool:
    """Whether it is the document's own container of text, and not that of a document within it."""
    return element is not None and local_name(element) == container and len(list(element.iterancestors())) <= 2


def _dropped(elements: Iterable[Element]) -> Iterator[Element]:
    for element in list(elements):
        yield element
        # To take out a tree that Python still holds, lxml mends its namespaces, in the square of the tree's size.
        element.clear()
        element.getparent().remove(element)


@contextmanager
def _explained(kind: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
            raise MemoryError from error
        if error.code == etree.ErrorTypes.ERR_RESOURCE_LIMIT:
            raise RecursionError from error
        raise damaged(kind) from error
    except BAD_ZIP as error:
        raise damaged(kind) from error
