"""What is known of a stored web page: whether it is whole, and whose it is by its own word or by a catalogue's."""

from dataclasses import replace
from typing import Literal, NamedTuple

from detection.provenance import SELF_DECLARED, filled
from detection.text.extracted import ExtractedText
from index.records import DocumentMetadata, Provenance

# A part has one of these in place of its ETag, so that no server is ever asked to confirm it as the current page.
CUT_OFF = "copytrail: cut off"
UNREAD_PAGES = "copytrail: unread pages"


def is_part(stored: DocumentMetadata) -> bool:
    return stored.visit.etag in (CUT_OFF, UNREAD_PAGES)


def part_url(url: str) -> str:
    """Where a later part of a page is kept, beside the whole."""
    return f"{url}#part"


def part_mark(page: ExtractedText, *, is_cut_off: bool) -> str:
    """What stands for the ETag of a part. It is empty for a whole page."""
    return CUT_OFF if is_cut_off else UNREAD_PAGES if page.unreadable_pages else ""


class CatalogueEntry(NamedTuple):
    """What is known of a page from outside it. Its gaps are filled from the page."""

    title: str = ""
    provenance: Provenance = Provenance()
    expects: Literal["anything", "file", "full_text"] = "anything"
    """A repository answers for a closed file with its abstract or a login page, which must not pass for the text."""

    @classmethod
    def kept_with(cls, stored: DocumentMetadata | None) -> "CatalogueEntry":
        """The entry of a page that was put into a collection. It outlasts a fetch that knows nothing of that."""
        return cls(stored.title, stored.provenance) if stored and stored.provenance.collection else cls()

    def is_applied_to(self, stored: DocumentMetadata) -> bool:
        ours, theirs = self.provenance, stored.provenance
        return self.title in ("", stored.title) and ours.work in ("", theirs.work) and filled(ours, theirs) == theirs

    def applied(self, page: ExtractedText) -> tuple[ExtractedText, Provenance]:
        declared = Provenance(page.author, SELF_DECLARED if page.author else "", date=page.date)
        given = self.provenance
        named = given if given.author else declared
        provenance = replace(named, collection=given.collection, date=given.date or page.date, work=given.work)
        return replace(page, title=self.title or page.title), provenance
