"""Floors on the project's own texts. They need nothing installed, and catch a gross loss of accuracy only."""

import tomllib
from pathlib import Path

import pytest

from tests.support.matching import passages

CASES = tomllib.loads(Path(__file__).with_name("own_texts.toml").read_text(encoding="utf-8"))["cases"]
each_case = pytest.mark.parametrize("case", CASES, ids=[case["language"] for case in CASES])


def shares_found(case, kind):
    """The shares of the copy and of the honest text before it that are matched, in one work."""
    honest = f"{case['honest']}\n\n"
    found = passages(honest + case[kind], case["source"])
    matched = {at for passage in found for at in range(passage.start, passage.end)}
    false = sum(at < len(honest) for at in matched)
    return (len(matched) - false) / len(case[kind]), false / len(honest)


@each_case
def test_an_edited_copy_is_found(case):
    found, false = shares_found(case, "edited")
    assert found >= 0.95
    assert false == 0


def test_rewordings_are_mostly_found():
    found, false = zip(*(shares_found(case, "reworded") for case in CASES), strict=True)
    assert sum(found) / len(found) >= 0.9
    assert not any(false)


@each_case
def test_an_honest_text_on_the_subject_matches_no_source(case):
    assert not any(passages(case["honest"], other["source"]) for other in CASES)
