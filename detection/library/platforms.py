"""Authors from the names that Moodle, Canvas and Blackboard give to a class's files."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from detection.provenance import PER_ASSIGNMENT, with_number
from detection.readers.plain import decode, decode_names
from index.records import Provenance, folded_name

LONGEST_RECEIPT = 2000
"""Bytes. A longer one of Blackboard's receipts holds a typed answer."""

_MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_")
_CANVAS = re.compile(r"([^\W\d_A-Z][^_A-Z\s]*)_(?:LATE_|late_)?([1-9]\d*)_([1-9]\d{2,}|text(?=\.html))[_.]")
_BLACKBOARD = re.compile(r"(.+?_.+?)_attempt_(\d{4}-\d\d-\d\d)-(\d\d-\d\d-\d\d)(?:_|\.txt$)")
_SURROGATE = re.compile("[\udc80-\udcff]")
_YEAR = re.compile(r"(?:19|20)\d\d")


class Submission(NamedTuple):
    provenance: Provenance
    handed_in: str = ""
    is_receipt: bool = False


def submissions(files: Mapping[Path, Path]) -> dict[Path, Submission]:
    """What its path says of each file that a platform named. `files` gives the place of each one's bytes.

    The outermost name decides, since a student chooses those within it.
    """
    found: dict[Path, Submission] = {}
    named = {name: found for folder in _by_folder(files) for name, found in _recognised(folder, files)}
    for path in files:
        if name := next((one for one in (*reversed(path.parents), path) if one in named), None):
            found[path] = named[name]
    people = Counter(name for name, _ in {(folded_name(one.author), one.author_id) for one, *_ in found.values()})
    return {
        path: one._replace(provenance=with_number(one.provenance))
        if people[folded_name(one.provenance.author)] > 1 and one.provenance.author_id
        else one
        for path, one in found.items()
    }


def _by_folder(files: Mapping[Path, Path]) -> list[list[Path]]:
    """The files and the folders above them, with each folder's entries together."""
    folders = defaultdict(list)
    for path in sorted({one for file in files for one in (file, *file.parents)}):
        folders[path.parent].append(path)
    return list(folders.values())


def _recognised(entries: Sequence[Path], files: Mapping[Path, Path]) -> Iterator[tuple[Path, Submission]]:
    # Unpacking on another system can leave names in the code page of Windows.
    undecoded = [path for path in entries if _SURROGATE.search(path.name)]
    names = {path: path.name for path in entries}
    names.update(zip(undecoded, decode_names([os.fsencode(path.name) for path in undecoded]), strict=False))
    yield from _canvas({path: found for path, name in names.items() if (found := _CANVAS.match(name))}, len(entries))
    yield from _blackboard({path: found for path, name in names.items() if (found := _BLACKBOARD.match(name))}, files)
    for path, name in names.items():
        if found := _MOODLE.match(name):
            yield path, Submission(Provenance(" ".join(found[1].split()), PER_ASSIGNMENT + found[2]))


def _canvas(names: Mapping[Path, re.Match[str]], entries: int) -> Iterator[tuple[Path, Submission]]:
    """`report_2026_101_smith.docx` has the same shape, so the folder must bear it out: one user has one name."""
    users = {(found[1], found[2]) for found in names.values()}
    numbers = [found[3] for found in names.values() if found[3].isdigit()]
    is_consistent = len(set(numbers)) == len(numbers) and len(users) == len({user for _, user in users})
    is_varied = len({name for name, _ in users}) > 1
    is_long = all(len(user) > 2 and not _YEAR.fullmatch(user) for _, user in users)
    if is_consistent and 2 * len(names) >= entries and (is_varied or is_long):
        yield from ((path, Submission(Provenance(found[1], f"canvas:{found[2]}"))) for path, found in names.items())


def _blackboard(names: Mapping[Path, re.Match[str]], files: Mapping[Path, Path]) -> Iterator[tuple[Path, Submission]]:
    """The assignment's name and the user's may both hold underscores. The receipt says where one ends."""
    heads = {found[1] for found in names.values()}
    shared = os.path.commonprefix(list(heads)).rpartition("_")[0]  # noqa: RUF071 - these are not paths
    users = {head: head[len(shared) + 1 :] if shared else head.rpartition("_")[2] for head in heads}
    receipts = {
        path: found
        for path, found in names.items()
        if found[0].endswith(".txt") and os.path.isfile(files.get(path, ""))
    }
    for path, found in receipts.items():
        with files[path].open("rb") as file:
            user = re.search(r"\(([^()]+)\)\s*$", decode(file.readline(500)))
        if user and found[1].endswith(f"_{user[1]}"):
            users[found[1]] = user[1]
    with_files = {found.groups() for path, found in names.items() if path not in receipts}
    for path, found in names.items():
        is_receipt = path in receipts and found.groups() in with_files and files[path].stat().st_size <= LONGEST_RECEIPT
        yield path, Submission(Provenance(users[found[1]], date=found[2]), f"{found[2]} {found[3]}", is_receipt)
