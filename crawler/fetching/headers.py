"""Reading a response's headers."""

import time
from email.utils import mktime_tz, parsedate_tz

from scrapy.http import Response


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode(errors="replace")


def retry_after(response: Response, default: float = 0.0) -> float:
    """The seconds that `Retry-After` asks for, as a number or as a date."""
    value = header(response, "Retry-After").strip()
    if value.isdecimal():
        return float(value)
    date = parsedate_tz(value)
    return max(0.0, mktime_tz(date) - time.time()) if date else default
