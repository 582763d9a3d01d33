"""Every engine's request goes over real HTTP, to a loopback server."""

from base64 import b64encode
from urllib.parse import unquote_plus

import pytest

from detection.settings import ENGINES
from tests.support.checks import KEEPERS, check, environment, report_in, write
from tests.support.web import Site

pytestmark = pytest.mark.slow

KEY, PASSWORD = "s3cret-key", "pa55word"


def test_every_engine_is_tried_and_no_secret_reaches_the_log_or_the_report(tmp_path):
    entry = "Marsh, A. (2019). Lights. Optics, 4(2). doi:10.5555/1"
    essay, out = write(tmp_path / "essay.txt", KEEPERS, "References", entry), tmp_path / "out"
    with Site() as site:  # it answers 404 to everything
        settings = {f"{name.upper()}_URL": site.url(f"/{name}") for name in ENGINES}
        settings |= {f"{name.upper()}_KEY": KEY for name in ENGINES}
        settings["SEARXNG_URL"] = site.url("/searxng").replace("//", f"//me:{PASSWORD}@")
        env = environment(tmp_path, site.url(), ENGINES=",".join(ENGINES), YANDEX_FOLDER="f", **settings)
        run = check(essay, "--out", out, "-s", "LOG_LEVEL=DEBUG", "-s", "COPYTRAIL_QUERY_BUDGET=40", env=env)
    visits = {unquote_plus(visit.path).replace("?", "/").split("/")[1]: visit.headers for visit in site.requests}
    assert visits.keys() == set(ENGINES)
    assert visits["searxng"]["Authorization"] == f"Basic {b64encode(f'me:{PASSWORD}'.encode()).decode()}"
    assert visits["google"]["X-API-KEY"] == KEY
    assert (run.code, report_in(out)["coverage"]["queries"]["answered"]) == (3, 0)
    assert site.url("/brave") in run.err
    written = run.out + run.err + "".join(file.read_text(encoding="utf-8") for file in out.iterdir())
    assert KEY not in written
    assert PASSWORD not in written
