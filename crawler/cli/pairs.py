"""`copytrail compare --pairs`: many comparisons in one process, each file read and analysed once."""

import json
import re
import sys
from collections import Counter, OrderedDict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from crawler.cli.judging import Judging
from crawler.cli.terminal import printable
from crawler.exit_codes import ExitCode
from detection.checking import Document, build_report, load_document
from detection.languages import apertium
from detection.readers.plain import decode
from detection.report.serialising import as_json, failure_as_json
from index.errors import CopytrailError, UsageError

# How much text may wait, analysed, for a later pair. Past it the file that has waited longest is read again.
MOST_CHARACTERS_KEPT = 12_000_000
_QUOTED = re.compile(r'^"(.+)"$')  # as spreadsheets and "Copy as path" write a name


class Shelf:
    """Loaded files, each kept until the last pair that names it."""

    def __init__(self, uses: Iterable[str], most_characters: int = MOST_CHARACTERS_KEPT) -> None:
        self._uses_left = Counter(uses)
        self._kept: OrderedDict[str, Document] = OrderedDict()
        self._room = most_characters

    def get(self, name: str) -> Document:
        if name not in self._kept:
            self._kept[name] = load_document(name)
            self._room -= len(self._kept[name].reading.text)
        self._kept.move_to_end(name)
        return self._kept[name]

    def release(self, pair: tuple[str, str]) -> None:
        self._uses_left.subtract(pair)
        for name in pair:
            if not self._uses_left[name] and name in self._kept:
                self._room += len(self._kept.pop(name).reading.text)
        while self._room < 0 and len(self._kept) > len(pair):
            self._room += len(self._kept.popitem(last=False)[1].reading.text)


def compare_pairs(listing: Path, chosen: Judging) -> ExitCode:
    pairs = read_pairs(listing)
    shelf = Shelf(name for pair in pairs for name in pair)
    rules = replace(chosen.rules, exclude_own_address=False)
    statuses: set[str] = set()
    told: set[str] = set()
    for pair in pairs:
        try:
            document, source = shelf.get(pair[0]), shelf.get(pair[1])
            problems = [f"{pair[1]}: {problem}" for problem in source.reading.problems]
            report = build_report(
                document, [source.as_source()], options=chosen.options, rules=rules, problems=problems
            )
            line = as_json(report, with_text=False)
        except UsageError:
            raise
        except (CopytrailError, OSError) as error:
            line = failure_as_json(Path(pair[0]).name, str(error))
        shelf.release(pair)
        print(json.dumps(line))
        statuses.add(line["status"])
        for problem in line["problems"]:
            if problem not in told:
                told.add(problem)
                print(f"copytrail: {printable(problem)}", file=sys.stderr)
    if "failed" in statuses:
        return ExitCode.FAILED
    # Scorers run a list to measure the spelling rules alone, and stop at any other code. The reports stay incomplete.
    return ExitCode.INCOMPLETE if told - {apertium.MISSING} else ExitCode.COMPLETE


def read_pairs(listing: Path) -> list[tuple[str, str]]:
    pairs = []
    for number, line in enumerate(decode(listing.read_bytes()).splitlines(), 1):
        names = [_QUOTED.sub(r"\1", name.strip()) for name in line.split("\t") if name.strip()]
        if len(names) == 2:
            pairs.append((names[0], names[1]))
        elif line.strip():
            raise UsageError(f"{listing}, line {number}: expected a document, a tab and a source")
    if not pairs:
        raise UsageError(f"{listing} lists no pairs: write a document, a tab and a source on each line")
    return pairs
