import pytest

from detection.judging.rules import covers


@pytest.mark.parametrize(
    ("pattern", "url", "covered"),
    [
        ("example.org", "https://example.org/a", True),
        ("Example.ORG", "http://ru.example.org:8080/a", True),
        ("www.example.org", "https://example.org/", True),
        ("*.example.org", "https://ru.example.org/", True),
        ("пример.рф", "https://xn--e1afmkfd.xn--p1ai/a", True),
        ("example.org", "https://notexample.org/", False),
        ("example.org", "https://example.org.evil.example/", False),
        ("example.org", "https://other.example/example.org", False),
        ("example.org", "/library/example.org", False),
        ("https://example.org/a", "http://www.example.org/a/#top", True),
        ("example.org/a", "https://example.org/a/b", True),
        ("https://example.org/a", "https://example.org/ab", False),
        ("https://example.org/Бобр", "https://example.org/%D0%91%D0%BE%D0%B1%D1%80", True),
        ("https://example.org/?id=1", "https://example.org/?id=1", True),
        ("https://example.org/?id=1", "https://example.org/?id=2", False),
        ("http://127.0.0.1:81/a", "http://127.0.0.1:82/a", False),
        ("/library/2020", "/library/2020/a.docx", True),
        ("/library/2020", "/library/20201/a.docx", False),
        ("/library", "https://example.org/library", False),
    ],
)
def test_what_a_pattern_covers(pattern, url, covered):
    assert covers(pattern, url) is covered
