"""OAI-PMH 2.0 with Dublin Core: a repository's replies, read. Nothing here sends anything."""

from dataclasses import dataclass

from lxml import etree

from detection.errors import CopytrailError
from detection.people import SAME_AS
from detection.provenance import first_date, joined_authors
from detection.urls import has_web_scheme

LONGEST_TITLE = 500
MOST_AUTHORS = 30
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_DC = "{http://purl.org/dc/elements/1.1/}"


class OaiError(CopytrailError):
    """A refusal, or a reply that is not OAI-PMH. The message is the cause alone: the caller knows the address."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class OaiRecord:
    identifier: str
    datestamp: str
    is_deleted: bool = False
    title: str = ""
    author: str = ""
    date: str = ""
    identifiers: tuple[str, ...] = ()
    relations: tuple[str, ...] = ()
    """The web addresses among its `dc:identifier` and its `dc:relation` fields."""


class OaiReply:
    """Any verb's reply. Making one raises `OaiError` for an error in it, unless that only says that a list is empty."""

    def __init__(self, body: bytes) -> None:
        # Abstracts are pasted from PDF files, and many servers pass on their control characters, which XML forbids.
        clean = body.translate(None, bytes([*range(9), 11, 12, *range(14, 32)])).strip()
        parser = etree.XMLParser(recover=True, resolve_entities=False, huge_tree=True)
        root = etree.fromstring(clean, parser) if clean else None
        if root is None or not root.tag.endswith("OAI-PMH"):
            raise OaiError(
                "it does not answer in OAI-PMH; the address ends in /oai/request or /server/oai/request for DSpace,"
                " in /cgi/oai2 for EPrints, and in /oai for OJS"
            )
        if b"OAI-PMH>" not in clean[-1000:]:  # the end of a list would look the same
            raise OaiError("its reply breaks off; run the crawl again")
        for code in (error.get("code", "") for error in root.iterfind("{*}error")):
            if code != "noRecordsMatch":
                raise OaiError(f"it refuses the request ({code[:40]})", code)
        self._root = root

    @property
    def day(self) -> str:
        """By the server's clock."""
        return first_date([self._text("{*}responseDate")])

    @property
    def repository_name(self) -> str:
        return self._text("{*}Identify/{*}repositoryName")

    @property
    def token(self) -> str:
        """What asks for the rest of the list, if there is more."""
        return str(self._root.findtext("*/{*}resumptionToken", "")).strip()

    @property
    def sets(self) -> list[str]:
        return _texts(self._root, "{*}ListSets/{*}set/{*}setSpec")

    @property
    def records(self) -> list[OaiRecord]:
        found = self._root.iterfind("{*}ListRecords/{*}record")
        return [_record(one) for one in found if one.findtext("{*}header/{*}identifier")]

    def _text(self, path: str) -> str:
        return next(iter(_texts(self._root, path)), "")


def _record(element: etree._Element) -> OaiRecord:
    header = element.find("{*}header")

    def fields(name: str) -> list[str]:
        return _texts(element, f"{{*}}metadata//{_DC}{name}")

    # DSpace gives the days of the deposit too, without saying which is which. The work is no later than those.
    days = sorted(filter(None, (first_date([text]) for text in fields("date"))))
    return OaiRecord(
        header.findtext("{*}identifier").strip(),
        header.findtext("{*}datestamp", "").strip(),
        header.get("status") == "deleted",
        next(iter(fields("title")), "")[:LONGEST_TITLE],
        _authors(element),
        next(iter(days), ""),
        *(tuple(filter(has_web_scheme, fields(name))) for name in ("identifier", "relation")),
    )


def _authors(record: etree._Element) -> str:
    """OJS lists the authors in their order once for each language, so lists of one length name the same people.

    A shorter list does not show whom it leaves out. Its names are kept as they are, since a guess must excuse nobody.
    """
    by_language: dict[str, list[str]] = {}
    for creator in record.iterfind(f"{{*}}metadata//{_DC}creator"):
        if name := joined_authors([creator.text or ""]):
            by_language.setdefault(creator.get(_LANGUAGE, ""), []).append(name)
    most = max(map(len, by_language.values()), default=0)
    full = [names for language, names in by_language.items() if len(names) == most and language]
    people = [dict.fromkeys(spellings) for spellings in zip(*full, strict=True)]
    others = [name for names in by_language.values() for name in names if not any(name in one for one in people)]
    return "; ".join([*dict.fromkeys([*map(SAME_AS.join, people), *others])][:MOST_AUTHORS])


def _texts(element: etree._Element, path: str) -> list[str]:
    return [text for one in element.iterfind(path) if (text := " ".join((one.text or "").split()))]
