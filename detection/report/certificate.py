"""The certificate as a PDF file.

It is a part of the report's page, which the page's script keeps up with the review. So the examiner's browser and
this module print the same thing, and a saved review needs no second way to count its shares.
"""

import logging
import re
from functools import cache
from logging.handlers import BufferingHandler
from types import ModuleType

from detection.errors import CopytrailError

CERTIFICATE = re.compile(r'<section id="certificate".*?</section>', re.DOTALL)
_MISSING_GLYPH = re.compile(r"\.notdef.*U\+([0-9A-F]+)")


@cache
def require_typesetter() -> ModuleType:
    try:
        import weasyprint  # it takes a second, and loads Pango
    except OSError as error:
        raise CopytrailError(
            "certificates need the Pango library: install it (`apt install libpango-1.0-0 libpangoft2-1.0-0`, "
            "`brew install pango`), or print the certificate from the report"
        ) from error
    module: ModuleType = weasyprint
    return module


def certificate_pdf(page: str, name: object) -> bytes:
    """The certificate in a report's page. `name` is what an error calls the page."""
    from detection.report.html import asset

    if not (part := CERTIFICATE.search(page)):
        raise CopytrailError(
            f"{name} holds no certificate: name a report.html of this version, or a reviewed copy of it"
        )
    weasyprint = require_typesetter()
    head = f'<meta name="generator" content="copytrail"><style>{asset("certificate.css")}</style>'
    offline = weasyprint.URLFetcher(allowed_protocols=())  # the file may have been edited
    logger, log = logging.getLogger("weasyprint"), BufferingHandler(10_000)
    logger.addHandler(log)
    try:
        # Version 1.4 leaves the maker's name uncompressed, by which the file is known later.
        pdf: bytes = weasyprint.HTML(string=head + part[0], url_fetcher=offline).write_pdf(pdf_version="1.4")
    finally:
        logger.removeHandler(log)
    missing = [chr(int(found[1], 16)) for record in log.buffer if (found := _MISSING_GLYPH.search(record.getMessage()))]
    if letters := "".join(filter(str.isalpha, missing)):
        raise CopytrailError(f"no installed font has the letters {letters[:10]}: install one, such as fonts-noto-cjk")
    return pdf
