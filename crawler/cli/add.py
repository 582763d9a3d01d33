"""`copytrail add`: put files or folders into the library."""

import argparse
import sys
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from crawler.cli.terminal import printable
from crawler.configuration import Configuration, add_settings_flag
from crawler.exit_codes import ExitCode
from crawler.library.files import FileJob, find_files, read_into_entry
from crawler.library.loading import BATCH_DOCUMENTS, cause_of, in_batches, on_all_cores, progress_bar
from crawler.library.tally import Tally, counted
from crawler.pipelines.workers import JobError
from detection.corpus import Corpus, Entry
from detection.entries import derivation
from detection.readers import SUFFIXES
from index.errors import CopytrailError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The exit code is 3 when some files could not be read, and 1 when none could."
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, or a folder to search at any depth")
    parser.add_argument("-v", "--verbose", action="store_true", help="name each file as soon as it is safely stored")
    add_settings_flag(parser)


def run(arguments: argparse.Namespace) -> ExitCode:
    tally = Tally(verbose=arguments.verbose)
    finds = find_files(arguments.paths)
    tally.warn(*finds.problems)
    if finds.other_types:
        types = Counter(path.suffix.lower() or "no suffix" for path in finds.other_types)
        commonest = ", ".join(f"{suffix}: {count:,}" for suffix, count in types.most_common(8))
        files = counted(len(finds.other_types), "file")
        print(printable(f"copytrail: left out {files} of other types ({commonest})"), file=sys.stderr)
    if not finds.files:
        raise CopytrailError(f"no documents in {', '.join(arguments.paths)}: looked for {' '.join(sorted(SUFFIXES))}")
    with (
        Configuration.from_arguments(arguments).open_corpus() as corpus,
        closing(_entries(corpus, list(finds.files), tally)) as entries,
    ):
        for batch in in_batches(entries):
            for entry, outcome in zip(batch, corpus.add(batch), strict=True):
                tally.done(outcome, entry.document.listing.url)
        tally.warn(*corpus.problems())
        return tally.finish(corpus)


def _entries(corpus: Corpus, paths: Sequence[Path], tally: Tally) -> Generator[Entry, None, None]:
    with progress_bar(len(paths), "files") as progress:
        for job, result in on_all_cores(read_into_entry, _jobs(corpus, paths)):
            progress.update()
            if isinstance(result, JobError):
                tally.pass_over(f"{job.path}: cannot be read ({cause_of(result)}); save it again, or in another format")
            elif result.entry:
                tally.warn(*result.problems)
                yield result.entry
            elif result.problems:
                tally.pass_over(result.problems[0])
            else:
                tally.done("unchanged", str(job.path))


def _jobs(corpus: Corpus, paths: Sequence[Path]) -> Iterator[FileJob]:
    for first in range(0, len(paths), BATCH_DOCUMENTS):
        some = paths[first : first + BATCH_DOCUMENTS]
        for path, listing in zip(some, corpus.look_up([str(path) for path in some]), strict=True):
            yield FileJob(path, listing.visit.etag if listing and listing.analyser == derivation() else "")
