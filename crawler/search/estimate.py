"""How long a check's search may take, told before its first query."""

from collections.abc import Sequence

from crawler.history.causes import ANOTHER_ENGINE
from crawler.queries.planner import budget_for
from detection.document import Document
from detection.text.characters import weighted_length

WORTH_TELLING = 90  # seconds
LETTERS_A_CHUNK = 28  # about, with a Chinese character as three
SLOW_PACE = 2  # seconds a query, above which another engine is the best remedy


def estimate(documents: Sequence[Document], budget: int | None, pace: float) -> str:
    """A line for the user, or nothing if the search is short. `pace` is in seconds a query."""
    queries = sum(budget or budget_for(weighted_length(one.extracted.text) // LETTERS_A_CHUNK) for one in documents)
    if queries * pace < WORTH_TELLING:
        return ""
    minutes = round(queries * pace / 60)
    time = f"{minutes} minutes" if minutes < 120 else f"{minutes / 60:.0f} hours"
    faster = f"{ANOTHER_ENGINE}, " if pace > SLOW_PACE else ""
    return (
        f"The search may take about {time}, for {queries:,} queries {pace:.2g} s apart. To shorten it, {faster}"
        "lower COPYTRAIL_QUERY_BUDGET, or search only the index with --engines none."
    )
