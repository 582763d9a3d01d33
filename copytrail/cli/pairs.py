"""`copytrail compare --pairs`: many comparisons in one process, each file read and analysed once."""

import json
import re
from collections import Counter, OrderedDict
from collections.abc import Iterable
from pathlib import Path
from weakref import WeakKeyDictionary

from copytrail.cli.exit_codes import ExitCode
from copytrail.cli.terminal import say
from copytrail.comparing import offline_rules
from copytrail.one_thread import one_thread
from copytrail.options import Options
from detection.document import Document
from detection.errors import CopytrailError, UsageError
from detection.judging.judge import judge
from detection.library.inspecting import Inspection
from detection.library.works import read_work
from detection.matching.matcher import Matcher
from detection.readers.plain import decode
from detection.report.serialising import as_json, failure_as_json

# How much text may wait, analysed, for a later pair. Past it the file that has waited longest is read again.
MOST_CHARACTERS_KEPT = 12_000_000
_QUOTED = re.compile(r'^"(.+)"$')  # as spreadsheets and "Copy as path" write a name


class DocumentCache:
    """Loaded files, each kept until the last pair that names it."""

    def __init__(self, uses: Iterable[str], most_characters: int = MOST_CHARACTERS_KEPT) -> None:
        self._uses_left = Counter(uses)
        self._kept: OrderedDict[str, Document] = OrderedDict()
        self._room = most_characters

    def get(self, name: str) -> Document:
        if name not in self._kept:
            self._kept[name] = read_work(Path(name))
            self._room -= len(self._kept[name].extracted.text)
        self._kept.move_to_end(name)
        return self._kept[name]

    def release(self, pair: tuple[str, str]) -> None:
        self._uses_left.subtract(pair)
        for name in pair:
            if not self._uses_left[name] and name in self._kept:
                self._room += len(self._kept.pop(name).extracted.text)
        while self._room < 0 and len(self._kept) > len(pair):
            self._room += len(self._kept.popitem(last=False)[1].extracted.text)


@one_thread()
def compare_pairs(listing: Path, options: Options) -> ExitCode:
    pairs = read_pairs(listing)
    cache = DocumentCache(name for pair in pairs for name in pair)
    rules = offline_rules(options, exclude_own_address=False)
    matchers: WeakKeyDictionary[Document, Matcher] = WeakKeyDictionary()  # each goes with its document
    statuses: set[str] = set()
    told: set[str] = set()
    for pair in pairs:
        try:
            document, source = cache.get(pair[0]), cache.get(pair[1])
            problems = [f"{pair[1]}: {problem}" for problem in source.extracted.problems]
            if document not in matchers:
                matchers[document] = Matcher(document.analysed, options.matching)
            inspection = Inspection(document)
            matches = matchers[document].match(inspection.passing([*rules.files, source.as_source()]))
            line = as_json(
                judge(document, matches, rules, problems, beyond_text=inspection.findings()), with_text=False
            )
        except UsageError:
            raise
        except CopytrailError as error:
            line = failure_as_json(Path(pair[0]).name, str(error))
        cache.release(pair)
        print(json.dumps(line))
        statuses.add(line["status"])
        for problem in line["problems"]:
            if problem not in told:
                told.add(problem)
                say(f"copytrail: {problem}", error=True)
    if "failed" in statuses:
        return ExitCode.FAILED
    return ExitCode.INCOMPLETE if "incomplete" in statuses else ExitCode.COMPLETE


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
