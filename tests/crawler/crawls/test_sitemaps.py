import gzip

import pytest

from crawler.crawls import sitemaps
from crawler.crawls.sitemaps import SitemapEntries, SitemapError, read_sitemap

AT = "https://example.org/maps/map"
PAGES = SitemapEntries(pages=("https://example.org/a?x=1&y=2", "https://example.org/%D1%8F"))
A, B = "https://example.org/a?x=1&amp;y=2", "https://example.org/я"
URLSET = f"""<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="urn:image">
    <url><loc>\n {A} </loc><image:image><image:loc>https://example.org/a.png</image:loc></image:image></url>
    <url><loc><![CDATA[{B}]]></loc></url><url><loc>ftp://example.org/</loc></url><url><loc/></url></urlset>"""
RSS = f"""<rss version="2.0"><channel><link>https://example.org/</link><item><title>Я</title><link>{A}</link></item>
    <item><guid>{B}</guid></item><item><guid isPermaLink="false">7</guid></item></channel></rss>"""
ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom"><link rel="self" href="/feed"/>
    <entry><id>tag:example.org,2026:1</id><link rel="edit" href="/edit"/><link href="{A}"/></entry>
    <entry><link rel="alternate" href="../я"/></entry></feed>"""
RDF = f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">
    <item><link>{A}</link></item><item><link>{B}</link></item></rdf:RDF>"""


@pytest.mark.parametrize("text", [URLSET, RSS, ATOM, RDF], ids=["urlset", "rss", "atom", "rdf"])
@pytest.mark.parametrize("encoding", ["utf-8", "windows-1251", "utf-16"])
def test_every_kind_in_any_encoding_packed_or_not(text, encoding):
    body = f'<?xml version="1.0" encoding="{encoding}"?>{text}'.encode(encoding)
    assert read_sitemap(AT, body) == read_sitemap(AT, gzip.compress(body)) == PAGES


def test_what_a_careless_server_puts_first_is_passed_over():
    assert read_sitemap(AT, f'\ufeff\n\n<?xml version="1.0"?>{URLSET}'.encode()) == PAGES


def test_a_text_sitemap():
    assert read_sitemap(AT, f"https://example.org/a?x=1&y=2\r\n\r\n{B}\r\n".encode()) == PAGES


def test_an_index_and_a_robots_file_name_further_sitemaps():
    further = SitemapEntries(sitemaps=("https://example.org/1.xml",))
    assert read_sitemap(AT, b"<sitemapindex><sitemap><loc>/1.xml</loc></sitemap></sitemapindex>") == further
    assert read_sitemap("https://example.org/robots.txt", b"User-agent: *\nSITEMAP: /1.xml\n") == further


@pytest.mark.parametrize("body", [b"", b"Not found", b"<html><body>Log in</body></html>", b"\x1f\x8bbroken", b"\0\1"])
def test_anything_else_is_refused(body):
    with pytest.raises(SitemapError):
        read_sitemap(AT, body)


def test_unpacking_has_a_limit(monkeypatch):
    monkeypatch.setattr(sitemaps, "LARGEST_SITEMAP", 2**20)
    with pytest.raises(SitemapError, match="over 1 MB"):
        read_sitemap(AT, gzip.compress(b" " * 2**21))


@pytest.mark.parametrize(
    "shape", ["<urlset><url><loc>{}</loc></url></urlset>", "<rss><item><link>{}</link></item></rss>"]
)
def test_an_entity_cannot_read_a_file(tmp_path, shape):
    (tmp_path / "private").write_text("secret")
    body = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>{shape.format("/a&e;")}'
    assert "secret" not in repr(read_sitemap(AT, body.encode()))
