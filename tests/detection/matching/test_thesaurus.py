import pytest

from detection.errors import CopytrailError
from detection.matching.thesaurus import read_thesaurus
from tests.support.matching import matched

SOURCE = "Инженер проверил трансформатор перед запуском турбины."
DOCUMENT = "Инженер проверил бочонок перед запуском вертушки."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_a_users_synonyms_count_as_present(tmp_path, encoding):
    path = tmp_path / "slang.txt"
    path.write_bytes("# жаргон электриков\r\n\r\nТрансформатор, бочонок\r\nтурбина; вертушка\r\n".encode(encoding))
    assert matched(DOCUMENT, SOURCE, max_missing=0) == []
    assert matched(DOCUMENT, SOURCE, max_missing=0, thesauri=(path,)) == [DOCUMENT]


@pytest.mark.parametrize(
    ("document", "source"),
    [
        ("Доктор быстро осмотрел огромного бегемота.", "Врач быстро осмотрел громадного гиппопотама."),
        ("Танцевальная акробатика требует выносливости.", "Акробатический танец требует выносливости."),
        ("The physician quickly examined the huge automobile.", "The doctor rapidly examined the immense car."),
    ],
)
def test_the_shipped_synonyms_count_as_present(document, source):
    assert matched(document, source, max_missing=0) == [document]


def test_a_line_without_separators_is_named(tmp_path):
    path = tmp_path / "slang.txt"
    path.write_text("car, automobile\nhuge immense\n")
    with pytest.raises(CopytrailError, match=r"slang\.txt, line 2: .* parted by commas"):
        read_thesaurus(path)
