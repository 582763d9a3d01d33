"""The main commands raise no warning. CI runs this again with the newest Python and libraries."""

import pytest

from tests.support.checks import environment, report_in, write
from tests.support.matching import LIGHTHOUSE
from tests.support.requirements import sentence_model
from tests.support.tour import add_compare_and_check, serve_a_class, succeeds

pytestmark = pytest.mark.slow

AS_ERRORS = {"PYTHONWARNINGS": "error"}


@pytest.mark.parametrize("tour", [add_compare_and_check, serve_a_class])
def test_the_main_commands_raise_no_warning(tour, tmp_path):
    tour(tmp_path, AS_ERRORS)


@pytest.mark.xdist_group("model")
def test_the_sentence_model_raises_no_warning(tmp_path):
    write(tmp_path / "source.txt", LIGHTHOUSE["en"])
    write(tmp_path / "essay.txt", LIGHTHOUSE["ru"])
    options = {"env": environment(tmp_path / "home", SEMANTIC=sentence_model()) | AS_ERRORS, "cwd": tmp_path}
    succeeds("add", "source.txt", **options)
    succeeds("check", "essay.txt", "--out", "out", **options)
    assert {passage["kind"] for passage in report_in(tmp_path / "out")["passages"]} == {"translated"}
