"""A comparison: the steps of a check on files that the user names, with no index and no network."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from copytrail.one_thread import one_thread
from copytrail.options import Options
from detection.corpus.records import pictures_alone
from detection.errors import CopytrailError, UsageError
from detection.judging.caveats import NOTHING_SEARCHED
from detection.judging.judge import judge
from detection.judging.judgement import Comparison, Judgement
from detection.judging.rules import Rules
from detection.library.files import FoundFile, found_files
from detection.library.inspecting import Inspection
from detection.library.works import read_work
from detection.matching.matcher import Matcher
from detection.messages import about
from detection.progress import Progress, ProgressCallback, tracked
from detection.readers.errors import is_mere_picture, pictures_in
from detection.source import Source


@one_thread()
def compare_files(path: Path, source_paths: Sequence[Path], options: Options, progress: ProgressCallback) -> Judgement:
    """Compare a document with files and folders. One that cannot be read is a problem; if none can, it is an error."""
    document = replace(read_work(path, progress), provenance=options.provenance)
    matcher = Matcher(document.analysed, options.matching)
    inspection = Inspection(document)
    comparisons: list[Comparison] = []
    problems: list[str] = []
    errors: list[str] = []
    counted: list[bool] = []

    def sources(files: Sequence[FoundFile], rules: Rules) -> Iterator[Source]:
        for file in tracked(files, "matching", progress):
            try:
                read = file.read(progress)
            except CopytrailError as error:
                errors.append(str(error))
                problems.extend([] if is_mere_picture(error) else [about(file.path.name, str(error))])
                if pictures := pictures_in(error):
                    yield pictures_alone(file.url, pictures, file.provenance)
                continue
            problems.extend(about(read.name, problem) for problem in read.extracted.problems)
            comparisons.append(Comparison(read.url, *matcher.ratios(read.analysed)))
            source = read.as_source()
            counted.append(rules.standing(source, document) not in ("excluded_source", "own_address", "draft"))
            yield source
        if not comparisons:
            raise CopytrailError("; ".join(errors))

    with found_files(source_paths, options.author_list) as files:
        if skipped := [file.path for file in files if file.is_other_type]:
            message = f"Files of other types passed over: {len(skipped)}, such as {skipped[0]}"
            progress(Progress("reading", message=message))
        # `compare a.txt *.txt` names the document among its sources by accident, but `compare a.txt a.txt` means it.
        rules = offline_rules(options, exclude_own_address=len(files) > 1 or os.path.isdir(source_paths[0]))
        given = sources([file for file in files if not file.is_other_type], rules)
        matches = matcher.match(inspection.passing(chain(rules.files, given)))
    if not any(counted):
        problems.append(NOTHING_SEARCHED)
    judgement = judge(document, matches, rules, problems, beyond_text=inspection.findings())
    return replace(judgement, comparisons=tuple(comparisons))


def offline_rules(options: Options, *, exclude_own_address: bool) -> Rules:
    if urls := options.rules.own_urls:
        raise UsageError(f"compare does not use the network: save {urls[0]} and give --own the file")
    return replace(options.rules, exclude_own_address=exclude_own_address)
