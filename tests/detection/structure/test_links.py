"""What a bibliography's entries point to. Nothing here is fetched."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection.document import Document
from detection.judging.cited_sources import Registration, is_another_work
from detection.structure.links import find_links
from detection.text.extracted import ExtractedText, Note
from detection.text.spans import Flag, Span
from tests.support.checks import KEEPERS


def links(text):
    return [(link.kind, *link.spellings) for link in find_links(text, Span(0, len(text)))]


@pytest.mark.parametrize(
    ("entry", "kind", "link"),
    [
        ("Lights. https://a.example/lights. Accessed 1 May 2020.", "address", "https://a.example/lights"),
        ("Lights (see <https://a.example/x?y=1&z=2>).", "address", "https://a.example/x?y=1&z=2"),
        ("URL: https://a.example/wiki/Маяк_(башня) (дата обращения: 01.05.2020).", "address", "https://a.example/wiki/Маяк_(башня)"),
        ("Режим доступа: www.a.example/a.html. – Дата доступа: 01.05.2020.", "address", "http://www.a.example/a.html"),
        ("灯塔[EB/OL].(2019-01-01)[2020-05-01].https://a.example/item/灯塔，2020年访问", "address", "https://a.example/item/灯塔"),
        ("灯塔.http://a.example/1.html访问日期2020", "address", "http://a.example/1.html"),
        ("[Lights](https://a.example/a), 2020.", "address", "https://a.example/a"),
        ("“Lights.” The Post, 2020, example.org/2020/lights.", "address", "http://example.org/2020/lights"),
        ("URL https: //a.example/papers/7517- rock- lights.pdf, 2019.", "address", "https://a.example/papers/7517-rock-lights.pdf"),
        ("http://www. a.example/∼keeper/index. html", "address", "http://www.a.example/~keeper/index.html"),
        ("Optics 3, 1–9. doi:10.5555/rock.2019.04.", "doi", "10.5555/rock.2019.04"),
        ("Optics 3. https://doi.org/ 10.5555/rock. 2019.04", "doi", "10.5555/rock.2019.04"),
        ("DOI 10.5555/(SICI)12:4<7::AID-X>3.0.CO;2-B.", "doi", "10.5555/(SICI)12:4<7::AID-X>3.0.CO;2-B"),
        ("http://dx.doi.org/10.5555/a%2Fb1 (doi: 10.5555/A/B1).", "doi", "10.5555/A/B1"),
        ("DOI：10.5555/j.issn.1007‑1423.2016.03.006。", "doi", "10.5555/j.issn.1007-1423.2016.03.006"),
        ("URL:http://a.example/ru(дата обращения: 03.05.2026).", "address", "http://a.example/ru"),
        ("Режим доступа: http://a.example/ru.– Дата доступа: 03.05.2026.", "address", "http://a.example/ru"),
        ("灯塔[EB/OL].http://a.example/zh.2019-04-01/2026-05-03.", "address", "http://a.example/zh"),
        ("http://a.example/news,2019-04-01.html", "address", "http://a.example/news,2019-04-01.html"),
        ("DOI:10.5555/ru.2019.EDN:ABCDEF", "doi", "10.5555/ru.2019"),
        ("arXiv preprint arXiv:2399.00001v2, 2023.", "arxiv", "2399.00001v2"),
        ("CoRR, abs/2399.00001, 2023. URL http://arxiv.org/abs/2399.00001.", "arxiv", "2399.00001"),
        ("https://doi.org/10.48550/arXiv.2399.00001", "arxiv", "2399.00001"),
        ("arXiv:hep-th/9999001 [hep-th]", "arxiv", "hep-th/9999001"),
    ],
)  # fmt: skip
def test_a_link_is_read_as_people_write_it_and_as_a_pdf_breaks_it(entry, kind, link):
    assert links(entry) == [(kind, link)]


def test_a_doubtful_break_gives_both_spellings_and_a_sure_one_no_shorter_address():
    assert links("10.5555/0263(96) 00018-5") == [("doi", "10.5555/0263(96)", "10.5555/0263(96)00018-5")]
    assert links("https://a.example/wiki/ lights") == [
        ("address", "https://a.example/wiki/lights", "https://a.example/wiki/")
    ]
    assert links("https://a.example/ wiki/lights") == [("address", "https://a.example/wiki/lights")]


@pytest.mark.parametrize(
    "entry", ["Optics 10.4/5, p. 10.", "keeper@a.example.org/x", "ftp://a.example/x", "file:///etc/x"]
)
def test_other_things_are_no_links(entry):
    assert links(entry) == []


@given(
    st.lists(
        st.sampled_from(["http://", "10.", "5555/", "arXiv:", "www.", " ", "\n", "(", ")", ".", "a", "灯", "1", "%"])
    )
)
def test_any_text_gives_links_without_spaces(pieces):
    assert all(one and not any(map(str.isspace, one)) for _, *spellings in links("".join(pieces)) for one in spellings)


def test_only_the_bibliography_and_the_notes_count_and_nothing_that_is_hidden():
    note, hidden = "See https://note.example/a for more.", "https://hidden.example/a"
    entries = (
        f"1. Marsh, A. Lights. 2019. https://entry.example/a\n\n2. Reed, B. Rocks. Leeds: Tor Press, 2001. {hidden}"
    )
    text = f"{KEEPERS} Buy at https://body.example/a today.\n\n{note}\n\nReferences\n\n{entries}"
    start = text.index(note)
    flags = (Flag("hidden_text", text.index(hidden), len(text)),)
    work = Document.of(ExtractedText(text, notes=(Note(5, start, start + len(note)),), flags=flags), "work", "/work")
    found = [[link.spellings[0] for link in links] for _, links in work.outline.references]
    assert found == [["https://note.example/a"], ["https://entry.example/a"], []]


@pytest.mark.parametrize("form", ["{}\n{}", "Links I used\n\n- {}\n- {}", "Sources: {}, {}"])
def test_a_bare_list_of_links_is_followed(form):
    addresses = ["https://a.example/1", "https://a.example/2"]
    work = Document.of(ExtractedText(f"{KEEPERS}\n\n{form.format(*addresses)}"), "work", "/work")
    assert [link.spellings[0] for _, links in work.outline.references for link in links] == addresses


@pytest.mark.parametrize(("mark", "number"), [("Marsh & Hale, 2019", 0), ("Marsh, 2019", 1), ("Reed, 2019b", 3)])
def test_a_citation_is_tied_to_the_right_one_of_an_authors_entries_for_a_year(mark, number):
    heads = ("Marsh, A., & Hale, J. (2019)", "Marsh, A. (2019)", "Reed, B. (2019a)", "Reed, B. (2019b)")
    entries = "\n\n".join(f"{head}. Lights. Harbour Notes, 4(2), 1–9." for head in heads)
    work = Document.of(ExtractedText(f"{KEEPERS[:-1]} ({mark}).\n\nReferences\n\n{entries}"), "work", "/work")
    assert [one.entries for one in work.outline.citations] == [(work.outline.references[number][0],)]


RECORD = Registration(("Fog signals of the <i>northern</i> rock stations",), ("Müller", "Reed"), ("2019",))


@pytest.mark.parametrize(
    ("entry", "is_other"),
    [
        ("Marsh, A. (2021). Deep learning for hive monitoring. Journal of Apiary Science, 4(2).", True),
        ("Reed, B. (2008). Deep learning for hive monitoring. Journal of Apiary Science, 4(2).", True),
        ("Marsh, A. (2021). FOG SIGNAL OF NORTHERN ROCK STATIONS. Journal of Optics, 4(2).", False),
        ("A. Muller and B. Stone, Physical Review Letters and Notes 12, 345 (2020).", False),
        ("Müller, A. (2019). Nebelhörner der nördlichen Felsentürme. Zeitschrift für Seezeichen.", False),
        ("Мюллер А. Туманные сигналы северных скальных маяков // Вестник оптики. 2019. № 4.", False),
        ("王明. 北方岩礁灯塔的雾号研究[J]. 航海学报, 2019(4).", False),
        ("Ibid., p. 4.", False),
    ],
)
def test_a_doi_is_another_titles_only_when_the_entry_plainly_describes_another_work(entry, is_other):
    assert is_another_work(f"{entry} https://doi.org/10.5555/fog-signals-northern-rock", RECORD) == is_other
