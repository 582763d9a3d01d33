"""`copytrail check` and `scrapy crawl check`: run a check, write its reports, and print their summaries."""

import argparse
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from copytrail.checking import check
from copytrail.cli.exit_codes import ExitCode, if_interrupted
from copytrail.cli.flags import add_option_flags, option_values
from copytrail.cli.summary import summarise
from copytrail.cli.terminal import ProgressBar, say
from copytrail.options import Options, user_path, user_paths
from crawler.web_search import search_in_this_process
from detection.errors import StorageError, UsageError
from detection.judging.judgement import Judgement
from detection.library.submissions import Failure, is_batch
from detection.report.certificate import require_typesetter
from detection.report.writing import BatchWriter, numbered, slug, write_certificate, write_report
from detection.settings import ENGINES, Configuration, parse_switch

REPORTS = Path("reports")
_OWN_ARGUMENTS = ("doc", "out", "engines", "keep", "certificate")


def add_check_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "doc",
        nargs="*",
        metavar="PATH",
        help="a work, or a class as files, folders or ZIP archives (omit it to check a stored --collection again)",
    )
    add("--out", metavar="DIR", help="where to write the report (default: a new folder under reports/)")
    add("--engines", metavar="A,B", help=f"any of {', '.join(ENGINES)}; or none, to keep the text on this machine")
    add("--keep", action="store_true", help="store the works afterwards, as sources for later checks")
    add("--certificate", action="store_true", help="write certificate.pdf beside each report")
    add_option_flags(parser)


def run_check(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    values = {name: getattr(arguments, name) for name in _OWN_ARGUMENTS}
    return check_and_print(values | option_values(arguments), configuration)


def check_and_print(arguments: Mapping[str, Any], configuration: Configuration) -> ExitCode:
    """Run the check that flags or spider arguments describe. Summaries come last, since their reader may hang up."""
    values = dict(arguments)
    doc, out, engines, keep, certificate = (values.pop(name, None) for name in _OWN_ARGUMENTS)
    if certificate := parse_switch("certificate", certificate):
        require_typesetter()  # before any query is spent
    configuration = configuration.with_engines(engines)
    options = Options.load(values, configuration, keep=parse_switch("keep", keep))
    if not (doc or options.provenance.collection):
        raise UsageError("name the document: scrapy crawl check -a doc=FILE, or copytrail check FILE")
    paths = user_paths(doc) if doc else []
    lines: list[str] = []
    statuses: Counter[str] = Counter()

    with output_folder(user_path(out) if out else None, paths) as folder, ProgressBar() as progress:
        batch = BatchWriter(folder, options.report_language) if is_batch(paths) else None

        def deliver(result: Judgement | Failure) -> None:
            statuses["failed" if isinstance(result, Failure) else result.status] += 1
            if isinstance(result, Judgement):
                page = batch.add(result) if batch else write_report(result, folder, options.report_language)
                lines.extend(summarise(result, page))
                if certificate:
                    lines.append(f"Certificate: {write_certificate(page)}")
                lines.append("")
            elif batch:
                batch.add_failure(result.name, result.problem, result.provenance)
                lines.extend([f"{result.name}: NOT CHECKED", f"  ! {result.problem}", ""])

        unfinished = f"The results in {folder} are not up to date. Run the command again."
        with if_interrupted(lambda: unfinished) if batch and out else nullcontext():
            check(paths, options, configuration, search_web=search_in_this_process, deliver=deliver, progress=progress)
    if batch:
        counts = (f"{statuses[status]} {status}" for status in ("failed", "incomplete", "complete") if statuses[status])
        if any(work.common_share for work in batch.works):
            lines.append(
                "Most of the class shares some text. If they were given it, check again with --template-common."
            )
        lines += [f"Works: {', '.join(counts)}", f"Overview: {batch.finish()}", ""]
    say(*lines[:-1])
    return ExitCode.COMPLETE if statuses.keys() == {"complete"} else ExitCode.INCOMPLETE


@contextmanager
def output_folder(chosen: Path | None, paths: Sequence[Path]) -> Iterator[Path]:
    """The chosen folder, or a new one under reports/. It is made before any query is spent, and goes if left empty."""
    name = f"{slug(paths[0].resolve().name) if len(paths) == 1 else 'batch'}-{datetime.now():%Y%m%d-%H%M%S}"
    parent = chosen or REPORTS
    made = [folder for folder in (parent, *parent.parents) if not folder.exists()]
    try:
        parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=parent).close()
        if chosen is None:
            made.insert(0, next(REPORTS / free for free in numbered(name) if _made(REPORTS / free)))
    except OSError as error:
        raise StorageError(f"{parent}: cannot hold the report ({error.strerror}): name another with --out") from None
    try:
        yield chosen or made[0]
    finally:
        with suppress(OSError):
            for folder in made:
                folder.rmdir()


def _made(folder: Path) -> bool:
    with suppress(FileExistsError):
        folder.mkdir(0o700)  # a report holds the whole text
        return True
    return False
