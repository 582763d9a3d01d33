"""How a store fails. Each message names the file or server, the cause and the remedy."""


class StoreError(Exception):
    """A database cannot be reached, read or written. Nothing that was reported as stored is lost."""


class AddressError(StoreError):
    """The index's address or credentials make no sense, so no request was sent."""


class MissingIndexError(StoreError):
    """Nothing has been stored yet at the place that is its one argument."""

    def __str__(self) -> str:
        return f"there is no index at {self.args[0]}: make one with `copytrail add` or `copytrail crawl`"


def require_format(found: object, expected: int, kind: str, place: str) -> None:
    """Refuse a database that another program, a later release or an unreleased version wrote."""
    if isinstance(found, int) and found > expected:
        raise StoreError(f"the {kind} {place} has format {found}, and this version reads {expected}: upgrade copytrail")
    if found in range(1, expected):
        raise StoreError(
            f"the {kind} {place} has format {found}, which no release wrote: run `copytrail export` with the version"
            " that made it, and import that into a new index"
        )
    if found != expected:
        raise StoreError(f"{place} is not a copytrail {kind}: name another in COPYTRAIL_INDEX or COPYTRAIL_HOME")
