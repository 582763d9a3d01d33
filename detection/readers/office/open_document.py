"""OpenDocument files. Texts, slides and sheets have the same parts, and only `mimetype` tells them apart."""

from detection.readers.accounting import accounted
from detection.readers.errors import locked, unsupported
from detection.readers.flow import assemble
from detection.readers.formats import ODP_TYPE
from detection.readers.ocr import Ocr
from detection.readers.office import crude, odp, odt
from detection.readers.office.package import Package
from detection.text.extracted import ExtractedText


def read(data: bytes, ocr: Ocr) -> ExtractedText:
    package = Package(data, "ODP" if ODP_TYPE in data[:100] else "ODT")
    manifest = package.tree("META-INF/manifest.xml")
    if next(manifest.iter("{*}encryption-data"), None) is not None:
        raise locked()
    media_type = package.read("mimetype")
    if b"spreadsheet" in media_type:
        raise unsupported("spreadsheet")
    items = odp.items_of(package) if ODP_TYPE in media_type else odt.items_of(package)
    return accounted(assemble(items, ocr, package.title("meta.xml")), crude.odt_text(package))
