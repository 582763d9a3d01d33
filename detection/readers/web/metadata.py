"""What a page's markup declares: its authors, its date, and where a paper's full text is. Nothing is guessed."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from lxml.html import HtmlElement

from detection.provenance import first_date, joined_authors

# The names of <meta> elements, the most careful conventions first. `ld:` stands for JSON-LD.
AUTHORS = ("citation_author", "dc.creator", "dcterms.creator", "ld:author", "author", "article:author")
DATES = (
    *("citation_publication_date", "citation_date", "dcterms.issued", "dc.date.issued", "dc.date"),
    *("ld:datepublished", "article:published_time", "datepublished", "pubdate", "date"),
)
CATALOGUE_TAGS = ("citation_", "bepress_citation_", "eprints.")
_CATALOGUE_PROGRAM = re.compile("DSpace|EPrints|Open (?:Journal Systems|Preprint Systems|Monograph Press)")


class PageMetadata:
    def __init__(self, root: HtmlElement) -> None:
        self._values: defaultdict[str, list[str]] = defaultdict(list)
        for meta in root.iter("meta"):
            name = meta.get("name") or meta.get("property") or meta.get("itemprop") or ""
            if content := meta.get("content", "").strip():
                self._values[name.lower()].append(content)
        for script in root.iterfind(".//script[@type='application/ld+json']"):
            for work in _dated_works(script.text or ""):
                names = (one.get("name") if isinstance(one, dict) else one for one in _listed(work.get("author")))
                self._values.setdefault("ld:author", [name for name in names if isinstance(name, str)])
                self._values["ld:datepublished"].append(str(work["datePublished"]))

    @property
    def author(self) -> str:
        return next(filter(None, (joined_authors(self._values[name]) for name in AUTHORS)), "")

    @property
    def date(self) -> str:
        return first_date(value for name in DATES for value in self._values[name])

    @property
    def is_catalogue_page(self) -> bool:
        """Whether it has the tags that repositories write for Google Scholar, or names one's program as its maker."""
        is_tagged = any(name.startswith(CATALOGUE_TAGS) and values for name, values in self._values.items())
        return is_tagged or any(map(_CATALOGUE_PROGRAM.search, self._values["generator"]))

    @property
    def full_text_files(self) -> list[str]:
        return self._values["citation_pdf_url"]

    @property
    def full_text_pages(self) -> list[str]:
        return self._values["citation_fulltext_html_url"]


def _dated_works(script: str) -> Iterator[dict[str, Any]]:
    try:
        things = _listed(json.loads(script, strict=False))
    except (ValueError, RecursionError):
        return
    for thing in (one for one in things if isinstance(one, dict)):
        yield from (
            work
            for work in (thing, *_listed(thing.get("@graph")))
            if isinstance(work, dict) and "datePublished" in work
        )


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
