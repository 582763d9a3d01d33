"""Shares as people read them. assets/format.js writes them the same way."""

import math


def percent(share: float, decimal_mark: str = ".") -> str:
    """A share to a tenth of a point, but never rounding something to nothing or a part to the whole."""
    tenths = math.floor(share * 1000 + 0.5)
    if tenths == 0 and share > 0:
        return f"<0{decimal_mark}1%"
    if tenths == 1000 and share < 1:
        return f">99{decimal_mark}9%"
    return f"{tenths // 10}{decimal_mark}{tenths % 10}%"
