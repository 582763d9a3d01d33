import pytest

import copytrail
from detection.analysis.analyser import analyse
from tests.support.matching import BORROWED, OWN

FRENCH = (
    "Le chat de la voisine ne sort pas dans le jardin quand il pleut, parce qu'il a peur de l'eau. "
    "Il reste sur le canapé et ne se réveille que lorsque les enfants rentrent de l'école. "
    "Dans la cuisine, il y a toujours de la nourriture, mais elle est souvent trop froide pour lui."
)
UNRELATED_FRENCH = (
    "Le budget de la région ne passe pas dans le conseil quand il change, parce qu'il a trop de dettes. "
    "Il reste sur le bureau et ne se discute que lorsque les élus reviennent de la capitale. "
    "Dans la commune, il y a toujours de la colère, mais elle est souvent trop faible pour lui."
)
TEXTS = {
    "French": FRENCH,
    "Bulgarian": "Котката на съседката не излиза в градината, когато вали, защото се страхува от водата. "
    "Тя стои на дивана и се събужда чак когато децата се върнат от училище.",
    "Kazakh": "Көршінің мысығы жаңбыр жауғанда бақшаға шықпайды, өйткені ол судан қорқады. "
    "Ол күні бойы диванда жатады және балалар мектептен келгенде ғана оянады.",
    "Greek": "Η γάτα της γειτόνισσας δεν βγαίνει στον κήπο όταν βρέχει, επειδή φοβάται το νερό.",
    "Arabic": "لا تخرج قطة الجارة إلى الحديقة عندما تمطر لأنها تخاف من الماء وتبقى على الأريكة طوال اليوم.",
    "Japanese": "隣の家の猫は水が怖いので、雨が降っている日には庭に出ません。"
    "一日中ソファの上で寝ていて、子供が帰ると起きます。",
}


@pytest.fixture
def compare(tmp_path):
    def compare(work, source, **options):
        for name, text in (("work.txt", work), ("source.txt", source)):
            (tmp_path / name).write_text(text, encoding="utf-8")
        return copytrail.compare(tmp_path / "work.txt", [tmp_path / "source.txt"], **options)

    return compare


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_a_copy_is_found_and_the_limit_is_named_first(compare, text):
    report = compare(text, f"{OWN['en']}\n\n{text}")
    assert (report.status, report.shares.borrowed) == ("incomplete", 1)
    assert report.to_dict()["document"]["language"] == "und"
    assert "matched by exact wording only" in report.problems[0]


@pytest.mark.parametrize("options", [{}, {"method": "blocks"}, {"method": "units"}, {"max_missing": 3}])
def test_shared_little_words_are_no_match_by_any_method(compare, options):
    assert compare(FRENCH, UNRELATED_FRENCH, **options).shares.borrowed == 0


def test_a_short_epigraph_is_a_notice_and_the_rest_is_matched_as_usual(compare):
    body = "\n\n".join([OWN["en"]] * 30)
    report = compare(f"{FRENCH}\n\n{body}", body)
    assert report.status == "complete"
    assert "“Le chat de la voisine" in report.to_dict()["notices"][0]
    assert report.shares.borrowed > 0.95


def test_the_library_finds_a_source_in_another_language(tmp_path):
    for name, text in (("work.txt", f"{OWN['en']}\n\n{FRENCH}"), ("a.txt", FRENCH), ("b.txt", BORROWED["en"])):
        (tmp_path / name).write_text(text, encoding="utf-8")
    with copytrail.Library() as library:
        library.add([tmp_path / "a.txt", tmp_path / "b.txt"])
        report = library.check(tmp_path / "work.txt", engines=[])
    assert [source["url"] for source in report.to_dict()["sources"]] == [str(tmp_path / "a.txt")]


@pytest.mark.parametrize("short", ["Flute - Oboe Flute - English Horn", "Результат апробирован на практика"])
def test_a_few_words_are_not_put_down_to_another_language(short):
    assert analyse(short).language in ("en", "ru")
