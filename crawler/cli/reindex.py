"""`copytrail reindex`: derive every document's analysis, keys and terms again from its stored text."""

import argparse
from collections.abc import Generator, Sequence
from contextlib import closing

from crawler.configuration import Configuration, add_settings_flag
from crawler.exit_codes import ExitCode
from crawler.library.loading import cause_of, in_batches, on_all_cores, progress_bar
from crawler.library.tally import Tally
from crawler.pipelines.workers import JobError
from detection.corpus import Corpus, Entry
from detection.entries import derivation, derive_again


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It is safe to interrupt, and to run while checks and crawls do."
    parser.add_argument(
        "--stale-only",
        action="store_true",
        help="only documents that another version of copytrail analysed, or that were stored without Apertium",
    )
    add_settings_flag(parser)


def run(arguments: argparse.Namespace) -> ExitCode:
    tally = Tally()
    with Configuration.from_arguments(arguments).open_corpus(create=False, allow_stale=True) as corpus:
        # The stale ones go first, since the index can be searched again as soon as they are done.
        stale = corpus.store.versions(not_by=derivation()).keys()
        rest = () if arguments.stale_only else corpus.store.versions().keys() - stale
        with closing(_entries(corpus, [*sorted(stale), *sorted(rest)], tally)) as entries:
            for batch in in_batches(entries):
                corpus.store.rederive(batch)
                for entry in batch:
                    tally.done("rebuilt", entry.document.listing.url)
        tally.warn(*corpus.problems())
        return tally.finish(corpus)


def _entries(corpus: Corpus, ids: Sequence[int], tally: Tally) -> Generator[Entry, None, None]:
    with progress_bar(len(ids)) as progress:
        for stored, result in on_all_cores(derive_again, corpus.documents(ids)):
            progress.update()
            if isinstance(result, JobError):
                tally.pass_over(
                    f"{stored.listing.url}: cannot be analysed ({cause_of(result)}); try again, or remove it"
                )
            elif stored.listing.analyser == derivation() != result.document.listing.analyser:
                tally.done("kept as translated", stored.listing.url)  # the translator is missing on this machine
            else:
                yield result
