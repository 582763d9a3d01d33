"""A comparison: the steps of a check on files that the user names, with no index and no network."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from copytrail.options import Options
from detection.document import Document
from detection.errors import CopytrailError, UsageError
from detection.judging.caveats import NOTHING_SEARCHED
from detection.judging.judge import judge
from detection.judging.judgement import Comparison, Judgement
from detection.judging.rules import Rules
from detection.library.files import find_files
from detection.matching.matcher import Matcher
from detection.progress import Progress, ProgressCallback, tracked
from detection.source import Source


def compare_files(path: Path, source_paths: Sequence[Path], options: Options, progress: ProgressCallback) -> Judgement:
    """Compare a document with files and folders. One that cannot be read is a problem; if none can, it is an error."""
    document = Document.read(path)
    files = find_files(source_paths)
    if skipped := [file.path for file in files if file.is_other_type]:
        message = f"Files of other types passed over: {len(skipped)}, such as {skipped[0]}"
        progress(Progress("reading", message=message))
    problems = [file.problem for file in files if file.problem and not file.is_other_type]
    matcher, comparisons = Matcher(document.analysed, options.matching), []

    def sources() -> Iterator[Source]:
        for file in tracked([file.path for file in files if not file.problem], "matching", progress):
            try:
                source = Document.read(file)
            except CopytrailError as error:
                problems.append(str(error))
                continue
            problems.extend(f"{file}: {problem}" for problem in source.extracted.problems)
            comparisons.append(Comparison(source.url, *matcher.ratios(source.analysed)))
            yield source.as_source()
        if not comparisons:
            raise CopytrailError("; ".join(problems))

    # `compare a.txt *.txt` names the document among its sources by accident, but `compare a.txt a.txt` means it.
    rules = offline_rules(options, exclude_own_address=len(files) > 1 or os.path.isdir(source_paths[0]))
    matches = matcher.match(chain(rules.files, sources()))
    others = [one.url for one in comparisons if one.url != document.url or not rules.exclude_own_address]
    if all(rules.standing_of(url) == "excluded_source" for url in others):
        problems.append(NOTHING_SEARCHED)
    return replace(judge(document, matches, rules, problems), comparisons=tuple(comparisons))


def offline_rules(options: Options, *, exclude_own_address: bool) -> Rules:
    if urls := options.rules.own_urls:
        raise UsageError(f"compare does not use the network: save {urls[0]} and give --own the file")
    return replace(options.rules, exclude_own_address=exclude_own_address)
