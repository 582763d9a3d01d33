"""Tell an engine that finds nothing from one that only pretends to search.

Some engines answer a client that they dislike with status 200 and an empty or unrelated list. So an answer counts
only once the engine has shown, then or later, that it still finds things.
"""

import re
from collections.abc import Sequence

from crawler.engines.engine import Hit
from crawler.queries.query import Query, plain
from detection.languages import first_language, language_of

IMPOSSIBLE = Query("qzxv jwkq vxzq", "en", exact=True)
STEM = 5  # this many first letters stand for a word in any of its forms
TELLING_SNIPPET = 20  # characters; results with less cannot be judged

_UNIT = re.compile(r"(?=([\u3400-\u9fff]{2}))|([^\s\u3400-\u9fff]+)")


def controls(language: str, *, saw_unrelated: bool) -> list[Query]:
    """Queries that must have hits, the most telling first. The later ones serve an engine with few pages."""
    own = [Query(word, language) for word in language_of(language).common_words[:: -1 if saw_unrelated else 1]]
    others = (first_language("latin"), first_language("cyrillic"), first_language("han"))
    return own + [Query(other.common_words[0], other.code) for other in others if other.code != language]


def is_relevant(query: Query, hits: Sequence[Hit]) -> bool:
    """Whether some result shows at least half of the query's words."""
    if hits and all(len(hit.snippet) < TELLING_SNIPPET for hit in hits):
        return True
    words = stems(query.words)
    asked = {word for word in words if len(word) > 3 or word >= "\u3400"} or set(words)
    shown = [f"{hit.title} {hit.snippet}" for hit in hits]
    if not asked:  # single Chinese characters
        return any(query.words[0] in text for text in shown)
    return any(2 * len(asked.intersection(stems(text))) >= len(asked) for text in shown)


def stems(text: str) -> list[str]:
    """A rough form of the words that needs no dictionary: their first letters, and pairs of Chinese characters."""
    return [pair or word[:STEM] for pair, word in _UNIT.findall(plain(text))]
