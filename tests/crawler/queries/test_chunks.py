import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.queries.chunks import chunks
from crawler.queries.query import packed, plain
from detection.analysis.analyser import analyse
from detection.text.spans import Span


def cut(text, length=36, hidden=()):
    return [chunk.words for chunk in chunks(analyse(text, hidden), length, hidden)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Soot, salt, and sleep; the keeper fought all three.", ["soot salt and sleep", "the keeper fought all three"]),
        ("The lamp was lit. The ship came in.", ["the lamp was lit", "the ship came in"]),
        ("A heading\n\nand then its text", ["a heading", "and then its text"]),
        (
            "The keeper climbed the winding stairs every evening",
            ["the keeper climbed the winding", "stairs every evening"],
        ),
        ("The keeper climbed the winding stair, too.", ["the keeper climbed the winding stair"]),
        ("Кто-то зажёг «большую» лампу.", ["кто-то зажёг большую лампу"]),
        ("守塔人每天傍晚爬上楼梯，点亮港口上方的灯。好。", ["守塔人每天傍晚爬上楼梯 点亮港口上方的灯"]),
        ("守塔人每天傍晚 爬上楼梯點亮3盞燈", ["守塔人每天傍晚爬上楼梯點亮3盞燈"]),
        ("灯塔" * 25, ["灯塔" * 18, "灯塔" * 7]),
        (f"See the page {'x' * 50} for more", ["see the page", "for more"]),
        ("123 — 456", []),
    ],
)
def test_cutting(text, expected):
    assert cut(text) == expected


def test_disguises_do_not_reach_the_engine():
    assert cut("Смoтритeль мaякa заж\u200bигает ла\u0301мпу.") == ["смотритель маяка зажигает лампу"]
    assert cut("The keeper ZZZZ lit the light-\nhouse lamp.", hidden=[Span(11, 15)]) == [
        "the keeper lit the lighthouse lamp"
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('!!w :fr <3 \\go -not +must "quoted" a*b c? (d|e) ~f', "w fr 3 go not must quoted a b c d e f"),
        ("site:example.org OR filetype:pdf AND NOT", "site example org or filetype pdf and not"),
        ("＂wide＂ －minus don’t well-known - --x", "wide minus don't well-known x"),
    ],
)
def test_text_never_acts_as_an_operator(text, expected):
    assert plain(text) == expected


@given(st.text())
def test_cleaning_twice_changes_nothing(text):
    assert plain(plain(text)) == plain(text)


@given(st.lists(st.text("abc", min_size=1, max_size=60)), st.integers(20, 40))
def test_packing_keeps_every_letter_within_the_length(words, length):
    lines = packed(words, length)
    assert all(len(line) <= length for line in lines)
    assert re.sub(" ", "", "".join(lines)) == "".join(words)
