import re

import pytest

from detection.analysis.analyser import analyse
from detection.structure.quotations import find_quotations
from detection.text.spans import Span
from tests.support.texts import BEES, BREAD, GLACIERS, VIOLINS, paragraphs


def quotations(text, block_quotes=()):
    return [text[start:end] for start, end in find_quotations(text, analyse(text), block_quotes)]


@pytest.mark.parametrize(
    "marked",
    [
        "Он писал: <«вода скрывает вход в хатку»>, и был прав.",
        "Sie schreibt: <‚das Wasser verbirgt den Eingang zur Burg‘> (Brandner 2016).",
        "Sie schreibt: <›das Wasser verbirgt den Eingang zur Burg‹>, und hat recht.",
        "Он писал: <„вода скрывает вход в хатку“>, и был прав.",
        "Он писал: <«вода скрывает „вход“ в хатку»>.",
        "Он писал: <«вода скрывает вход в хатку, которую зовут «крепостью»>. Бобры живут у завода «Молот».",
        "Он писал: <«Вода стоит. Бобры не спят. Это и есть «Великая стройка»> [3, с. 14]. Дальше идёт другое.",
        "Автор зовёт это <«главной чертой романа «Война и мир»>, и он прав.",
        "<«Роман «Обломов» написан позже, чем «Обыкновенная история»>, — отмечает критик.",
        "Он писал: <«Критик заметил: «Лучший роман века — это «Обломов»>. Дальше идёт другое.",
        'Он писал: <"Вода скрывает вход в хатку, которую зовут "крепостью">. Дальше идёт другое.',
        "Он писал: <«Первая цитата кончается словом «хатка»>. Своё.\n\n<«Вторая цитата кончается словом «пруд»>.",
        "Он писал: <«Первая цитата кончается словом «хатка»>. Своё.\n\n<«Вторая цитата закрыта как обычно»>.",
        "Он писал: <«Сначала идёт слово «хатка». А потом цитата продолжается»>.",
        "«Молодёжное «Яблоко» провело акцию. Её участники говорили о том, что такое «слабый пол».",
        "Он писал: <«Вода скрывает ту самую «хатку»> от всех.\n\nДальше идёт свой текст про завод «Молот».",
        "Лишняя «кавычка стоит здесь. Завод «Молот» делает трубы уже давно.",
        "Ён пісаў: <«буслы вяртаюцца на свае гнёзды»>.",
        "She wrote <“the ice drags boulders along”> and <“water sorts the loose rubble.”> Then she left.",
        'She wrote <"the ice drags boulders along"> and <"water sorts the loose rubble."> Then she left.',
        'She wrote <"the ice drags\r\nboulders along">.',
        "She wrote <‘the glacier’s ice drags boulders along’> once.",
        "Elle écrit <« the ice drags boulders along »> here.",
        "他说：<“高温能够阻止叶片继续氧化。”>这是对的。",
        "他说<「高温能够阻止『叶片』继续氧化」>是对的。",
        '他说<"高温能够阻止叶片继续氧化">是对的而<"茶农通常在清明节之前采摘">也对。',
        "他说而且还能<“\r\n高温能够阻止叶片继续氧化”>是对的。",
        'He said, <" the ice drags boulders along,"> and later <" water sorts the loose rubble ."> Then he left.',
        "Поэт писал:\n<«Вода стоит.\nБобры не спят.\nОсины валятся в пруд.\n\nИ волки мимо.\nИ рысь домой.»>",
        f"She wrote: <“{BEES}\n\n“{BREAD}”> Then she left.",
        f"A stray “mark. {BEES}\n\nShe wrote <“{BREAD}”>",
        "<«Первый абзац длинной цитаты здесь.\n\nА это её второй абзац.»>",
        'A 5" nail and a 7" screw held the board, as <"every old carpenter would expect">.',
        "Завод «Красный молот» и так называемый «эффект плотины» не цитаты.",
        "所谓“杀青”就是翻炒。",
        "The bees’ hive isn’t the keeper’s business at all.",
        "A stray “mark stands here, then some words, then <“a real quotation of several words”>.",
        'A stray "mark stands here, then some words, then <"a real quotation of several words">.',
        "Лишняя «кавычка, потом слова, потом <«настоящая цитата из пяти слов»>.",
        "A stray „mark stands here, and then <“a real quotation of several words”>.",
    ],
)
def test_quotations_are_those_marked(marked):
    assert quotations(re.sub("[<>]", "", marked)) == re.findall("<(.*?)>", marked, re.DOTALL)


@pytest.mark.parametrize("marks", ["«»", "“”", "„“", '""', "「」"])
def test_stray_marks_do_not_excuse_a_chapter(marks):
    for chapter in (paragraphs(BEES, GLACIERS, VIOLINS, BREAD), " ".join([BEES] * 20)):
        assert quotations(marks[0] + chapter) == []
        assert quotations(chapter + marks[1]) == []
        assert quotations(marks[0] + chapter + marks[1]) == []


def test_a_block_quote_counts_but_a_chapter_in_that_style_does_not():
    assert quotations(paragraphs(BEES, BREAD), [Span(0, len(BEES))]) == [BEES]
    step = len(BEES) + 2
    assert quotations(paragraphs(*[BEES] * 40), [Span(n * step, n * step + len(BEES)) for n in range(40)]) == []
