"""How the requests of one check are shared out. Every request counts, on any engine and for any purpose."""

import math
from collections import Counter
from typing import Literal

Purpose = Literal["page", "side_keywords", "side_words", "side_phrase", "repeat", "control"]

# Later pages and narrow engines find less than a new query does, so each gets only this share of the budget.
# The narrow engines' quarter is divided, or the keywords, which come first, would take it all.
SHARES = {"page": 0.2, "side_keywords": 0.1, "side_words": 0.05, "side_phrase": 0.1}
ROOMY = 40  # from this budget on, one more request is held back for a query that must be repeated


class Budget:
    def __init__(self, total: float = math.inf, main_engines: int = 1) -> None:
        self.total = total
        self._left = total
        self._reserve = min(main_engines + (total >= ROOMY), total / 2)  # for each engine's last control query
        self._spent: Counter[str] = Counter()

    @property
    def room(self) -> float:
        """At most how many more queries can be asked."""
        return max(0, self._left - int(self._reserve))

    @property
    def spent(self) -> float:
        return self.total - self._left

    def pay_for_query(self) -> None:
        self._left -= 1

    def grant(self, purpose: Purpose) -> bool:
        """Pay for one more request on behalf of a query, if there is room for it."""
        if purpose in SHARES:
            granted = self.room >= 1 and self._spent[purpose] + 1 <= SHARES[purpose] * self.total
        else:
            granted = self._left >= 1
        self._left -= granted
        self._spent[purpose] += granted
        return granted
