"""Small files that once got a wrong verdict. Each folder of faults/ has the command and the bounds on its report."""

import json
from pathlib import Path

import pytest

from copytrail.cli.main import main
from tests.support.requirements import tesseract

CASES = sorted(path.parent for path in Path(__file__).with_name("faults").glob("*/expect.json"))


def test_every_case_is_here():
    assert len(CASES) == 36


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_case_gets_its_right_verdict(case, monkeypatch, capsys):
    if case.name == "picture-of-text":
        tesseract()
    expect = json.loads((case / "expect.json").read_text("utf-8"))
    monkeypatch.chdir(case)
    main([*expect["args"], "--json"])
    report = json.loads(capsys.readouterr().out)
    shares = report["shares"]
    figures = {"reused": 1 - shares["original"], "borrowed": shares["borrowed"], "total_rate": report["total_rate"]}
    for name, value in figures.items():
        assert expect.get(f"min_{name}", -1) <= value <= expect.get(f"max_{name}", 2), name
    assert expect.get("text_holds", "") in report["document"]["text"]
    assert report["document"]["language"] != expect.get("language_is_not")
    assert report["status"] == "complete"
