from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from detection.analysis.analyser import analyse
from detection.matching.units import units_of
from tests.support.matching import BORROWED, OTHER, OWN, matched, passages


@given(st.lists(st.tuples(st.integers(1, 20), st.sampled_from("，；。！？,;")), min_size=1), st.integers(1, 30))
def test_pieces_are_joined_from_the_front_up_to_the_least_length(pieces, least):
    lengths = [0]
    for length, _ in pieces:
        lengths[-1] += length
        if lengths[-1] >= least:
            lengths.append(0)
    if len(lengths) > 1:
        lengths[-2:] = [sum(lengths[-2:])]
    units = units_of(analyse("".join("字" * length + mark for length, mark in pieces)), least)
    assert [unit.stop - unit.first for unit in units] == lengths
    assert all(before.stop == after.first for before, after in pairwise(units))


def test_an_edited_unit_is_found_with_a_similarity_below_one():
    edited = BORROWED["zh"].replace("柳枝", "树枝")
    (passage,) = passages(OWN["zh"] + edited, BORROWED["zh"] + OTHER["zh"], method="units")
    assert 0.5 < passage.sentences[0].similarity < 1
    assert passage.sentences[-1].similarity == 1
    assert passage.start >= len(OWN["zh"])


def test_unrelated_units_do_not_match():
    assert matched(OWN["zh"], BORROWED["zh"] + OTHER["zh"], method="units") == []
