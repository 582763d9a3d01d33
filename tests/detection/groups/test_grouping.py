"""Grouping against a slow twin that compares all pairs and follows the paper step by step."""

from math import log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection.groups.grouping import group, regroup
from detection.groups.neighbours import THRESHOLD, Neighbours
from detection.groups.portraits import Portrait, similarity


def portrait(weights):
    weights = weights if isinstance(weights, dict) else dict.fromkeys(weights, 1)
    shares = np.array([*weights.values()], np.float32)
    return Portrait(np.array([*weights], np.uint32), shares / shares.sum())


PORTRAITS = st.dictionaries(st.integers(0, 9), st.integers(1, 9), min_size=1, max_size=5).map(portrait)
SETS = st.lists(PORTRAITS, max_size=25).map(lambda portraits: dict(enumerate(portraits)))


def slow_similarity(one, other):
    p, q = (dict(zip(each.terms.tolist(), each.weights.tolist(), strict=True)) for each in (one, other))
    mean = {term: (p.get(term, 0) + q.get(term, 0)) / 2 for term in p | q}
    return 1 - sum(weight * log2(weight / mean[term]) for side in (p, q) for term, weight in side.items()) / 2


def slow_regroup(portraits, old):  # noqa: C901 (the three steps, in one piece)
    def near(one, other):
        return slow_similarity(portraits[one], portraits[other]) > THRESHOLD

    ordered = sorted(portraits, key=lambda document: (-len(portraits[document]), document))
    leaders = dict.fromkeys(ordered) | old
    new = [document for document in ordered if document not in old]
    largest = max((len(portraits[document]) for document in old), default=0)
    for document in (document for document in new if len(portraits[document]) >= largest):
        for head in old:
            if old[head] in (head, None) and leaders[head] == old[head] and near(document, head):
                for member in (member for member in old if old[member] == head):
                    leaders[member] = document if near(document, member) else None
                leaders[head] = leaders[document] = document
    for document in (document for document in new if leaders[document] is None):
        leaders[document] = next((one for one in ordered if leaders[one] == one and near(document, one)), None)
    for place, document in enumerate(ordered):
        if leaders[document] is None:
            for later in ordered[place + 1 :]:
                if leaders[later] is None and near(document, later):
                    leaders[later] = leaders[document] = document
    return leaders


@given(PORTRAITS, PORTRAITS)
def test_similarity_is_one_minus_the_jensen_shannon_divergence(one, other):
    assert similarity(one, other) == pytest.approx(slow_similarity(one, other), abs=1e-6)


@given(SETS, PORTRAITS)
def test_the_index_finds_every_neighbour(portraits, asked):
    expected = {id_ for id_, other in portraits.items() if slow_similarity(asked, other) > THRESHOLD}
    assert Neighbours(portraits).of(asked) == expected


@given(SETS)
def test_grouping_agrees_with_its_twin(portraits):
    assert group(portraits) == slow_regroup(portraits, {})


@given(SETS, st.integers(1, 8))
def test_adding_agrees_with_its_twin(portraits, step):
    leaders = {}
    for count in range(step, len(portraits) + step, step):
        so_far = {id_: portraits[id_] for id_ in portraits if id_ < count}
        leaders, old = regroup(so_far, leaders), leaders
        assert leaders == slow_regroup(so_far, old)


@given(SETS, st.sets(st.integers(0, 24)))
def test_groups_stay_sound_when_documents_go(portraits, gone):
    left = {id_: portraits[id_] for id_ in portraits.keys() - gone}
    leaders = regroup(left, group(portraits))
    assert leaders.keys() == left.keys()
    for document, leader in leaders.items():
        if leader is not None:
            assert leaders[leader] == leader
            assert [*leaders.values()].count(leader) > 1
            assert similarity(left[document], left[leader]) > THRESHOLD


def test_an_absorbed_leaders_members_are_measured_again():
    old = {0: portrait(range(10)), 1: portrait(range(1, 10)), 2: portrait(range(7))}
    assert group(old) == {0: 0, 1: 0, 2: 0}
    assert regroup(old | {3: portrait(range(3, 14))}, group(old)) == {0: 3, 1: 3, 2: None, 3: 3}


def test_portraits_that_share_only_common_terms_are_never_compared():
    portraits = {id_: portrait([0, 1, *range(10 * id_ + 10, 10 * id_ + 20)]) for id_ in range(500)}
    assert Neighbours(portraits).shortlist(portraits[7]) == [7]
