"""What counts as a web address. Every part of the program asks here."""

from urllib.parse import urlsplit

LONGEST_ADDRESS = 8000  # characters; servers refuse more


def has_web_scheme(text: str) -> bool:
    """Whether the text is meant as a web address, and not as a file's path."""
    return text.lower().startswith(("http://", "https://"))


def is_web_address(url: str) -> bool:
    """Whether it can be fetched: http(s), with a host and a possible port."""
    try:
        parts = urlsplit(url)
        return has_web_scheme(url) and bool(parts.hostname) and parts.port != 0 and len(url) <= LONGEST_ADDRESS
    except ValueError:
        return False
