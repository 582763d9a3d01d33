"""Listings as plain JSON values, which is how both stores keep them."""

from collections.abc import Mapping
from typing import Any

from index.records import Listing, Visit


def plain_visit(visit: Visit) -> dict[str, Any]:
    return dict(vars(visit))


def plain_listing(listing: Listing) -> dict[str, Any]:
    return {**vars(listing), "visit": plain_visit(listing.visit)}


def read_visit(plain: Mapping[str, Any]) -> Visit:
    links = plain.get("links")
    return Visit(**{**plain, "links": None if links is None else tuple(links)})


def read_listing(plain: Mapping[str, Any]) -> Listing:
    return Listing(**{**plain, "visit": read_visit(plain["visit"])})
