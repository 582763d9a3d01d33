import gzip
import json
from itertools import islice

import pytest

from detection.document import Document
from detection.readers import read_bytes
from tests.support.documents import refusal
from tests.support.requirements import public_data
from tests.support.texts import judged

RUSSIAN = (
    "Бобры перегораживают лесные ручьи плотинами из веток, ила и камней.\n"
    "Поднявшаяся вода скрывает вход в хатку от волков и рысей.\n\n"
    "Зимой семья питается корой осин, затопленных возле жилища ещё осенью.\n"
)
BELARUSIAN = (
    "Буслы вяртаюцца на свае гнёзды ў канцы сакавіка, калі з палёў сыходзіць снег.\n\n"
    "Кожную вясну птушкі дабудоўваюць гняздо галінкамі і высцілаюць яго сухой травой.\n"
)
SIMPLIFIED = (
    "茶农通常在清明节之前采摘最细嫩的茶芽。\n\n鲜叶摊放数小时以后要在铁锅里用手反复翻炒，高温能够阻止叶片继续氧化。\n"
)
TRADITIONAL = (
    "茶農通常在清明節之前採摘最細嫩的茶芽。\n\n鮮葉攤放數小時以後要在鐵鍋裡用手反覆翻炒，高溫能夠阻止葉片繼續氧化。\n"
)
ENGLISH = (
    "The café’s owner — a naïve man — bought “fresh” herring from the harbour every morning.\n\n"
    "His customers preferred the smoked eel that arrived by train on Fridays.\n"
)
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
SAVED = [
    *((RUSSIAN, encoding) for encoding in (*UNICODE, "utf-32", "cp1251", "koi8-r", "cp866")),
    *((ENGLISH, encoding) for encoding in (*UNICODE, "cp1252")),
    *((SIMPLIFIED, encoding) for encoding in ("utf-8", "utf-16", "gbk")),
    (TRADITIONAL, "big5"),
    (BELARUSIAN, "cp1251"),
]


def document(data):
    return Document.of(read_bytes(data, name="work.txt"), "work.txt", "/work.txt")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"], ids=repr)
@pytest.mark.parametrize(("text", "encoding"), SAVED, ids=[f"{text[:2]} {encoding}" for text, encoding in SAVED])
def test_any_encoding_and_line_end_gives_the_result_of_a_clean_file(text, encoding, line_end):
    saved = text.replace("\n", line_end)
    checked = document(saved.encode(encoding))
    assert checked.extracted.text == saved
    source = Document.of(read_bytes(text.encode(), name="source.txt"), "source.txt", "/source.txt").as_source()
    assert judged(checked, [source]).shares.borrowed == 1


def test_control_codes_from_a_converter_do_not_spoil_the_encoding():
    text = RUSSIAN.replace(" и ", " \x19и\x19 ") * 5
    assert read_bytes(text.encode("cp1251"), name="work.txt").text == text


def test_russian_after_a_long_english_part_is_decoded():
    text = "Plain words. " * 30_000 + RUSSIAN
    assert read_bytes(text.encode("cp1251"), name="work.txt").text == text


def test_a_table_drawn_in_frames_is_text():
    text = RUSSIAN + "┌─────┬─────┐\n│бобры│осины│\n│волки│рыси │\n│лоси │ивы  │\n└─────┴─────┘\n" + RUSSIAN
    assert read_bytes(text.encode("cp866"), name="work.txt").text == text


@pytest.mark.parametrize(
    "data",
    [
        RUSSIAN.encode() + b"\xd0 " + RUSSIAN.encode(),
        (RUSSIAN * 40).encode("cp1251") + (RUSSIAN * 20).encode(),
        (RUSSIAN * 40).encode("cp1251") + (RUSSIAN * 20).encode("koi8-r"),
        ENGLISH.encode() + "Déjà vu.".encode("cp1252"),
        RUSSIAN.encode("iso8859-5"),
    ],
    ids=["a stray byte", "joined to UTF-8", "joined to KOI8-R", "joined to windows-1252", "unknown"],
)
def test_text_that_would_be_garbled_is_refused(data):
    error = refusal(data, "work.txt")
    assert error.cause == "broken_text"
    assert "save it as UTF-8" in str(error)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("ru-science", "cp1251"), ("ru-science", "koi8-r"), ("ru-news", "cp1251"), ("zh-articles", "gbk")],
)
def test_real_texts_are_decoded_exactly(name, encoding):
    with gzip.open(public_data(f"prose/{name}.jsonl.gz")) as texts:
        for line in islice(texts, 73):
            data = json.loads(line)["text"].encode(encoding, "replace")
            assert read_bytes(data, name="work.txt").text == data.decode(encoding)
