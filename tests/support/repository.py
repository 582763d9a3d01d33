"""A real OAI-PMH server (oai-repo) on loopback, with its records' landing pages and files on the same site."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from urllib.parse import parse_qsl, urlsplit

import oai_repo
from lxml import etree

from tests.support.web import Answer, Site

DC, OAI_DC = "http://purl.org/dc/elements/1.1/", "http://www.openarchives.org/OAI/2.0/oai_dc/"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
LONG_AGO = datetime(2020, 5, 1, tzinfo=UTC)


@dataclass
class Item:
    fields: list
    sets: tuple = ("theses",)
    changed: datetime = field(default=LONG_AGO)
    is_deleted: bool = False


class Repository(Site, oai_repo.DataInterface):
    """`items` are by identifier. `intercept(arguments)` may answer a request of the protocol itself."""

    limit = 2

    def __init__(self):
        super().__init__()
        self.items, self.asked, self.state = {}, [], "first"
        self.intercept = lambda arguments: None
        self.address = self.url("/cgi/oai2")
        self.add("/robots.txt", "User-agent: *\nDisallow: /cgi/")

    def publish(self, name, *, sets=("theses",), changed=LONG_AGO, **fields):
        """A field's value is a text, a language with a text, or a list of those."""
        listed = [
            (tag, one) for tag, value in fields.items() for one in (value if isinstance(value, list) else [value])
        ]
        self.items[f"oai:test:{name}"] = Item(listed, sets, changed)

    def withdraw(self, name):
        self.items[f"oai:test:{name}"] = Item([], changed=datetime.now(UTC), is_deleted=True)

    def answer(self, path):
        if urlsplit(path).path != "/cgi/oai2":
            return super().answer(path)
        self.asked.append(arguments := dict(parse_qsl(urlsplit(path).query)))
        if answer := self.intercept(arguments):
            return answer
        root = etree.fromstring(bytes(oai_repo.OAIRepository(self).process(dict(arguments))))
        for header in root.iter("{*}header"):  # oai-repo itself has no way to tell of a deletion
            if self.items[header.findtext("{*}identifier")].is_deleted:
                header.set("status", "deleted")
                header.getparent().remove(header.getnext())
        return Answer(etree.tostring(root, xml_declaration=True, encoding="utf-8"), 200, {"Content-Type": "text/xml"})

    def get_identify(self):
        return oai_repo.Identify(
            "Harbour University", self.address, ["library@example.org"], "2020-01-01", "persistent", "YYYY-MM-DD"
        )

    def is_valid_identifier(self, identifier):
        return identifier in self.items

    def get_metadata_formats(self, identifier=None):
        return [oai_repo.MetadataFormat("oai_dc", f"{OAI_DC[:-1]}.xsd", OAI_DC)]

    def get_record_header(self, identifier):
        item = self.items[identifier]
        return oai_repo.RecordHeader(identifier, item.changed, list(item.sets))

    def get_record_metadata(self, identifier, metadataprefix):
        root = etree.Element(f"{{{OAI_DC}}}dc", nsmap={"oai_dc": OAI_DC, "dc": DC})
        for tag, text in self.items[identifier].fields:
            language = {XML_LANG: text[0]} if isinstance(text, tuple) else {}
            etree.SubElement(root, f"{{{DC}}}{tag}", language).text = text[1] if language else text
        return root

    def get_record_abouts(self, identifier):
        return []

    def list_set_specs(self, identifier=None, cursor=0):
        return sorted({name for item in self.items.values() for name in item.sets}), None, None

    def get_set(self, setspec):
        return oai_repo.Set(setspec, setspec.title(), [])

    def list_identifiers(self, metadataprefix, filter_from=None, filter_until=None, filter_set=None, cursor=0):
        chosen = [
            name
            for name, item in self.items.items()
            if (not filter_from or item.changed.date() >= filter_from.date()) and filter_set in (None, *item.sets)
        ]
        return chosen[cursor : cursor + self.limit], len(chosen), self.state
