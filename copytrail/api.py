"""The Python API. It prints nothing, and works from any thread and under a running event loop."""

import datetime
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Event
from typing import Self, Unpack

from copytrail.checking import check
from copytrail.comparing import compare_files
from copytrail.options import Options, OptionValues, PathLike, Paths, user_path, user_paths
from copytrail.results import Added, Batch, Report
from crawler.history.store import History
from crawler.web_search import search_in_child_process
from detection.errors import EXPECTED_ERRORS, CancelledError, CopytrailError, UsageError, as_copytrail_error
from detection.judging.judgement import Judgement
from detection.library.adding import add_files
from detection.library.files import found_files
from detection.library.submissions import Failure, is_batch, is_one_work
from detection.progress import Progress, ProgressCallback
from detection.provenance import provenance_of
from detection.settings import NO_ENGINE, PREFIX, SCRAPY_SETTINGS, Configuration


def compare(
    document: PathLike,
    sources: Paths,
    *,
    progress: ProgressCallback | None = None,
    cancel: Event | None = None,
    **options: Unpack[OptionValues],
) -> Report:
    """Match a file against other files and folders, with no index and no network."""
    with _public_errors():
        chosen = Options.load(options, Configuration.load())
        judgement = compare_files(user_path(document), user_paths(sources), chosen, _callback(progress, cancel))
    return Report.of(judgement, chosen.report_language)


class Library:
    """An index, with the settings to check against it. Any number of threads may share one.

    Settings go by their COPYTRAIL_* names in lower case and without the prefix, and override the environment's.
    """

    def __init__(self, **settings: object) -> None:
        given = {name.upper(): _as_setting(value) for name, value in settings.items() if value is not None}
        named = {name if name in SCRAPY_SETTINGS else PREFIX + name: value for name, value in given.items()}
        with _public_errors():
            self._configuration = Configuration.load(named)
            self._corpus = self._configuration.open_corpus()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._corpus.close()

    def add(
        self,
        paths: Paths,
        *,
        author: str = "",
        author_id: str = "",
        course: str = "",
        collection: str = "",
        date: str | datetime.date = "",
        authors: PathLike | None = None,
        progress: ProgressCallback | None = None,
        cancel: Event | None = None,
    ) -> Added:
        """Put files, folders, archives and dumps into the index. It is an error if none of them can be read."""
        given = provenance_of(author, collection, date, course, author_id)
        with (
            _public_errors(),
            found_files(user_paths(paths), user_path(authors) if authors else None, with_dumps=True) as files,
        ):
            changes = list(add_files(self._corpus, files, _callback(progress, cancel), given))
            History(self._configuration.home).note_size(len(self._corpus))
            problems = [change.problem for change in changes if change.problem]
        problems += [file.problem for file in files if file.is_other_type and not file.attachment]
        stored = [
            tuple(url for outcome, url, _ in changes if outcome == kind) for kind in ("new", "changed", "unchanged")
        ]
        if not any(stored):
            raise CopytrailError("; ".join(problems))
        return Added(stored[0], stored[1], stored[2], tuple(problems))

    def check(
        self,
        path: PathLike,
        *,
        engines: str | Iterable[str] | None = None,
        keep: bool = False,
        progress: ProgressCallback | None = None,
        cancel: Event | None = None,
        **options: Unpack[OptionValues],
    ) -> Report:
        """Check one file or project against the web and the index. `engines="none"` keeps its text on this machine."""
        with _public_errors():
            is_class = is_batch([user_path(path)]) and not is_one_work(user_path(path))
        if is_class:
            raise UsageError(
                f"{path} is a folder or an archive: check it with check_batch, which gives a report for each work"
            )
        return self.check_batch(path, engines=engines, keep=keep, progress=progress, cancel=cancel, **options).reports[
            0
        ]

    def check_batch(
        self,
        paths: Paths | None = None,
        *,
        engines: str | Iterable[str] | None = None,
        keep: bool = False,
        progress: ProgressCallback | None = None,
        cancel: Event | None = None,
        **options: Unpack[OptionValues],
    ) -> Batch:
        """Check files, folders and archives against the web, the index and each other, or a `collection` again."""
        results: list[Judgement | Failure] = []
        with _public_errors():
            configuration = self._configuration.with_engines(None if engines is None else _as_setting(engines))
            chosen = Options.load(options, configuration, keep=keep)
            check(
                [] if paths is None else user_paths(paths),
                chosen,
                configuration,
                search_web=search_in_child_process,
                deliver=results.append,
                progress=_callback(progress, cancel),
            )
        reports = tuple(
            Report.of(result, chosen.report_language) for result in results if isinstance(result, Judgement)
        )
        return Batch(
            reports, tuple(result for result in results if isinstance(result, Failure)), chosen.report_language
        )


def _as_setting(value: object) -> str:
    """A value as it would be written in the environment. Only the engines are a list, and an empty one means none."""
    return str(value) if isinstance(value, str) or not isinstance(value, Iterable) else ",".join(value) or NO_ENGINE


def _callback(progress: ProgressCallback | None, cancel: Event | None) -> ProgressCallback:
    def report(step: Progress) -> None:
        if progress:
            progress(step)
        if cancel and cancel.is_set():
            raise CancelledError("cancelled before the work was done")

    return report


@contextmanager
def _public_errors() -> Iterator[None]:
    try:
        yield
    except CopytrailError:
        raise
    except EXPECTED_ERRORS as error:
        raise as_copytrail_error(error) from error
