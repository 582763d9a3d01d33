import pytest

from copytrail.options import Options
from detection.errors import CopytrailError, UsageError
from detection.meaning.sentence_model import DEFAULT_MODEL
from detection.settings import Configuration
from tests.support.texts import BEES


def from_values(values):
    return Options.load(values, Configuration.load())


def test_a_spiders_strings_make_the_same_choices_as_flags(tmp_path):
    work = tmp_path / "work, first draft.txt"
    work.write_text(BEES)
    spider = from_values({"max_missing": "0", "own": str(work), "exclude": "a.example, b.example"})
    flags = from_values({"max_missing": 0, "own": [str(work)], "exclude": ["a.example", "b.example"], "method": None})
    for chosen in (spider, flags):
        assert (chosen.matching.max_missing, chosen.rules.excluded) == (0, ("a.example", "b.example"))
        assert [source.url for source in chosen.rules.own] == [str(work)]


def test_a_comma_may_belong_to_an_address():
    addresses = ("https://a.example/wiki/Пушкин,_А._С.", "https://b.example/1,2.html", "c.example")
    assert from_values({"exclude": ",".join(addresses)}).rules.excluded == addresses


@pytest.mark.parametrize(
    ("setting", "model"),
    [("", None), ("0", None), ("OFF", None), ("1", DEFAULT_MODEL), ("on", DEFAULT_MODEL), ("m", "m")],
)
def test_the_semantic_setting(monkeypatch, setting, model):
    monkeypatch.setattr("copytrail.options.sentence_model", lambda name: None)
    monkeypatch.setenv("COPYTRAIL_SEMANTIC", setting)
    assert from_values({}).matching.semantic_model == model


@pytest.mark.parametrize(
    "values",
    [
        {"method": "magic"},
        {"max_missing": "-1"},
        {"report_language": "fr"},
        {"exclude": "no such"},
        {"own": "https://"},
        {"engine": "none"},
    ],
)
def test_a_senseless_value_is_wrong_usage(values):
    with pytest.raises(UsageError):
        from_values(values)


def test_a_missing_template_is_named():
    with pytest.raises(CopytrailError, match=r"gone\.txt"):
        from_values({"template": "gone.txt"})
