"""Jupyter notebooks of formats 3 and 4. Outputs are left out: a program wrote them, and not the author."""

import json
from collections.abc import Iterator
from typing import Any

from detection.programs.languages import language_of_file
from detection.programs.listings import guessed_language
from detection.readers import html, markdown
from detection.readers.accounting import accounted
from detection.readers.builder import Role
from detection.readers.errors import damaged
from detection.readers.flow import Code, Item, Paragraph, assemble, from_base64
from detection.readers.limits import MAX_PARAGRAPHS, refuse_past
from detection.readers.marked_code import language_named
from detection.readers.ocr import Ocr
from detection.text.extracted import ExtractedText

Json = dict[str, Any]


def read(text: str, ocr: Ocr) -> ExtractedText:
    try:
        notebook = _object(json.loads(text, strict=False))
    except ValueError as error:
        raise damaged("IPYNB") from error
    sheets = _objects(notebook.get("worksheets", [notebook]))
    cells = [cell for sheet in sheets for cell in _objects(sheet.get("cells"))]
    refuse_past(MAX_PARAGRAPHS, len(cells), "paragraphs")
    metadata = _object(notebook.get("metadata") or {})
    crude = (
        piece
        for cell in cells
        for piece in (markdown.crude(_source(cell)) if cell.get("cell_type") == "markdown" else [_source(cell)])
    )
    title = metadata.get("title")
    return accounted(assemble(_items(cells, metadata), ocr, _text(title) if isinstance(title, str) else ""), crude)


def _items(cells: list[Json], metadata: Json) -> Iterator[Item]:
    code = [cell for cell in cells if cell.get("cell_type") == "code"]
    language = _language(metadata, code)
    numbers = iter(_numbers(code))
    for cell in cells:
        kind, source = cell.get("cell_type"), _source(cell)
        if kind == "code":
            yield Code(source, language, is_whole=True, name=f"[{next(numbers)}]")
        elif kind in ("markdown", "html"):
            yield from html.items_of(markdown.rendered(source), _attachments(cell))
        else:
            role: Role = "heading" if kind == "heading" else "text"
            yield from (Paragraph([(part, "")], role) for part in html.BLANK_LINE.split(source))


def _numbers(code: list[Json]) -> list[int]:
    """Those that Jupyter shows beside the cells. If some cell has none of its own, the cells are counted instead."""
    shown = [cell.get("execution_count", cell.get("prompt_number")) for cell in code]
    written = [number for number, cell in zip(shown, code, strict=True) if _source(cell).strip()]
    are_apt = all(isinstance(number, int) for number in written) and len(set(written)) == len(written)
    return [number if are_apt and isinstance(number, int) else place for place, number in enumerate(shown, 1)]


def _language(metadata: Json, code: list[Json]) -> str:
    described, kernel = (
        found if isinstance(found := metadata.get(key), dict) else {} for key in ("language_info", "kernelspec")
    )
    names = (described.get("name"), kernel.get("language"), metadata.get("language"), kernel.get("name"))
    known = (
        language_named(name) for name in (*names, *(cell.get("language") for cell in code[:1])) if isinstance(name, str)
    )
    return (
        language_of_file(f"cell{described.get('file_extension')}")
        or next(filter(None, known), "")
        or guessed_language("\n".join(map(_source, code)))
    )


def _attachments(cell: Json) -> dict[str, bytes]:
    """The pictures that were pasted into the cell, by the address that its text gives them."""
    return {
        f"attachment:{name}": from_base64(_text(content))
        for name, forms in _object(cell.get("attachments") or {}).items()
        for media_type, content in _object(forms).items()
        if media_type.startswith("image/")
    }


def _source(cell: Json) -> str:
    return _text(cell.get("source", cell.get("input")) or "")


def _text(value: object) -> str:
    """Text is saved whole or as a list of its lines. JSON can hold half of a surrogate pair, which is no character."""
    lines: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(line, str) for line in lines):
        raise damaged("IPYNB")
    return "".join(lines).encode(errors="replace").decode()


def _object(value: object) -> Json:
    if not isinstance(value, dict):
        raise damaged("IPYNB")
    return value


def _objects(value: object) -> list[Json]:
    if not isinstance(value, list):
        raise damaged("IPYNB")
    return list(map(_object, value))
