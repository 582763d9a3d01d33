"""`copytrail doctor`, with the real programs and without them."""

import pytest

from copytrail.cli.main import main
from examples.demo import COPYTRAIL
from examples.search_server import SearchServer
from tests.support.checks import FailingServer, environment, finish, start
from tests.support.requirements import program, translator

pytestmark = pytest.mark.slow


def doctor(*words, env):
    run = finish(start([*COPYTRAIL, "doctor", *words], env))
    return run.code, {line.split()[1]: line for line in run.out.splitlines()[:-1]}


def test_each_fault_comes_with_its_remedy_and_the_remedy_clears_the_alert(tmp_path, monkeypatch):
    translator(), program("tesseract"), program("chromium")
    monkeypatch.setenv("COPYTRAIL_HOME", str(tmp_path))
    (tmp_path / "index.sqlite").write_bytes(b"not an index" * 100)
    with FailingServer({}, answers=0, status=403) as engine:
        env = environment(tmp_path, engine.url, BROWSER="/bin/false", BROWSER_SANDBOX="off")
        code, lines = doctor("--engines", env=env | {"PATH": ""})
    assert (code, len(engine.queries)) == (1, 1)
    remedies = {"index": "import", "translator": "apt install apertium", "OCR": "apt install tesseract-ocr"}
    for part, remedy in (remedies | {"browser": "install chromium", "searxng": "search.formats"}).items():
        assert lines[part].startswith("WRONG")
        assert remedy in lines[part]
    (tmp_path / "index.sqlite").unlink()
    assert main(["status"]) == 1

    with SearchServer({"http://a.test/": "The water rose."}) as engine:
        code, lines = doctor("--engines", env=environment(tmp_path, engine.url, BROWSER_SANDBOX="off"))
    assert (code, [part for part, line in lines.items() if not line.startswith("ok")]) == (0, ["model"]), lines
    assert engine.queries == ["water"]
    assert main(["status"]) == 0


def test_no_engine_is_asked_unless_that_is_wanted(tmp_path):
    with SearchServer({}) as engine:
        _, lines = doctor(env=environment(tmp_path, engine.url, BROWSER="off") | {"PATH": ""})
    assert (engine.queries, "not tried without --engines" in lines["engines"]) == ([], True)
