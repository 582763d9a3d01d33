"""The package works where it is installed, away from the checkout."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.matching import BORROWED
from tests.support.requirements import program
from tests.support.service import Client, Service

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]


def wheel(folder):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT], check=True, capture_output=True
    )
    return next(folder.glob("*.whl"))


def repository(folder):
    program("git")
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("origin", [wheel, repository])
def test_an_installed_copy_checks_a_document(tmp_path, origin):
    home = tmp_path / "venv"
    venv.create(home)
    python = home / "bin" / "python"
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-deps", origin(tmp_path)],
        check=True,
    )
    # The dependencies are borrowed. Their own .pth files are ignored, so the checkout stays out of reach.
    next(home.glob("lib/*/site-packages")).joinpath("dependencies.pth").write_text(sysconfig.get_path("purelib"))
    work = tmp_path / "work"
    work.mkdir()
    text = "\n\n".join(BORROWED[language] for language in ("en", "ru", "zh"))
    for name in ("source.txt", "essay.txt"):
        (work / name).write_text(text)

    def run(*command):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        return subprocess.run(command, cwd=work, env=environment, check=True, capture_output=True, text=True).stdout

    assert str(home) in run(python, "-c", "import crawler; print(crawler.__file__)")
    run(home / "bin" / "copytrail", "add", "source.txt")
    run(home / "bin" / "copytrail", "check", "essay.txt", "--engines", "none", "--out", "out")
    assert json.loads((work / "out" / "report.json").read_text())["shares"]["borrowed"] == 1
    assert "source.txt" in (work / "out" / "report.html").read_text()
    script = "import copytrail; print(copytrail.Library().check('essay.txt', engines=[]).shares.borrowed)"
    assert float(run(python, "-c", script)) == 1
    assert next(home.glob("lib/*/site-packages/copytrail/py.typed"), None)
    if origin is wheel:
        with Service(tmp_path / "home", command=[home / "bin" / "copytrail"]).serve("--no-worker") as service:
            pages = [Client(service.url).get(path) for path in ("/login", "/static/service.css", "/api/v1/docs")]
        assert [page.status_code for page in pages] == [200] * 3
