"""Whose a web page is: by its own word, or by that of a repository's catalogue or of the user."""

from dataclasses import replace
from typing import NamedTuple

from detection.provenance import SELF_DECLARED, filled
from detection.text.extracted import ExtractedText
from index.records import DocumentMetadata, Provenance


class CatalogueEntry(NamedTuple):
    """What is known of a page from outside it. Its gaps are filled from the page."""

    title: str = ""
    provenance: Provenance = Provenance()

    @classmethod
    def kept_with(cls, stored: DocumentMetadata | None) -> "CatalogueEntry":
        """The entry of a page that was put into a collection. It outlasts a fetch that knows nothing of that."""
        return cls(stored.title, stored.provenance) if stored and stored.provenance.collection else cls()

    def is_applied_to(self, stored: DocumentMetadata) -> bool:
        return self.title in ("", stored.title) and filled(self.provenance, stored.provenance) == stored.provenance

    def applied(self, page: ExtractedText) -> tuple[ExtractedText, Provenance]:
        declared = Provenance(page.author, SELF_DECLARED if page.author else "", date=page.date)
        named = self.provenance if self.provenance.author else declared
        provenance = replace(named, collection=self.provenance.collection, date=self.provenance.date or page.date)
        return replace(page, title=self.title or page.title), provenance
