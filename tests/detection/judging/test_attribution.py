from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from detection.matching.results import Passage, SentenceMatch
from detection.report.percent import percent
from tests.support.prose import text
from tests.support.texts import BEES, BREAD, document, judged_as, paragraphs, source

TEXT = paragraphs(BEES, BREAD)
STRENGTH = {"template": 3, "own": 2, "ordinary": 1, "excluded_source": 0}
matches = st.tuples(
    st.sampled_from(list(STRENGTH)),
    st.lists(st.integers(0, len(TEXT)), min_size=2, max_size=2, unique=True).map(sorted),
    st.sampled_from([0.5, 0.8, 1.0]),
)


def finding(number, standing, span, similarity):
    passage = Passage(*span, *span, "reworded", similarity, (SentenceMatch(*span, *span, similarity),), ())
    return (source(f"https://{number}.example/", text(number)), standing, (passage,))


@given(st.lists(matches, max_size=6))
def test_shares_equal_a_count_letter_by_letter_in_any_order_of_sources(found):
    best = [
        max(((STRENGTH[kind], similarity) for kind, (a, b), similarity in found if a <= at < b), default=(0, 0))
        for at, letter in enumerate(TEXT)
        if letter.isalnum()
    ]
    judged = sum(strength != 3 for strength, _ in best) or 1
    findings = [finding(number, *match) for number, match in enumerate(found)]
    report = judged_as(document(TEXT), findings)

    assert report.shares.borrowed == approx(sum(strength == 1 for strength, _ in best) / judged)
    assert report.shares.own == approx(sum(strength == 2 for strength, _ in best) / judged)
    assert report.total_rate == approx(sum(similarity for strength, similarity in best if strength == 1) / judged)
    assert sum(vars(report.shares).values()) == approx(1)
    assert sum(each.share for each in report.sources) == approx(1 - report.shares.original)
    assert len(report.passages) == len(found)
    assert judged_as(document(TEXT), findings[::-1]) == report


def test_rounding_never_turns_a_little_into_nothing_or_most_into_all():
    shown = [percent(share) for share in (0, 0.0001, 0.3125, 0.9999, 1)]
    assert shown == ["0.0%", "<0.1%", "31.3%", ">99.9%", "100.0%"]
