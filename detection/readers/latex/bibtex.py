"""The entries of a .bib file, or of the .bbl file that biblatex makes, as LaTeX in one plain style."""

import re
from collections.abc import Iterator, Mapping

Fields = Mapping[str, str]

_ENTRY = re.compile(r"^[ \t]*@(\w+)\s*[{(]\s*(?:([^\s,={}]+)\s*,)?", re.M)
_FIELD = re.compile(r"(?<![\w-])([\w-]++)\s*+=\s*+")
_DELIMITER = re.compile(r'\\.|[{}",\n]')
_BIBLATEX_FIELD = re.compile(r"\\field\{(\w+)\}\{(.*)\}|\\verb\{(\w+)\}\s+\\verb (.*)")
_PLACES = ("journal", "journaltitle", "booktitle", "school", "institution", "publisher", "address", "howpublished")


def entries(source: str) -> dict[str, Fields]:
    """By key. A damaged entry costs no other."""
    parts = _ENTRY.split(source)
    found: dict[str, Fields] = {}
    strings: dict[str, str] = {}
    for kind, key, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        fields = dict(_fields(body, strings))
        if kind.lower() == "string":
            strings |= fields
        elif key:
            found.setdefault(key, fields)
    return found


def biblatex_entries(source: str) -> dict[str, Fields]:
    found: dict[str, Fields] = {}
    for entry in source.split("\\entry{")[1:]:
        fields = {name or verb: text or address for name, text, verb, address in _BIBLATEX_FIELD.findall(entry)}
        names = re.findall(r"\bfamily=\{(.*)\},(?:\s+familyi=.*\s+given=\{(.*)\},)?", entry)
        found[entry.partition("}")[0]] = fields | {"author": " and ".join(map(", ".join, names))}
    return found


def surname(fields: Fields) -> str:
    """As a citation gives its authors."""
    names = [family for family, _ in _names(fields)]
    return f"{names[0]} et al." if len(names) > 2 else " and ".join(names)


def formatted(fields: Fields) -> str:
    authors = ", ".join(f"{family} {given}".strip() for family, given in _names(fields))
    year = fields.get("year") or fields.get("date", "")[:4]
    numbers = (f"{label} {fields[name]}" for name, label in _NUMBERS.items() if fields.get(name))
    place = ", ".join(filter(None, [*map(fields.get, _PLACES), year, *numbers]))
    text = "".join(
        f"{part.rstrip('.')}. " for part in (authors, fields.get("title"), place, fields.get("note")) if part
    )
    is_arxiv = "arxiv" in (fields.get("archiveprefix", "") + fields.get("eprinttype", "")).lower()
    labels = {"eprint": "arXiv:"} if is_arxiv else {}
    links = (
        f"{label}\\url{{{re.sub('[{}]', '', fields[name])}}}"
        for name, label in (labels | {"doi": "DOI: ", "url": "URL: "}).items()
        if fields.get(name)
    )
    return re.sub(r"(\\url\{[^{}]*\}|\\.)|%", lambda found: found[1] or "\\%", text) + " ".join(links)


_NUMBERS = {"volume": "vol.", "number": "no.", "pages": "pp."}


def _names(fields: Fields) -> Iterator[tuple[str, str]]:
    for name in filter(None, (fields.get("author") or fields.get("editor", "")).split(" and ")):
        family, comma, given = name.partition(",")
        if not comma and not name.endswith("}"):
            given, _, family = name.rpartition(" ")
        yield family.strip(), given.strip()


def _fields(body: str, strings: Fields) -> Iterator[tuple[str, str]]:
    at = 0
    while field := _FIELD.search(body, at):
        depth, is_quoted, at = 0, False, len(body)
        for mark in _DELIMITER.finditer(body, field.end()):
            depth += (mark[0] == "{") - (mark[0] == "}")
            is_quoted ^= mark[0] == '"' and not depth
            if depth < 0 or (mark[0] in ",\n" and not depth and not is_quoted):
                at = mark.start()
                break
        value = " ".join(body[field.end() : at].split())
        yield field[1].lower(), value[1:-1] if value[:1] in ("{", '"') else strings.get(value.lower(), value)
