"""Shared pictures in the service: on the class's page, in a review, through a link, and after a deletion."""

import re

import pytest

from tests.support.figures import photograph, report, scaled
from tests.support.pictures import saved
from tests.support.service import Client, parts, secret_in, zipped

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("service")]


def previews(page):
    return set(re.findall(r'data:image/webp;base64,([^"]+)', page.text))


def test_a_shared_picture_is_counted_dismissed_withheld_and_erased(service, examiner):
    first, second, made = scaled(photograph(71), 0.4), scaled(photograph(72), 0.4), {"creator": "Odile Varga"}
    files = {
        "Pia Lind_1_assignsubmission_file/a.docx": report(parts("picture 1"), first, **made),
        "Pia Lind_1_assignsubmission_file/b.png": saved(second),
        "Rolf Dahl_2_assignsubmission_file/a.docx": report(
            parts("picture 2"), scaled(first, 0.8), scaled(second, 0.8), **made
        ),
    }
    assignment = examiner.assignment("Pictures")
    rows = examiner.upload(assignment, {"class.zip": zipped(files)})
    assert ["Shared pictures: 2" in cells[1] for cells, _ in rows.values()] == [True, True]
    work, other = rows["Pia Lind"][1], rows["Rolf Dahl"][1]
    page, linked = examiner.get(f"{work}report"), Client(service.url).get(secret_in(examiner.post(f"{work}link")))
    assert [(len(previews(one)), "Odile" in one.text) for one in (page, linked)] == [(4, True), (2, False)]

    examiner.decide(work, {"kind": "pictures", "number": 0, "dismissed": True}).raise_for_status()
    examiner.post(f"{assignment}check")
    assert "Shared pictures: 1" in examiner.table(assignment)["Pia Lind"][0][1]

    examiner.post(f"{other}delete")
    after = examiner.get(f"{work}report")
    assert (previews(after), "Odile" in after.text) == (previews(linked), False)
    assert [service.holds(one[:200]) for one in previews(page) - previews(after)] == [[], []]
