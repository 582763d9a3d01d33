"""Files that were made to be slow are refused for what they are, and cost the next file nothing."""

import pytest

from detection.document import Document
from detection.readers import isolation
from detection.readers.errors import UnreadableError
from tests.support.bombs import BOMBS
from tests.support.documents import docx, paragraph, run
from tests.support.texts import BEES


@pytest.fixture
def essay(tmp_path):
    (tmp_path / "essay.docx").write_bytes(docx(paragraph(run(BEES))))
    return tmp_path / "essay.docx"


@pytest.mark.slow
@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused_as_too_large(name, tmp_path, essay):
    (tmp_path / name).write_bytes(BOMBS[name]())
    with pytest.raises(UnreadableError) as caught:
        Document.read(tmp_path / name)
    assert caught.value.cause == "too_large"
    assert Document.read(essay).extracted.text == BEES


def test_a_worker_that_has_died_is_replaced(essay):
    Document.read(essay)
    assert isolation._readers._idle
    for worker in isolation._readers._idle:
        worker.kill()
    assert Document.read(essay).extracted.text == BEES
