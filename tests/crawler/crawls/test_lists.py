import pytest

from crawler.crawls.addresses import Domains, typed_address
from crawler.crawls.lists import read_addresses, read_topics
from detection.errors import CopytrailError, UsageError

RUSSIAN = ("история белорусского языка", "прочность стали при нагреве")
CHINESE = ("中国古代建筑的历史与发展", "人工智能在医学上的应用研究")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("topics", "encoding"),
    [*((RUSSIAN, name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1251", "koi8-r")), (CHINESE, "gbk")],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, topics, encoding, line_end):
    lines = ["", f"  {topics[0]}\t", "# a comment", " ", f'"{topics[1].replace(" ", "  ")}";;', topics[0]]
    (tmp_path / "topics").write_bytes(line_end.join(lines).encode(encoding))
    assert read_topics(tmp_path / "topics") == topics


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("example.org", "https://example.org/"),
        ("//example.org/a", "https://example.org/a"),
        ("HTTP://Example.ORG/Path?b=1&a=2#part", "http://example.org/Path?b=1&a=2"),
        ("www.example.org/my thesis.pdf", "https://www.example.org/my%20thesis.pdf"),
        ("example.org/go?to=http://example.net", "https://example.org/go?to=http://example.net"),
        ("пример.рф/я", "https://xn--e1afmkfd.xn--p1ai/%D1%8F"),
        ("intranet:8080/a", "http://intranet:8080/a"),
        ("example.org:443", "https://example.org:443/"),
        ("localhost", "http://localhost/"),
        ("192.0.2.1/a", "http://192.0.2.1/a"),
        ("[2001:db8::1]:81", "http://[2001:db8::1]:81/"),
        *[(text, None) for text in ("URL", "two words.txt", "ftp://example.org", "mailto:a@example.org", "http://")],
        *[(text, None) for text in ("a@example.org", "/home/a.txt", "./a.txt", "C:\\a.txt", "http://a.org:99999", "[")],
        *[(text, None) for text in ("536", "1.", "3.14", "0x10", "12:30", "1/2", "т.д.", "Sources.")],
    ],
)
def test_addresses_as_people_type_them(typed, address):
    assert typed_address(typed) == address


def test_a_bad_line_is_named_and_the_others_are_kept(tmp_path):
    lines = ["Address", "<https://example.org/a>", "\u200bexample.org/a\u00a0", "example.org/b https://example.org/c"]
    (tmp_path / "urls").write_text("\n".join(lines), encoding="utf-8")
    listed = read_addresses(tmp_path / "urls")
    assert listed.addresses == ("https://example.org/a",)
    assert [problem.split(", ")[1][:6] for problem in listed.problems] == ["line 1", "line 4"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "is empty"), (b"\r\n# only this\r\n", "is empty"), (b"otters", "line 1"), (b"PK\3\4\0\0\0a", "not a text")],
)
def test_a_list_without_an_address_is_refused(tmp_path, content, cause):
    (tmp_path / "urls").write_bytes(content)
    with pytest.raises(CopytrailError, match=cause):
        read_addresses(tmp_path / "urls")


@pytest.mark.parametrize(
    ("domains", "link", "followed"),
    [
        ("", "https://www.example.org/", True),
        ("", "https://blog.example.org/", False),
        ("*.Example.org, https://example.net/", "https://blog.example.org/", True),
        ("example.org example.net", "http://example.net:81/", True),
        ("example.org", "https://notexample.org/", False),
        ("example.org", "https://example.org.example.net/", False),
        ("рф", "https://xn--e1afmkfd.xn--p1ai/", True),
        ("ANY", "https://example.net/", True),
    ],
)
def test_which_links_are_followed(domains, link, followed):
    assert Domains.parse(domains).follow("http://example.org/", link) is followed


def test_a_path_is_not_a_domain():
    with pytest.raises(UsageError, match="not a domain"):
        Domains.parse("example.org/news")
