import subprocess
import sys

from tests.support.fetching import ROOT


def scrapy(*words):
    command = [sys.executable, "-m", "scrapy", *words]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def test_scrapy_check_points_to_the_right_command():
    result = scrapy("check", "-a", "doc=my essay.txt")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr == "copytrail: nothing was checked. Run: scrapy crawl check -a 'doc=my essay.txt'\n"


def test_an_unknown_spider_is_wrong_usage():
    result = scrapy("crawl", "chekc")
    assert result.returncode == 2
    assert "check or corpus" in result.stderr
    assert "Traceback" not in result.stderr
