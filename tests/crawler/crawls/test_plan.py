import pytest

from crawler.crawls.plan import CrawlPlan
from detection.errors import UsageError


@pytest.mark.parametrize(("text", "seconds"), [("90", 90), ("45m", 2700), (" 1.5 H", 5400), ("8d", 691_200)])
def test_times(text, seconds):
    assert CrawlPlan.parse({"urls": "a", "max_time": text}).max_time == seconds


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("depth", "-1"),
        ("max_pages", "0"),
        ("max_pages", "ten"),
        ("max_time", "0"),
        ("overdue", "soon"),
        ("job", "../other"),
        ("sitemap", "file:///sitemap.xml"),
        ("url", "a"),
    ],
)
def test_a_wrong_argument_is_named(name, value):
    with pytest.raises(UsageError, match=name):
        CrawlPlan.parse({"urls": "a", name: value})


def test_a_job_without_a_name_is_known_by_its_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    here, same, other = (
        CrawlPlan.parse({"urls": path}).job for path in ("my news.txt", tmp_path / "my news.txt", "a/my news.txt")
    )
    assert here == same != other
    assert (here.name[:8], here.named) == ("my-news-", False)
