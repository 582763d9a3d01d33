from itertools import islice

import pytest

from crawler.queries.keywords import DocumentFrequencies
from crawler.queries.planner import Planner
from detection.document import Document
from detection.languages import apertium
from detection.text.extracted import ExtractedText
from detection.text.spans import Span
from tests.support.matching import BORROWED, OTHER, OWN
from tests.support.requirements import translator


def planner_for(text):
    return Planner(Document.of(ExtractedText(text), "essay.txt", "/essay.txt"))


def foreign(planner, own_language, budget=40):
    return [
        one for one in islice(planner.queries(budget, DocumentFrequencies()), budget) if one.language != own_language
    ]


def essay(code):
    return "\n\n".join(one[code] for one in (OWN, OTHER, BORROWED))


@pytest.mark.parametrize("code", ["ru", "zh"])
def test_a_quarter_of_the_budget_at_most_is_foreign_and_probes_no_text(code):
    planner = planner_for(essay(code))
    queries = foreign(planner, code)
    assert 3 <= len(queries) <= 10
    assert all(len(query.text) <= 38 and query.text.isascii() == (query.language == "en") for query in queries)
    assert {query.language for query in queries} <= planner.languages
    assert planner.probed(queries) == 0


def test_russian_is_searched_for_in_belarusian():
    translator()
    queries = [query for query in foreign(planner_for(essay("ru")), "ru") if query.language == "be"]
    stems = [word[:4] for query in queries for word in query.text.split()]
    assert sum(stem in essay("be").lower() and stem not in essay("ru").lower() for stem in stems) >= 2
    assert apertium.in_belarusian(["абсолютно", "фывап", "правительство"]) == ["абсалютна", "урад"]


def test_names_and_numbers_are_asked_for_together():
    text = f"{OWN['ru']} В 1987 году фирма Zeiss открыла завод в Лондоне. {OTHER['ru']}"
    assert any(query.text.startswith("zeiss 1987") for query in foreign(planner_for(text), "ru"))


def test_english_and_explained_text_get_none():
    assert foreign(planner_for(essay("en")), "en") == []
    planner = planner_for(essay("ru"))
    planner.explain([Span(0, len(essay("ru")))])
    assert foreign(planner, "ru") == []
