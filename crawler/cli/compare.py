"""`copytrail compare`: match files directly, with no index and no network."""

import argparse
import json
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from crawler.cli import judging
from crawler.cli.pairs import compare_pairs
from crawler.cli.summary import exit_code, summarise
from crawler.cli.terminal import printable
from crawler.exit_codes import ExitCode
from detection.checking import build_report, load_document
from detection.report.model import Comparison, Report
from detection.report.serialising import as_json
from detection.report.writing import write_report
from detection.source import Source
from index.errors import CopytrailError, UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("document", nargs="?", type=Path, metavar="DOCUMENT", help="the file to check")
    parser.add_argument("sources", nargs="*", type=Path, metavar="SOURCE", help="files or folders that it may draw on")
    parser.add_argument("--json", action="store_true", help="print the report as JSON in place of the summary")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write report.json and report.html there")
    parser.add_argument(
        "--pairs", type=Path, metavar="FILE", help="compare each DOCUMENT<TAB>SOURCE line; print a JSON report a line"
    )
    judging.configure(parser)


def run(arguments: argparse.Namespace) -> ExitCode:
    if arguments.pairs and (arguments.document or arguments.out):
        raise UsageError("--pairs takes its files from the list and prints its reports: drop the other files and --out")
    if not arguments.pairs and not arguments.sources:
        raise UsageError("name a document and at least one source: copytrail compare DOCUMENT SOURCE...")
    chosen = judging.from_values(vars(arguments))
    if chosen.rules.own_urls:
        raise UsageError(f"compare does not use the network: save {chosen.rules.own_urls[0]} and give --own the file")
    if arguments.pairs:
        return compare_pairs(arguments.pairs, chosen)

    report = compare(arguments.document, arguments.sources, chosen)
    page = write_report(report, arguments.out, chosen.language) if arguments.out else None
    if arguments.json:
        print(json.dumps(as_json(report)))
        if report.problems or page:
            print(summarise(report, page), file=sys.stderr)
    else:
        print(summarise(report, page))
    return exit_code(report)


def compare(document_path: Path, source_paths: Sequence[Path], chosen: judging.Judging) -> Report:
    """A source that cannot be read makes the report incomplete. If none can, the comparison fails."""
    document = load_document(document_path)
    matcher = document.matcher(chosen.options)
    problems: list[str] = []
    paths = {os.path.realpath(file): file for path in source_paths for file in _files(path, problems)}
    comparisons: list[Comparison] = []

    def sources() -> Iterator[Source]:
        for path in paths.values():
            try:
                loaded = load_document(path)
            except (CopytrailError, OSError) as error:
                problems.append(str(error))
                continue
            problems.extend(f"{path}: {problem}" for problem in loaded.reading.problems)
            comparisons.append(Comparison(loaded.url, *matcher.ratios(loaded.analysed)))
            yield loaded.as_source()
        if not comparisons:
            raise CopytrailError("; ".join(problems))

    # `compare a.txt *.txt` names the document among its sources by accident, but `compare a.txt a.txt` means it.
    rules = replace(chosen.rules, exclude_own_address=len(paths) > 1 or source_paths[0] not in paths.values())
    report = build_report(document, sources(), options=chosen.options, rules=rules, problems=problems)
    return replace(report, comparisons=tuple(comparisons))


def _files(path: Path, problems: list[str]) -> list[Path]:
    """A folder stands for the files that `copytrail add` would take from it."""
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return [path]
    from crawler.library.files import find_files  # it brings in the index, which a comparison does not need

    finds = find_files([str(path)])
    problems += finds.problems if finds.files else [f"{path}: the folder holds no files that can be read"]
    if others := finds.other_types:
        print(
            f"copytrail: files of other types passed over: {len(others)}, such as",
            printable(str(others[0])),
            file=sys.stderr,
        )
    return list(finds.files)
