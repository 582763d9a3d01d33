"""`copytrail import`: read an export into the index."""

import argparse
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing

from crawler.configuration import Configuration, add_settings_flag
from crawler.exit_codes import ExitCode
from crawler.library.archives import STREAM, read_lines
from crawler.library.loading import cause_of, in_batches, on_all_cores, progress_bar
from crawler.library.tally import Tally
from crawler.pipelines.workers import JobError
from detection.backup import Fault, Saved, read_export, restore
from detection.corpus import Corpus, Entry


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Documents already in the index stay, and so does a copy that is newer than the export's."
    parser.add_argument("file", metavar="FILE", help="what `copytrail export` wrote, or - for standard input")
    add_settings_flag(parser)


def run(arguments: argparse.Namespace) -> ExitCode:
    tally = Tally()
    lines = read_export(read_lines(arguments.file), "the input" if arguments.file == STREAM else arguments.file)
    with (
        Configuration.from_arguments(arguments).open_corpus(allow_stale=True) as corpus,
        closing(_entries(lines, tally)) as entries,
    ):
        for batch in in_batches(entries):
            _store(batch, corpus, tally)
        tally.warn(*corpus.problems())
        return tally.finish(corpus)


def _entries(lines: Iterable[Saved | Fault], tally: Tally) -> Generator[Entry, None, None]:
    def sound() -> Iterator[Saved]:
        for line in lines:
            if isinstance(line, Saved):
                yield line
            else:
                (tally.pass_over if line.is_line else tally.warn)(line.problem)

    with progress_bar(None) as progress:
        for saved, result in on_all_cores(restore, sound()):
            progress.update()
            if isinstance(result, JobError):
                tally.pass_over(f"{saved.listing.url}: cannot be analysed ({cause_of(result)})")
            else:
                yield result


def _store(batch: list[Entry], corpus: Corpus, tally: Tally) -> None:
    wanted = []
    for entry, stored in zip(batch, corpus.look_up([entry.document.listing.url for entry in batch]), strict=True):
        if stored and stored.visit.last_seen > entry.document.listing.visit.last_seen:
            tally.done("already newer", stored.url)
        else:
            wanted.append(entry)
    for entry, outcome in zip(wanted, corpus.add(wanted), strict=True):
        tally.done(outcome, entry.document.listing.url)
