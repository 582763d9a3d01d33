"""The commands that look after the index: `add`, `list`, `remove`, `reindex`, `export` and `import`."""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Iterable

from copytrail.cli.exit_codes import ExitCode, if_interrupted
from copytrail.cli.flags import add_provenance_flags
from copytrail.cli.terminal import ProgressBar, printable, say
from copytrail.monitoring.wording import counted
from copytrail.options import user_path, user_paths
from copytrail.web.site import Site
from crawler.history.store import History
from detection.corpus.corpus import Corpus
from detection.errors import CopytrailError, UsageError
from detection.library.adding import add_files
from detection.library.batches import PASSED_OVER, Change
from detection.library.export_files import STREAM, export_documents, read_lines
from detection.library.export_format import read_export
from detection.library.files import found_files
from detection.library.importing import import_documents
from detection.library.reindexing import ids_to_reindex, reindex
from detection.library.removing import remove, stored_under
from detection.provenance import provenance_of
from detection.settings import Configuration
from detection.workers import call_in_child


def add_add_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The exit code is 3 when some files could not be read, and 1 when none could."
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a file, a folder or ZIP archive, a WARC or WET file, or a MediaWiki dump",
    )
    add_provenance_flags(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="name each file as soon as it is safely stored")


def run_add(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    given = provenance_of(arguments.author, arguments.collection, arguments.date, arguments.course, arguments.author_id)
    authors = arguments.authors and user_path(arguments.authors)
    with found_files(user_paths(arguments.paths), authors, with_dumps=True) as files:
        if types := Counter(file.path.suffix.lower() or "no suffix" for file in files if file.is_other_type):
            commonest = ", ".join(f"{suffix}: {count:,}" for suffix, count in types.most_common(8))
            say(f"copytrail: left out {counted(types.total(), 'file')} of other types ({commonest})", error=True)
        if all(file.problem for file in files):
            raise CopytrailError("; ".join(file.problem for file in files if not file.is_other_type))
        with configuration.open_corpus() as corpus:
            return _tell(
                configuration, corpus, lambda bar: add_files(corpus, files, bar, given), verbose=arguments.verbose
            )


def add_list_flags(parser: argparse.ArgumentParser) -> None:
    _add_filter_flags(parser)
    parser.add_argument("--templates", action="store_true", help="list the collections' templates instead")
    parser.add_argument("--json", action="store_true", help="print each line as a JSON object")


def run_list(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    with configuration.open_corpus(create=False) as corpus:
        listed = corpus.listed(arguments.author or "", arguments.collection or "")
        rows = sorted(
            (one.url, one.title, one.provenance.author, one.provenance.collection, one.provenance.date)
            for one in listed
            if one.provenance.is_template == arguments.templates
        )
    for url, title, *known in rows:
        fields = dict(
            zip(
                ("url", "title", "author", "collection", "date"),
                (url, title, *(one or None for one in known)),
                strict=True,
            )
        )
        print(json.dumps(fields) if arguments.json else "\t".join(map(printable, (url, title, *known))))
    return ExitCode.COMPLETE


def add_remove_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Your own files stay where they are. A work in the web service is deleted with its files."
    parser.add_argument("targets", nargs="*", metavar="PATH_OR_URL", help="a file, a folder, or a page's address")
    parser.add_argument("--below", action="store_true", help="also remove every page under each address")
    _add_filter_flags(parser)


def run_remove(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    filters = [name for name in (arguments.author, arguments.collection) if name is not None]
    if not (arguments.targets or filters) or not all(map(str.strip, filters)):
        raise UsageError("name what to remove: a path, an address, --author or --collection")
    with configuration.open_corpus(create=False) as corpus:
        urls = stored_under(corpus, arguments.targets, below=arguments.below)
        author, collection = arguments.author or "", arguments.collection or ""
        if filters:
            listed = {one.url for one in corpus.listed(author, collection)}
            urls = urls & listed if arguments.targets else listed
        if works := _from_service(configuration, urls, *(("", "") if arguments.targets else (author, collection))):
            say(f"Deleted {counted(works, 'work')} from the web service, with all that was kept of them.")
        if not (urls or works):
            raise CopytrailError(f"the index holds nothing of {' in '.join(map(repr, filters))}: see `copytrail list`")
        return _tell(configuration, corpus, lambda _: remove(corpus, urls), verbose=True)


def _from_service(configuration: Configuration, urls: set[str], author: str, collection: str) -> int:
    if not Site(configuration).has_run:
        return 0
    from copytrail.web.removing import remove_from_service  # most installations need not wait for Django

    return call_in_child(remove_from_service, configuration, urls, author, collection)


def _add_filter_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--author", metavar="NAME", help="only this author's documents")
    parser.add_argument("--collection", metavar="NAME", help="only this collection's documents")


def add_reindex_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It is safe to interrupt, and to run while checks and crawls do."
    text = "only documents that another version of copytrail analysed, or that were stored without the translator"
    parser.add_argument("--stale-only", action="store_true", help=text)


def run_reindex(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    with configuration.open_corpus(create=False) as corpus:
        return _tell(
            configuration,
            corpus,
            lambda bar: reindex(corpus, ids_to_reindex(corpus, stale_only=arguments.stale_only), bar),
        )


def add_export_flags(parser: argparse.ArgumentParser) -> None:
    text = "where to write, gzipped if the name ends in .gz (default: standard output)"
    parser.add_argument("file", nargs="?", default=STREAM, metavar="FILE", help=text)


def run_export(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    with configuration.open_corpus(create=False) as corpus, ProgressBar() as bar:
        exported = export_documents(corpus, arguments.file, bar)
    say(f"Exported {counted(exported, 'document')} from {corpus.place}.", error=True)
    return ExitCode.COMPLETE


def add_import_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Nothing is deleted, and a stored document that is newer than the export's is not replaced."
    parser.add_argument("file", metavar="FILE", help="what `copytrail export` wrote, or - for standard input")


def run_import(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    lines = read_export(read_lines(arguments.file), "the input" if arguments.file == STREAM else arguments.file)
    with configuration.open_corpus() as corpus:
        return _tell(configuration, corpus, lambda bar: import_documents(corpus, lines, bar))


def _tell(
    configuration: Configuration,
    corpus: Corpus,
    work: Callable[[ProgressBar], Iterable[Change]],
    *,
    verbose: bool = False,
) -> ExitCode:
    """Do the work, name each problem as it comes, and sum up."""
    outcomes: Counter[str] = Counter()
    troubled = False
    with (
        if_interrupted(lambda: f"Documents done: {outcomes.total():,}. Run the command again for the rest."),
        ProgressBar() as bar,
    ):
        for outcome, url, problem in work(bar):
            outcomes.update([outcome] if outcome else [])
            if problem:
                troubled = True
                say(f"copytrail: {problem}", error=True)
            elif verbose:
                print(f"{outcome}\t{printable(url)}", flush=True)
    History(configuration.home).note_size(size := len(corpus))
    counts = (f"{outcomes[kind]:,} {kind}" for kind in sorted(outcomes, key=lambda kind: (kind == PASSED_OVER, kind)))
    say(f"{', '.join(counts) or 'Nothing to do'}. The index {corpus.place} holds {counted(size, 'document')}.")
    if not troubled:
        return ExitCode.COMPLETE
    return ExitCode.INCOMPLETE if outcomes.keys() - {PASSED_OVER} else ExitCode.FAILED
