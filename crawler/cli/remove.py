"""`copytrail remove`: delete documents from the index, for good."""

import argparse
import os
from functools import cache

from crawler.configuration import Configuration, add_settings_flag
from crawler.exit_codes import ExitCode
from crawler.library.tally import Tally
from detection.entries import storable_url
from index.errors import CopytrailError, UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Only the index changes: your files stay where they are."
    parser.add_argument("targets", nargs="+", metavar="PATH_OR_URL", help="a file, a folder, or a page's address")
    parser.add_argument("--below", action="store_true", help="also remove the pages below each address, as of a site")
    add_settings_flag(parser)


def run(arguments: argparse.Namespace) -> ExitCode:
    if not all(target.strip() for target in arguments.targets):
        raise UsageError("an empty name would mean the whole current folder: name what to remove")
    with Configuration.from_arguments(arguments).open_corpus(create=False, allow_stale=True) as corpus:
        every_url = cache(lambda: [listing.url for listing in corpus.listings()])
        doomed: set[str] = set()
        for target in arguments.targets:
            is_page = target.lower().startswith(("http://", "https://"))
            address = storable_url(target if is_page else os.path.realpath(target))
            found = {address} if corpus.listing(address) else set()
            if arguments.below if is_page else not found:
                separator = "/" if is_page else os.sep
                found |= {url for url in every_url() if url.startswith(address.rstrip(separator) + separator)}
            if not found:
                remedy = "copy its address from a report" + (", or add --below for a site" if is_page else "")
                raise CopytrailError(f"{address} is not in the index, so nothing was removed: {remedy}")
            doomed |= found
        corpus.remove(doomed)
        tally = Tally(verbose=True)
        for url in sorted(doomed):
            tally.done("removed", url)
        corpus.store.wipe()
        return tally.finish(corpus)
