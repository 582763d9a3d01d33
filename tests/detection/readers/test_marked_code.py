"""Notebooks, and the listings that Markdown and HTML mark."""

import json

import pytest

from detection.readers import read_bytes
from tests.support import prose
from tests.support.documents import flagged, refusal
from tests.support.publications import FUNCTION, NOTEBOOK, cell, notebook

POEM = "The sea is calm tonight,\nand the boats are in the bay;\nwe wait for the morning light,\nand then we sail away."


def programs(extracted):
    return [(extracted.text[one.start : one.end], *one[2:]) for one in extracted.programs]


@pytest.mark.parametrize("name", ["work.ipynb", "work.ipynb.txt", "work.json"])
def test_code_cells_are_programs_and_outputs_are_left_out(name):
    extracted = read_bytes(NOTEBOOK, name=name)
    assert extracted.text == f"Tides\n\nWe take the mean height.\n\n{FUNCTION}\n\nmean([1, 2])"
    assert programs(extracted) == [(FUNCTION, "python", True, "[3]"), ("mean([1, 2])", "python", True, "[7]")]
    assert (extracted.headings, extracted.problems) == (((0, 5),), ())


def test_format_3_is_read():
    cells = [
        {"cell_type": "heading", "level": 1, "source": ["Tides"]},
        {"cell_type": "code", "language": "python", "input": FUNCTION, "prompt_number": 2},
    ]
    extracted = read_bytes(json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]}).encode(), name="old.ipynb")
    assert (extracted.headings, programs(extracted)) == (((0, 5),), [(FUNCTION, "python", True, "[2]")])


def test_cells_that_were_never_run_are_counted_and_have_the_kernels_language():
    data = notebook(cell("code", "x <- 1"), cell("code", "y <- 2"), language="R")
    assert programs(read_bytes(data, name="work.ipynb")) == [
        ("x <- 1", "splus", True, "[1]"),
        ("y <- 2", "splus", True, "[2]"),
    ]


@pytest.mark.parametrize("data", [NOTEBOOK[:-30], b"[]", b'{"cells": [7]}'], ids=["cut", "list", "no cell"])
def test_a_damaged_notebook_is_refused(data):
    assert "the IPYNB file is damaged" in str(refusal(data, "work.ipynb"))


@pytest.mark.parametrize(
    ("name", "markup", "language"),
    [
        ("a.md", f"Before\n```py\n{FUNCTION}\n```\nAfter", "python"),
        ("a.md", f"Before\n```ruby\n{FUNCTION}\n```\nAfter", "ruby"),
        ("a.md", f"Before\n```\n{FUNCTION}\n```\nAfter", "python"),
        ("a.html", f"Before<pre><code>\n<b>{FUNCTION[:3]}</b>{FUNCTION[3:]}</code></pre>After", "python"),
        ("a.html", "Before<pre>{}</pre>After".format(FUNCTION.replace("\n", "<br>")), "python"),
    ],
)
def test_a_block_of_code_is_a_listing_with_its_lines(name, markup, language):
    extracted = read_bytes(markup.encode(), name=name)
    assert (extracted.text, programs(extracted)) == (
        f"Before\n\n{FUNCTION}\n\nAfter",
        [(FUNCTION, language, False, "")],
    )


@pytest.mark.parametrize(
    "text", [POEM, "\n".join(prose.sentences(1, 9)), "x = mean(y)", f"{FUNCTION}\n{prose.text(1, 6)}"]
)
def test_prose_that_is_set_as_code_stays_prose(text):
    assert read_bytes(f"```python\n{text}\n```".encode(), name="a.md").programs == ()


def test_a_listing_cannot_hide_text():
    extracted = read_bytes(f'<pre>{FUNCTION}\n<span style="color: white">x = 1</span></pre>'.encode(), name="a.html")
    assert flagged(extracted) == [("white_text", "x = 1")]
