"""The main text of a web page, without its menus and advertisements."""

import trafilatura

from detection.readers import html
from detection.readers.web import jparser_text
from detection.reading import Reading


def read(markup: str) -> Reading:
    title = " ".join((html.parse(markup).findtext(".//title") or "").split())
    if text := trafilatura.extract(markup):
        return Reading(text.replace("\n", "\n\n"), title=title, extractor="trafilatura")
    return Reading(jparser_text.extract(markup), title=title, extractor="jparser")
