"""WARC and WET files, written by warcio, and MediaWiki dumps."""

import io
from xml.sax.saxutils import escape

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

CAPTURED = "2021-03-04T05:06:07Z"


def warc(*pages, packed=True):
    """Each page has `url` and `body`, and maybe `date`, `status`, `headers`, and its record's `kind` and `marks`."""
    file = io.BytesIO()
    writer = WARCWriter(file, gzip=packed)
    writer.write_record(writer.create_warcinfo_record("sample.warc", {"software": "a test"}))
    for page in pages:
        kind, body = page.get("kind", "response"), page["body"]
        fields = [*({"Content-Type": "text/html"} | page.get("headers", {})).items()]
        http = (
            StatusAndHeaders(page.get("status", "200 OK"), fields, protocol="HTTP/1.1") if kind == "response" else None
        )
        payload = io.BytesIO(body if isinstance(body, bytes) else body.encode())
        dated = {"WARC-Date": page.get("date", CAPTURED)} | page.get("marks", {})
        media = "text/plain" if kind == "conversion" else ""
        writer.write_record(
            writer.create_warc_record(
                page["url"], kind, payload, warc_content_type=media, warc_headers_dict=dated, http_headers=http
            )
        )
    return file.getvalue()


def article(title, *revisions, namespace=0, extra=""):
    """A revision is its wikitext, or a time and the wikitext."""
    dated = (one if isinstance(one, tuple) else (CAPTURED, one) for one in revisions)
    history = "".join(
        f'<revision><timestamp>{time}</timestamp><text xml:space="preserve">{escape(text)}</text></revision>'
        for time, text in dated
    )
    return f"<page><title>{escape(title)}</title><ns>{namespace}</ns>{extra}{history}</page>\n"


def wiki(*articles, base="https://ru.wiki.test/wiki/Заглавная_страница"):
    spaces = '<namespace key="0"/><namespace key="6">Файл</namespace><namespace key="14">Категория</namespace>'
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">\n'
        f"<siteinfo><base>{base}</base><namespaces>{spaces}</namespaces></siteinfo>\n{''.join(articles)}</mediawiki>"
    ).encode()
