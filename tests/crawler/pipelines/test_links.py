import pytest

from crawler.pipelines.links import MOST_LINKS, links_in

PAGE = "http://site.example/papers/1"


@pytest.mark.parametrize(
    ("html", "links"),
    [
        ('<a href="2"></a><A HREF=" /about#staff "></A><a href="2#top"></a>', ["/papers/2", "/about"]),
        ('<base href="/archive/"><a href="2"></a>', ["/archive/2"]),
        ('<base href="http://["><a href="2"></a><a href="http://["></a>', ["/papers/2"]),
        ('<frameset><frame src="text.html"></frameset>', ["/papers/text.html"]),
        ('<?xml version="1.0" encoding="koi8-r"?><a href="/я"></a>', ["/%D1%8F"]),
        ('<a href="#top"></a><a href="mailto:a@site.example"></a><a href="javascript:a()"></a><a></a>', []),
        ('<meta name="Robots" content="index, NOFOLLOW"><a href="2"></a>', []),
        ("", []),
        ("<!-- -->", []),
    ],
)
def test_links(html, links):
    assert links_in(html, PAGE) == tuple(f"http://site.example{link}" for link in links)


def test_a_query_takes_the_encoding_of_its_page():
    assert links_in('<a href="/?q=я">', PAGE, "cp1251") == ("http://site.example/?q=%FF",)


def test_there_is_a_limit():
    assert len(links_in("".join(f'<a href="/{number}"></a>' for number in range(MOST_LINKS + 5)), PAGE)) == MOST_LINKS
