"""What a file says of its own making."""

import pytest

from detection.readers.properties import office_properties, pdf_properties
from detection.text.extracted import Properties
from tests.support.documents import zipped
from tests.support.figures import report


def test_one_moment_reads_alike_in_word_opendocument_and_pdf():
    word = report("Words.", creator=" Greta\nHolm", created="2025-03-04T10:11:00Z")
    meta = "<m><initial-creator>Greta Holm</initial-creator><creation-date>2025-03-04T10:11:00.123</creation-date></m>"
    read = office_properties(word), office_properties(zipped({"meta.xml": meta}))
    assert {*read, pdf_properties("Greta Holm", "D:20250304131100+03'00'")} == {
        Properties("Greta Holm", "", "2025-03-04 10:11:00")
    }


@pytest.mark.parametrize(
    "data", [zipped({"meta.xml": "<broken"}), b"PK\x03\x04", b"\xd0\xcf\x11\xe0" + bytes(2000)], ids=range(3)
)
def test_damaged_properties_are_none(data):
    assert office_properties(data) is None
