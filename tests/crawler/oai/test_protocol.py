import pytest

from crawler.oai.protocol import OaiError, OaiReply
from detection.people import Author, People

LIST = b"""
<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE x [<!ENTITY secret SYSTEM "file:///etc/hostname">]>
<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><responseDate>2026-03-01T10:00:00Z</responseDate><ListRecords>
<record><header><identifier>oai:a:1</identifier><datestamp>2026-01-01</datestamp></header><metadata>
<dc xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Tides\x0b &amp;
 lamps&secret;</dc:title><dc:date>info:eu-repo/date/embargoEnd/2030-01-01</dc:date><dc:date>2019</dc:date>
<dc:identifier>ISSN 1234</dc:identifier><dc:identifier> http://a.test/1 </dc:identifier></dc></metadata></record>
<resumptionToken cursor="0">a/b+c</resumptionToken></ListRecords></OAI-PMH>"""


def test_a_list_is_read_despite_control_characters_and_without_its_entities():
    reply = OaiReply(LIST)
    (record,) = reply.records
    assert (record.title, record.date, record.identifiers) == ("Tides & lamps", "2019", ("http://a.test/1",))
    assert (reply.token, reply.day) == ("a/b+c", "2026-03-01")


@pytest.mark.parametrize("body", [b"", b"{}", b"<html><body>Welcome</body></html>", LIST[: LIST.index(b"<resumption")]])
def test_what_is_not_a_whole_reply_never_reads_as_the_end_of_a_list(body):
    with pytest.raises(OaiError):
        OaiReply(body)


@pytest.mark.parametrize(
    ("creators", "author"),
    [
        ("ru:Ли, Вэй|ru:Петров, И.|en:Li, Wei|en:Petrov, I.", "Ли, Вэй = Li, Wei; Петров, И. = Petrov, I."),
        ("en:Li, Wei|de:Li, Wei", "Li, Wei"),
        (":Li, Wei|:Petrov, I.", "Li, Wei; Petrov, I."),
        ("en:Li, Wei|en:Petrov, I.|ru:Петров, И.", "Li, Wei; Petrov, I.; Петров, И."),
    ],
)
def test_an_author_in_several_languages_is_one_person(creators, author):
    pairs = (one.split(":") for one in creators.split("|"))
    fields = "".join(f'<dc:creator xml:lang="{language}">{name}</dc:creator>' for language, name in pairs)
    assert OaiReply(LIST.replace(b"<dc:title>", f"{fields}<dc:title>".encode())).records[0].author == author


def test_either_spelling_is_that_person():
    names = ("Ли, Вэй", "Li, Wei", "Wei Li", "Wang, Wei")
    found = [People().identity(Author("Ли, Вэй = Li, Wei"), Author(name)) for name in names]
    assert found == ["same", "same", "unconfirmed", "different"]
