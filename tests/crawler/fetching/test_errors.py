import re
from typing import get_args

from crawler.history.counts import EXPECTED_LOSSES
from detection.readers.errors import Cause
from tests.support.fetching import ROOT

NEVER_SHOWN = {"no_prose", "stopped", "needs_javascript", "inaccessible"}


def test_the_page_explains_every_cause_and_says_which_count():
    code = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("crawler/**/*.py"))
    causes = {
        *re.findall(r'(?:FetchError\(|BrokenConnectionError\(|outcome, cause=)\s*"(\w+)"', code),
        *get_args(Cause),
    } - NEVER_SHOWN
    page = (ROOT / "docs" / "fetching.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"^\| `(\w+)` \| (yes|no) \|", page, re.MULTILINE))
    assert rows == {cause: "no" if cause in EXPECTED_LOSSES else "yes" for cause in causes}
