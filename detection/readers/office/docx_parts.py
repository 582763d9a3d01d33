"""How the parts of a DOCX file are linked, and which of the alternatives in them Word shows."""

import posixpath
from typing import NamedTuple
from urllib.parse import unquote

from detection.readers.office.package import Element, Package

_UNDERSTOOD = ("/wordprocessing", "/word/20", "/drawing/20", "vml")


class Link(NamedTuple):
    role: str
    part: str


def links_of(package: Package, part: str) -> dict[str, Link]:
    folder, name = posixpath.split(part)
    return {
        link.get("Id", ""): Link(
            link.get("Type", "").rpartition("/")[2],
            posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/"),
        )
        for link in package.tree(posixpath.join(folder, "_rels", f"{name}.rels"))
    }


def linked_part(links: dict[str, Link], role: str, usual: str) -> str:
    return next((link.part for link in links.values() if link.role == role), usual)


def main_part(package: Package) -> str:
    return linked_part(links_of(package, ""), "officeDocument", "word/document.xml")


def chosen_alternative(alternatives: Element) -> Element | None:
    """Word shows the first one whose namespaces it understands. The fallback needs none."""
    return next(filter(_is_understood, alternatives), None)


def _is_understood(alternative: Element) -> bool:
    needs = (alternative.nsmap.get(prefix, "") for prefix in alternative.get("Requires", "").split())
    return all(any(known in namespace for known in _UNDERSTOOD) for namespace in needs)
