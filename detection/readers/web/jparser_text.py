"""The second extractor. jparser is Python 2 code, so the two names that it misses are supplied here."""

import sys
import urllib.parse

from detection.readers import html
from detection.readers.ocr import Ocr

sys.modules.setdefault("urlparse", urllib.parse)

import jparser.model  # noqa: E402

jparser.model.unicode = str


def extract(markup: str) -> str:
    try:
        items = jparser.model.PageModel(markup).extract()["content"]
    except Exception:  # noqa: BLE001 - it raises all sorts on pages that it does not understand
        return ""
    return "\n\n".join(
        item["data"] if item["type"] == "text" else html.read(item["data"].decode(), Ocr(looks_at_pictures=False)).text
        for item in items
        if item["type"] != "image"
    )
