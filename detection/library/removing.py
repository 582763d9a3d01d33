"""Delete documents from the index, for good."""

import os
from collections.abc import Collection, Iterator, Sequence

from detection.corpus.corpus import Corpus
from detection.corpus.records import storable_url
from detection.corpus.versions import path_of
from detection.errors import CopytrailError, UsageError
from detection.library.batches import Change
from detection.library.templates import SCHEME
from detection.urls import file_address, has_web_scheme


def remove(corpus: Corpus, urls: Collection[str]) -> Iterator[Change]:
    corpus.remove(urls)
    yield from (Change("removed", url) for url in sorted(urls))
    corpus.store.wipe()


def stored_under(corpus: Corpus, targets: Sequence[str], *, below: bool = False) -> set[str]:
    """The addresses of files, folders and pages. A path covers its earlier texts too, and each must cover something."""
    if not all(target.strip() for target in targets):
        raise UsageError("an empty name would mean the whole current folder: name what to remove")
    urls: set[str] = set()
    for target in targets:
        is_page = has_web_scheme(target)
        address = storable_url(target if is_page or target.startswith(SCHEME) else file_address(target))
        found = {address} if corpus.metadata(address) else set()
        if below or not is_page:
            separator = "/" if is_page or address.startswith("/") else os.sep
            inside = address.rstrip(separator) + separator
            near = (metadata.url for metadata in corpus.all_metadata(corpus.store.below(address)))
            found |= {url for url in near if url.startswith(inside) or path_of(url) == address}
        if not found:
            remedy = "copy its address from a report" + (", or add --below for a site" if is_page else "")
            raise CopytrailError(f"{address} is not in the index, so nothing was removed: {remedy}")
        urls |= found
    return urls
