"""Whose each file is, by the names that Moodle, Canvas and Blackboard give to a class's files."""

import html
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from detection.document import file_hash
from detection.messages import Message
from detection.people import BLACKBOARD, CANVAS, MOODLE, MOODLE_GROUP, Author, authors_of, bare_name, named
from detection.readers.plain import decode, decode_names
from detection.text.characters import COMMON_HAN
from index.records import Provenance, folded_name

LONGEST_RECEIPT = 2000
"""Bytes. A longer one of Blackboard's receipts holds a typed answer, and a longer page of Moodle's is not blank."""

_CANVAS_FILE = r"(?P<file>[1-9]\d{2,}(?=[_.])|(?:text|link)(?=\.html$))"
_NAMES = {
    "moodle": re.compile(r"(?P<name>.+?)_(?:(?P<number>\d+)_)?assignsubmission_"),
    "anonymous": re.compile(rf"(?:LATE_)?(?P<name>anon_[A-Za-z0-9]{{5}})_{_CANVAS_FILE}"),
    "canvas": re.compile(rf"(?P<name>[^A-Z\s]+?)_(?:LATE_|late_)?(?P<user>[1-9]\d*)_{_CANVAS_FILE}"),
    "blackboard": re.compile(r"(.+?_.+?)_attempt_(\d{4}-\d\d-\d\d)-(\d\d-\d\d-\d\d)(?:_|\.txt$)"),
}
_GROUP = re.compile(r"\b(?:group|team|gruppe|групп?а|подгруппа|к[оа]манда|бр[иы]гада)(?![^\W\d])|[组組]|团队", re.I)
_MEMBER = re.compile(r"(?P<group>.+?)-(?P<name>[^\W\d_]{2}.*)")
_ANONYMOUS = re.compile(
    r"anon_\w{5}|(?:participant|teilnehmer\S{0,3}|участник|учасник|удзельнік|参与[者人])[ \d]*", re.I
)
_MARKUP = re.compile(r"<head\b.*?</head>|<(?!img\b)[^>]*>", re.I | re.S)
_SURROGATE = re.compile("[\udc80-\udcff]")
_YEAR = re.compile(r"(?:19|20)\d\d")

Matches = Mapping[Path, re.Match[str]]
Locations = Mapping[Path, Path]
"""Where each file's bytes lie."""


class Origin(NamedTuple):
    """What a platform's name says of a file."""

    provenance: Provenance = Provenance()
    submission: str = ""
    """The platform's own key for all that these authors handed in for this assignment."""
    is_passed_over: bool = False
    """It is a receipt, a blank page, or one member's copy of a group's file."""
    problem: str = ""


def origins(files: Locations) -> dict[Path, Origin]:
    """For each file that a platform named. The outermost name decides, since a student chooses those within it."""
    entries = {path: origin for folder in _by_folder(files) for path, origin in _recognised(folder, files)}
    downloads: defaultdict[Path, dict[Path, Origin]] = defaultdict(dict)
    for path in files:
        if entry := next((one for one in (*reversed(path.parents), path) if one in entries), None):
            downloads[entry.parent][path] = entries[entry]
    found = {path: one for download in downloads.values() for path, one in _with_groups(download, files).items()}
    return _with_namesakes_numbered(_without_blank_pages(found, files))


def is_group_name(name: str) -> bool:
    """Moodle names a group's files as it does a person's, so only the name itself can tell."""
    return bool(_GROUP.search(name))


def is_anonymous(name: str) -> bool:
    """Whether it is what a platform calls a student while the marking is blind."""
    return bool(_ANONYMOUS.fullmatch(bare_name(name)))


def _by_folder(files: Locations) -> list[list[Path]]:
    """The files and the folders above them, with each folder's entries together."""
    folders = defaultdict(list)
    for path in sorted({one for file in files for one in (file, *file.parents)}):
        folders[path.parent].append(path)
    return list(folders.values())


def _recognised(entries: Sequence[Path], files: Locations) -> Iterator[tuple[Path, Origin]]:
    # Unpacking on another system can leave names in the code page of Windows.
    undecoded = [path for path in entries if _SURROGATE.search(path.name)]
    names = {path: path.name for path in entries}
    names.update(zip(undecoded, decode_names([os.fsencode(path.name) for path in undecoded]), strict=False))
    matches: defaultdict[str, dict[Path, re.Match[str]]] = defaultdict(dict)
    for path, name in names.items():
        # A platform's name comes before the student's own, which may imitate another platform's.
        if fitting := {kind: found for kind, form in _NAMES.items() if (found := form.match(name))}:
            kind = min(fitting, key=lambda kind: fitting[kind].end())
            matches[kind][path] = fitting[kind]
    for path, found in matches["moodle"].items():
        is_person = found["number"] and not is_group_name(found["name"]) and not is_anonymous(found["name"])
        kind = MOODLE if is_person else MOODLE_GROUP
        origin = _origin(found["name"], kind + (found["number"] or "0"))
        yield path, origin._replace(submission=f"{origin.submission} {folded_name(found['name'])}")
    yield from ((path, _from_canvas(found, found["name"])) for path, found in matches["anonymous"].items())
    if _is_from_canvas(matches["canvas"], len(entries)):
        yield from ((path, _from_canvas(found, found["user"])) for path, found in matches["canvas"].items())
    yield from _blackboard(matches["blackboard"], files)


def _origin(name: str, id_: str, date: str = "", time: str = "") -> Origin:
    return Origin(Provenance(" ".join(name.replace(";", ",").split()), id_, date=date, time=time), id_)


def _from_canvas(found: re.Match[str], user: str) -> Origin:
    return _origin(found["name"], CANVAS + user)._replace(
        problem=Message("only_link") if found["file"] == "link" else ""
    )


def _is_from_canvas(names: Matches, entries: int) -> bool:
    """`report_2026_101_smith.docx` has the same shape, so the folder must bear it out: one user has one name."""
    users = {(found["name"], found["user"]) for found in names.values()}
    numbers = [found["file"] for found in names.values() if found["file"].isdigit()]
    is_consistent = len(set(numbers)) == len(numbers) and len(users) == len({user for _, user in users})
    is_varied = len({name for name, _ in users}) > 1
    is_long = all(len(user) > 2 and not (_YEAR.fullmatch(user) or _YEAR.fullmatch(name)) for name, user in users)
    return is_consistent and 2 * len(names) >= entries and (is_varied or is_long)


def _blackboard(names: Matches, files: Locations) -> Iterator[tuple[Path, Origin]]:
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
        id_ = BLACKBOARD + re.sub(r"[\s;]", "", folded_name(users[found[1]]))
        origin = _origin(users[found[1]], id_, date=found[2], time=found[3].replace("-", ":"))
        yield path, origin._replace(is_passed_over=is_receipt)


def _with_groups(download: Mapping[Path, Origin], files: Locations) -> dict[Path, Origin]:
    """Older versions of Moodle give each member of a group a copy of its files, as `Group A-Full Name`.

    `Anna-Maria Smith` has that shape too. So unless the first part reads as a group's name, the whole download must
    have that shape, with two groups or more. Only members whose files are the same become one work.
    """
    paths: defaultdict[Provenance, list[Path]] = defaultdict(list)
    for path, origin in download.items():
        paths[origin.provenance].append(path)
    parted = {
        one: found
        for one in paths
        if one.author_id.startswith((MOODLE, MOODLE_GROUP)) and (found := _group_and_member(one.author))
    }
    groups = defaultdict(list)
    for one, found in parted.items():
        groups[found["group"], tuple(sorted(file_hash(files[path]) for path in paths[one]))].append(one)
    has_only_groups = len(parted) == len(paths) and sum(len(members) > 1 for members in groups.values()) > 1
    sizes, changed = Counter(group for group, _ in groups), dict(download)
    for (group, _), members in groups.items():
        if has_only_groups or is_group_name(group):
            people = named(Author(parted[one]["name"], (MOODLE + one.author_id.partition(":")[2],)) for one in members)
            key = MOODLE_GROUP + folded_name(group) if sizes[group] == 1 else people.author_id
            changed |= {path: Origin(people, key, one is not members[0]) for one in members for path in paths[one]}
    return changed


def _group_and_member(name: str) -> re.Match[str] | None:
    """`Team-Red` and `Year 2-Red Team` are groups' names as a whole. A member has a full name."""
    found = _MEMBER.fullmatch(name)
    if not found or _GROUP.fullmatch(found["group"].strip()) or is_group_name(found["name"]):
        return None
    return found if " " in found["name"] or COMMON_HAN.match(found["name"]) else None


def _without_blank_pages(found: Mapping[Path, Origin], files: Locations) -> dict[Path, Origin]:
    """Moodle writes a page for the typed answer even if there is none. It stays only if nothing else came."""
    blank = {path for path in found if path.name.endswith("onlinetext.html") and _is_blank(files[path])}
    with_files = {origin.submission for path, origin in found.items() if path not in blank}
    return {
        path: origin._replace(is_passed_over=True) if path in blank and origin.submission in with_files else origin
        for path, origin in found.items()
    }


def _is_blank(page: Path) -> bool:
    if not os.path.isfile(page) or page.stat().st_size > LONGEST_RECEIPT:
        return False
    return not any(map(str.isalnum, html.unescape(_MARKUP.sub("", decode(page.read_bytes())))))


def _with_namesakes_numbered(found: Mapping[Path, Origin]) -> dict[Path, Origin]:
    people = {(author.name, author.ids) for origin in found.values() for author in authors_of(origin.provenance)}
    counts = Counter(folded_name(name) for name, _ in people)

    def numbered(origin: Origin) -> Origin:
        names = (
            f"{one.name} ({one.ids[0].partition(':')[2]})" if counts[folded_name(one.name)] > 1 else one.name
            for one in authors_of(origin.provenance)
        )
        return origin._replace(provenance=replace(origin.provenance, author="; ".join(names)))

    return {path: numbered(origin) for path, origin in found.items()}
