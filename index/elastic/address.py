"""Read `elasticsearch+https://user:password@host:port/name`. No message repeats what may be a password."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from index.errors import AddressError

DEFAULT_NAME = "copytrail"
DEFAULT_PORT = 9200
_SCHEME = re.compile(r"(elasticsearch|opensearch)\+(https?)://", re.IGNORECASE)
_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,199}")


@dataclass(frozen=True)
class Address:
    product: str
    server: str
    """`https://host:port`, with the path of a proxy if there is one."""
    name: str
    user: str = ""
    password: str = field(default="", repr=False)

    def __str__(self) -> str:
        return f"{self.product}+{self.server}/{self.name}"


def parse_address(address: str) -> Address:
    scheme = _SCHEME.match(address)
    if not scheme:
        raise AddressError(
            "COPYTRAIL_INDEX must be empty, or elasticsearch+http(s)://host:port/name,"
            " or opensearch+http(s)://host:port/name"
        )
    # Cut at the last @ first: a URL parser would take an unescaped / or # in the password for the end of the host.
    credentials, _, rest = address[scheme.end() :].rpartition("@")
    user, _, password = credentials.partition(":")
    try:
        parts = urlsplit(f"//{rest}")
        port = parts.port or DEFAULT_PORT
    except ValueError:
        raise AddressError("the host or port in COPYTRAIL_INDEX is malformed: write it as host:9200") from None
    if not parts.hostname or parts.query or parts.fragment:
        raise AddressError("COPYTRAIL_INDEX needs a host, and nothing after the index's name")
    prefix, _, name = parts.path.rstrip("/").rpartition("/")
    if name and not _NAME.fullmatch(name):
        raise AddressError("the index's name in COPYTRAIL_INDEX may hold only small Latin letters, digits, . _ and -")
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    server = f"{scheme[2].lower()}://{host}:{port}{prefix}"
    return Address(scheme[1].lower(), server, name or DEFAULT_NAME, unquote(user), unquote(password))
