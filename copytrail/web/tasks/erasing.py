"""Erase what a deleted row stood for."""

from collections.abc import Sequence

from copytrail.web.site import Site
from detection.library.removing import remove


def erase(paths: Sequence[str], urls: Sequence[str], site: Site, _: object = None) -> None:
    site.discard(paths)
    if urls:
        with site.configuration.open_corpus() as corpus:
            list(remove(corpus, urls))
