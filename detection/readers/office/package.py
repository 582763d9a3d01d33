"""The ZIP container of DOCX and ODT files."""

import io
import lzma
import zipfile
import zlib
from typing import TypeAlias

from lxml import etree

from detection.readers.errors import damaged, locked
from detection.readers.limits import MAX_UNPACKED_BYTES, refuse_past_bytes

Element: TypeAlias = etree._Element  # noqa: SLF001
BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, OSError, ValueError)
PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".emf", ".wmf")


class Package:
    """The XML parts of a file, to be edited and packed again. Pictures and other attachments are left behind."""

    def __init__(self, data: bytes, kind: str) -> None:
        self._kind = kind
        self._trees: dict[str, Element] = {}
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                names = archive.namelist()
                wanted = [
                    entry
                    for entry in archive.infolist()
                    if entry.filename.lower().endswith((".xml", ".rels", "mimetype"))
                ]
                # zipfile never yields more than an entry's stated size, so a false statement gains nothing.
                refuse_past_bytes(MAX_UNPACKED_BYTES, sum(entry.file_size for entry in wanted), "megabytes_of_text")
                if any(entry.flag_bits & 1 for entry in wanted):
                    raise locked()
                self.parts = {}
                for entry in wanted:
                    with archive.open(entry) as part:
                        self.parts[entry.filename] = part.read(entry.file_size)
        except BAD_ZIP as error:
            raise damaged(kind) from error
        self.has_pictures = any(name.lower().endswith(PICTURES) and "thumbnail" not in name.lower() for name in names)

    def tree(self, name: str) -> Element:
        """A part's XML, or an empty tree if it is absent. Changes to the tree are kept."""
        if name not in self.parts:
            return etree.Element("absent")
        if name not in self._trees:
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
            try:
                self._trees[name] = etree.fromstring(self.parts[name], parser)
            except etree.XMLSyntaxError as error:
                raise damaged(self._kind) from error
        return self._trees[name]

    def title(self, part: str) -> str:
        return str(self.tree(part).findtext(".//{http://purl.org/dc/elements/1.1/}title") or "")

    def packed(self) -> bytes:
        """The file's bytes. It empties the package as it goes: a long document's tree is many times its text's size."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name in list(self.parts):
                data = self.parts.pop(name)
                if name in self._trees:
                    data = etree.tostring(self._trees.pop(name), encoding="utf-8")
                archive.writestr(name, data)
        return packed.getvalue()
