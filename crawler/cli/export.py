"""`copytrail export`: write the index as JSON Lines."""

import argparse
import sys
from collections.abc import Iterator

from crawler.cli.terminal import printable
from crawler.configuration import Configuration, add_settings_flag
from crawler.exit_codes import ExitCode
from crawler.library.archives import STREAM, write_lines
from crawler.library.loading import progress_bar
from crawler.library.tally import counted
from detection.backup import export_lines
from index.records import Stored


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", default=STREAM, metavar="FILE", help="gzipped if it ends in .gz (default: standard output)"
    )
    add_settings_flag(parser)


def run(arguments: argparse.Namespace) -> ExitCode:
    with Configuration.from_arguments(arguments).open_corpus(create=False, allow_stale=True) as corpus:
        ids = sorted(corpus.store.versions())
        exported = 0

        def documents() -> Iterator[Stored]:
            nonlocal exported
            for stored in corpus.documents(ids):
                yield stored
                exported += 1
                progress.update()

        with progress_bar(len(ids)) as progress:
            write_lines(arguments.file, export_lines(documents()))
    print(f"Exported {counted(exported, 'document')} from {printable(corpus.place)}.", file=sys.stderr)
    return ExitCode.COMPLETE
