"""Tell the files that are read from the attachments, which hold no prose, in a folder or in an archive alike."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import PurePath
from typing import Literal, NamedTuple

from detection.programs.languages import language_of_file
from detection.readers import SUFFIXES, formats
from detection.text.extracted import Attachment

Kind = Literal["data", "binary", "media", "settings", "build", "vendored", "history", "hidden"]
Verdict = Kind | Literal["read", "unknown"]
"""An unknown file may hold text that cannot be read, and so makes a check incomplete."""

HEAD_BYTES, MOST_SEARCHED = 1 << 14, 1 << 21
TRIVIAL_BYTES = 200
LONGEST_LICENCE = 50_000
LONGEST_LOCK = 500
MINIFIED_LINE = 1000
MOST_NAMED = 3
"""More files of one type are listed by their number."""

LITTER = re.compile(r"\._|\.~lock\.|\.#|\.lock$|~\$|__MACOSX$|(?i:\.ds_store|thumbs\.db|desktop\.ini|authors\.csv)$")
"""Lock files, which an upload's folder has too, what macOS and Windows leave in a folder, and the list of authors."""
MANIFEST = re.compile(
    r"pom\.xml|(?:package|composer)\.json|build\.(?:gradle(?:\.kts)?|xml|sbt)|(?:pyproject|cargo)\.toml|setup\.py"
    r"|go\.mod|cmakelists\.txt|pubspec\.yaml|gemfile|.+\.(?:sln|slnx|\w{2,4}proj|cabal|lpi|cbp|iml)",
    re.I,
)
"""What stands at the top of a software project."""

_SUFFIXES: dict[Kind, str] = {
    "data": "csv tsv json jsonl ndjson geojson xml xls xlsx xlsm xlsb ods numbers dat data db sqlite sqlite3 mdb accdb"
    " mdf ldf dbf parquet feather h5 hdf5 npy npz mat pkl pickle sav dta rds rdata arff ris po pot dic aff in",
    "binary": "exe dll so dylib a lib bin jar war apk whl egg wasm msi iso pt pth onnx ckpt safetensors ttf otf woff"
    " woff2 eot pfb mo pyd dwg stl fbx blend",
    "media": "svg eps emf wmf ico icns cur psd xcf drawio vsdx mp3 wav ogg flac m4a aac mid mp4 avi mov mkv webm wmv",
    "settings": "ini cfg conf config toml yaml yml properties lock gradle sln slnx csproj vbproj fsproj vcxproj filters"
    " user suo iml props targets resx settings manifest plist pro cbp lpi xsd dtd cmake mk mod sum bib sty cls bst"
    " bbx cbx clo def typed",
    "build": "o obj class pyc pyo pdb ilk idb pch tlog cache map log aux toc lof lot out bbl blg bcf fls fdb_latexmk"
    " nav snm idx ind ilg xdv synctex",
}
_KINDS = {f".{suffix}": kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_TEXT_SUFFIXES = (".rst", ".adoc", ".org")
_UNREAD_DOCUMENT = re.compile(
    r"\.(?:pages|key|djvu?|rar|7z|tar|t?gz|bz2|xz|zst|wp[sd]|ppt|pps|o?xps|fb2|mobi|azw3?|chm|ps|dvi|lyx|typ|hwpx?|caj"
    r"|one|pub|sxw|abw|heic|heif|avif|jp2|eml|msg|gdoc|url|lnk|webloc|dot[xm]?|ott|indd)"
)
_ARCHIVE = re.compile(rb"Rar!|7z\xbc\xaf|AT&TFORM")
_SETTINGS = re.compile(
    r"(?:gnu)?makefile|dockerfile|procfile|pipfile|gemfile|gradlew(?:\.bat)?|mvnw(?:\.cmd)?|latexmkrc"
    r"|(?:cmakelists|cmakecache|robots|(?:\w+[-_])?requirements[\w.-]*|constraints)\.txt",
    re.I,
)
_HIDDEN_SETTINGS = re.compile(r"\.(?:\w+rc|pnp(?:\.loader)?)\.[cm]?js")
_RESOURCE_FORK = b"\0\5\x16\7"
_LICENCE = re.compile(r"(?:licen[cs]e|copying|notice|unlicense)(?:[-._][\w.-]*)?", re.I)
_LEGAL = re.compile(rb"copyright|licen[cs]e|public domain", re.I)
_PROSE = re.compile(rb"(?<![A-Za-z\x80-\xff])(?:[A-Za-z\x80-\xff]{1,40}+[,.]? ){8}|[\x80-\xff]{40}")

_HIDDEN_FOLDERS: dict[str, Kind] = {
    **dict.fromkeys((".git", ".hg", ".svn"), "history"),
    **dict.fromkeys((".idea", ".vs", ".vscode", ".settings"), "settings"),
    ".venv": "vendored",
    ".gradle": "build",
}
_BUILD_FOLDER = re.compile(r"_?build|dist|target|out|bin|obj|debug|release|x64|cmake-build-.*", re.I)
_BUILT = re.compile(
    r".+\.(?:o|obj|class|jar|exe|dll|pdb|tlog|whl|map|rlib|cache)|CMakeCache\.txt|bdist\..+|.+\.min\.js"
)
_VENDOR_FOLDER = re.compile(r"vendor|_vendor|third[-_]?party|external|pods|bower_components", re.I)
_PACKAGE_FOLDERS = {"node_modules": r"package\.json|\.package-lock\.json", "site-packages": r".+\.(?:dist|egg)-info"}
_DEPTHS = {"build": 10, "vendored": 2}
"""How far down documents are looked for in a folder that is passed over."""
_GLANCE = 5000
"""Entries of a folder in which evidence is looked for."""


class Entry(NamedTuple):
    """A file or a folder. Neither is opened until there is a need."""

    path: PurePath
    read: Callable[[int], bytes]
    """So many of its first bytes."""
    entries: Callable[[], Sequence["Entry"]] | None = None
    """A folder's, by name."""


def sifted(folder: Entry, *, in_project: bool = False) -> Iterator[tuple[PurePath, Verdict]]:
    """The files at any depth. A folder that is passed over stands for all that it holds, except its documents."""
    entries = _within(folder)
    has_manifest = any(MANIFEST.fullmatch(entry.path.name) for entry in entries)
    in_project = in_project or has_manifest or any(one.path.name in (".git", "__init__.py") for one in entries)
    for entry in sorted(entries, key=lambda entry: entry.entries is not None):
        if LITTER.match(name := entry.path.name):
            if _only_poses_as_litter(entry):
                yield entry.path, "hidden"
        elif name.startswith("."):
            yield entry.path, _HIDDEN_FOLDERS.get(name) or _hidden_verdict(entry)
        elif entry.entries is None:
            yield entry.path, verdict(entry, in_project=in_project)
        elif kind := _folder_kind(entry, has_manifest):
            yield entry.path, kind
            yield from _documents_in(entry, _DEPTHS[kind])
        else:
            yield from sifted(entry, in_project=in_project)


def verdict(file: Entry, *, in_project: bool = False) -> Verdict:
    """A name that could hide a text must be borne out by what the file holds."""
    name, suffix = file.path.name, file.path.suffix.lower()
    if _SETTINGS.fullmatch(name) and not (suffix == ".txt" and has_prose(file)):
        return "settings"
    if _LICENCE.fullmatch(name) and suffix in ("", ".txt", ".md", ".rst", ".apache", ".bsd", ".mit"):
        text = file.read(LONGEST_LICENCE)
        return "settings" if len(text) < LONGEST_LICENCE and _LEGAL.search(text[:1000]) else "read"
    if suffix == ".xml":
        return "read" if formats.binary_format(file.read(HEAD_BYTES)) else "settings" if in_project else "data"
    if suffix == ".txt":
        return "data" if _is_numbers(file) else "read"
    if suffix in (*SUFFIXES, *_TEXT_SUFFIXES, ".zip") or name.lower() == "readme":
        return "read"
    if _UNREAD_DOCUMENT.fullmatch(suffix):
        return _KINDS.get(PurePath(file.path.stem).suffix, "unknown") if suffix == ".gz" else "unknown"
    if suffix not in _KINDS and language_of_file(name):
        return _program_verdict(file)
    return _KINDS.get(suffix) or _by_content(file, in_project)


def summarised(attachments: Iterable[Attachment]) -> tuple[Attachment, ...]:
    """A short list: many files of one type are one line, as `*.csv`, and so are many folders of one name."""
    groups = defaultdict(list)
    for one in attachments:
        path = PurePath(one.name)
        groups[f"*{path.suffix.lower()}" if path.suffix else f"*/{path.name}", one.kind].append(one)
    lines: Counter[tuple[str, Kind]] = Counter()
    for (pattern, kind), group in groups.items():
        for one in group:
            lines[pattern if len(group) > MOST_NAMED else one.name, kind] += one.files
    return tuple(Attachment(name, kind, files) for (name, kind), files in sorted(lines.items()))


def _only_poses_as_litter(entry: Entry) -> bool:
    """A real lock file is short, and a resource fork says what it is."""
    head = entry.read(LONGEST_LOCK) if entry.path.name.startswith(("._", ".~", ".#", ".lock", "~$")) else b""
    return len(head) == LONGEST_LOCK and not head.startswith(_RESOURCE_FORK)


def _hidden_verdict(entry: Entry) -> Verdict:
    """A dot hides no document or program. Hidden folders are only listed, since editors keep old copies in them."""
    name, suffix = entry.path.name, entry.path.suffix.lower()
    if entry.entries is not None or not suffix or _HIDDEN_SETTINGS.fullmatch(name):
        return "hidden"
    is_work = suffix in (*SUFFIXES, *_TEXT_SUFFIXES, ".zip") or _UNREAD_DOCUMENT.fullmatch(suffix)
    return verdict(entry) if is_work or language_of_file(name) else "hidden"


def _program_verdict(file: Entry) -> Verdict:
    if file.path.name == "__init__.py" and len(file.read(TRIVIAL_BYTES)) < TRIVIAL_BYTES:
        return "settings"
    if file.path.suffix.lower() in (".js", ".mjs", ".css"):
        # Anybody can put a program on one line. Minified code also has hardly a space, and says so or is long.
        head = file.read(HEAD_BYTES)
        is_dense = len(head) > MINIFIED_LINE * (head.count(b"\n") + 1) and head.count(b" ") < len(head) / 20
        if is_dense and (".min." in file.path.name or len(head) == HEAD_BYTES):
            return "vendored"
    return "read"


def _by_content(file: Entry, in_project: bool) -> Verdict:
    """Outside a software project, a file of an unknown type may well be the work."""
    head = file.read(HEAD_BYTES)
    if formats.binary_format(head) or _ARCHIVE.match(head):
        return "unknown"
    if head.startswith((b"\x7fELF", b"\xcf\xfa\xed\xfe")):
        return "binary"
    if not in_project:
        return "unknown"
    return "binary" if b"\0" in head else "read" if has_prose(file) else "data"


def has_prose(file: Entry) -> bool:
    lines = file.read(MOST_SEARCHED).replace(b"\0", b"").splitlines()
    return any(_PROSE.search(line) for line in lines if not line.lstrip().startswith(b"#"))


def _is_numbers(file: Entry) -> bool:
    head = file.read(HEAD_BYTES)
    digits, letters = len(re.findall(rb"\d", head)), len(re.findall(rb"[A-Za-z\x80-\xff]", head))
    return digits > 2 * letters and not _PROSE.search(file.read(MOST_SEARCHED).replace(b"\0", b""))


def _within(folder: Entry) -> Sequence[Entry]:
    return folder.entries() if folder.entries else ()


def _below(folder: Entry, depth: int) -> Iterator[Entry]:
    """Those nearest the top come first."""
    level = [folder]
    for _ in range(depth):
        above, level = level, []
        for one in above:
            level += (entries := _within(one))
            yield from entries


def _folder_kind(folder: Entry, has_manifest: bool) -> Kind | None:
    """Its name alone is never enough. `has_manifest` is of the folder that it lies in."""
    name = folder.path.name

    def holds(pattern: str | re.Pattern[str], depth: int) -> bool:
        return any(re.fullmatch(pattern, one.path.name) for one in islice(_below(folder, depth), _GLANCE))

    if holds(r"pyvenv\.cfg|conda-meta", 1) and holds("(?i)lib", 1):
        return "vendored"
    if name in _PACKAGE_FOLDERS and (holds(_PACKAGE_FOLDERS[name], 3) or has_manifest):
        return "vendored"
    if name == "__pycache__" and all(one.path.suffix == ".pyc" for one in _within(folder)):
        return "build"
    if name.endswith((".egg-info", ".dist-info")) and holds("PKG-INFO|METADATA", 1):
        return "build"
    is_vendored = _VENDOR_FOLDER.fullmatch(name) and holds(r"(?i)modules\.txt|autoload\.php|licen[cs]e.*|copying.*", 3)
    is_built = has_manifest and _BUILD_FOLDER.fullmatch(name) and holds(_BUILT, 8)
    # Programs that lie loose in it are the author's: a compiler may leave its output beside the sources.
    if not (is_vendored or is_built) or any(map(_is_own_program, _within(folder))):
        return None
    return "build" if is_built else "vendored"


def _is_own_program(entry: Entry) -> bool:
    """Scripts and styles are what a web project's build writes."""
    suffix = entry.path.suffix.lower()
    return (
        entry.entries is None
        and suffix not in (*_KINDS, ".js", ".css")
        and entry.path.name != "autoload.php"
        and bool(language_of_file(entry.path.name))
    )


def _documents_in(folder: Entry, depth: int) -> Iterator[tuple[PurePath, Verdict]]:
    """A report may have been built into it, or put there. Libraries have pages and notes of their own further in."""
    for entry in _below(folder, depth):
        name, suffix = entry.path.name, entry.path.suffix.lower()
        parts = entry.path.parts[len(folder.path.parts) :]
        if entry.entries is not None or any(map(LITTER.match, parts)) or any(one[0] == "." for one in parts[:-1]):
            continue
        if suffix in (*formats.TEXT.suffixes, *formats.MARKDOWN.suffixes):
            is_note = name.lower().startswith(("readme", "change")) or (depth == 2 and entry.path.parent != folder.path)
            if not is_note and verdict(entry) == "read" and has_prose(entry):
                yield entry.path, "read"
        elif suffix in SUFFIXES and suffix not in (*formats.IMAGE.suffixes, *formats.HTML.suffixes, ".xml"):
            yield entry.path, "read"
