import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from detection.analysis.analyser import analyse
from detection.languages import cognates
from detection.matching.matcher import Matcher
from detection.matching.options import MatchOptions
from tests.support.matching import BORROWED, OTHER, OWN, passages
from tests.support.requirements import translator


@pytest.mark.parametrize(
    ("belarusian", "russian"),
    [
        ("дзяржава", "держава"),
        ("тэрыторыя", "территория"),
        ("вуліца", "улица"),
        ("урач", "врач"),
        ("палітычны", "политический"),
        ("шчотка", "щетка"),
    ],
)
def test_spelling_rules_lead_to_the_russian_cognate(belarusian, russian):
    assert cognates.skeleton(belarusian) == cognates.skeleton(russian)


@pytest.mark.parametrize(("ours", "theirs"), [("be", "ru"), ("ru", "be")])
def test_a_translation_is_found_in_both_directions_with_offsets_in_the_originals(ours, theirs):
    translator()
    document, source = f"{OWN[ours]} {BORROWED[ours]}", f"{BORROWED[theirs]} {OTHER[theirs]}"
    (passage,) = passages(document, source)
    assert (passage.kind, passage.by_meaning) == ("translated", False)
    assert document[passage.start : passage.end] == BORROWED[ours]
    assert source[passage.source_start : passage.source_end] == BORROWED[theirs]


def test_belarusian_matches_belarusian_up_to_inflection():
    translator()
    document = "Аб'ёмныя даследаванні ўніверсітэта змянілі гісторыю старажытнага горада."
    (passage,) = passages(document, "Гісторыя старажытных гарадоў зменена аб’ёмным даследаваннем ва унiверсiтэце.")
    assert (passage.kind, passage.end) == ("reworded", len(document))
    assert passage.similarity > 0.8


def test_without_apertium_spelling_still_matches_and_the_report_names_the_package(tmp_path):
    for language in ("be", "ru"):
        (tmp_path / f"{language}.txt").write_text(BORROWED[language])
    program = "import sys; from copytrail.cli.main import main; sys.exit(main())"
    run = subprocess.run(
        [sys.executable, "-c", program, "compare", "--json", tmp_path / "be.txt", tmp_path / "ru.txt"],
        env=os.environ | {"PATH": ""},
        capture_output=True,
    )
    report = json.loads(run.stdout)
    assert (run.returncode, report["status"]) == (3, "incomplete")
    assert "apertium-bel-rus" in report["problems"][0]
    assert report["shares"]["borrowed"] > 0.7
    assert {passage["kind"] for passage in report["passages"]} == {"translated"}


def test_a_source_stored_without_the_translator_asks_for_reindex():
    translator()
    matcher, source = Matcher(analyse(BORROWED["ru"]), MatchOptions()), analyse(BORROWED["be"])
    assert matcher.problems(source) == ()
    (problem,) = matcher.problems(replace(source, untranslated=True))
    assert "copytrail reindex" in problem
