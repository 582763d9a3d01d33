import pytest

from detection.readers import read_bytes
from tests.support.documents import flagged, seen


def read(markup, name="work.html", encoding="utf-8"):
    return read_bytes(markup.encode(encoding), name=name)


def marked(extracted, spans):
    return [extracted.text[start:end] for start, end in spans]


def test_a_file_is_read_whole_without_its_code():
    extracted = read(
        "<title>On tides</title><style>p {margin: 0}</style><h1>Tides</h1><p>They tu<b>rn</b>\n twice&nbsp;a day."
        "<script>var x</script><blockquote>The sea is calm.</blockquote><table><td>ebb<td>flood</table>"
        "</body></html><footer>After the end</footer>"
    )
    assert extracted.title == "On tides"
    assert extracted.text == "Tides\n\nThey turn twice\xa0a day.\n\nThe sea is calm.\n\nebb\n\nflood\n\nAfter the end"
    assert marked(extracted, extracted.headings) == ["Tides"]
    assert marked(extracted, extracted.block_quotes) == ["The sea is calm."]


@pytest.mark.parametrize(
    ("attributes", "kind"),
    [
        ('style="display: none"', "hidden_text"),
        ("hidden", "hidden_text"),
        ('style="font-size:1px"', "tiny_text"),
        ('style="COLOR: #FFF"', "white_text"),
        ('class="pale"', "white_text"),
    ],
)
def test_unseen_text_is_flagged(attributes, kind):
    extracted = read(f"<style>.pale {{color: white}}</style><p>Tides <span {attributes}>padding</span> turn.")
    assert flagged(extracted) == [(kind, "padding")]
    assert seen(extracted) == "Tides turn."


@pytest.mark.parametrize(
    "markup",
    [
        '<body bgcolor="#000080"><p style="color:white">Tides</p>',
        '<script src="tabs.js"></script><div style="display:none">Tides</div>',
        "<style>@media print { p {display: none} }</style><p>Tides</p>",
    ],
)
def test_ordinary_styling_is_not_flagged(markup):
    extracted = read(markup)
    assert (extracted.text, extracted.flags) == ("Tides", ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251", "koi8-r"])
def test_the_encoding_comes_from_the_bytes(encoding):
    text = "Бобры перегораживают лесные ручьи плотинами из веток, ила и камней."
    assert read(f'<meta charset="utf-8"><p>{text}</p>', encoding=encoding).text == text


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"], ids=repr)
def test_markdown_is_read_as_it_is_shown(line_end):
    source = "# Tides\n\nThey *turn* [twice](http://sea.example/ebb)\na day.\n\n> The sea is calm."
    source += "\n\n|a|b|\n|-|-|\n|ebb|flood|"
    extracted = read(source.replace("\n", line_end), name="WORK.MD")
    assert extracted.text == "Tides\n\nThey turn twice a day.\n\nThe sea is calm.\n\na\n\nb\n\nebb\n\nflood"
    assert marked(extracted, extracted.headings) == ["Tides"]
    assert marked(extracted, extracted.block_quotes) == ["The sea is calm."]
