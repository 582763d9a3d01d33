"""The main text of fetched pages, and pages that have none."""

import pytest

from benchmarks import extraction
from detection.readers import read_page
from detection.readers.errors import UnreadableError
from detection.readers.plain import decode
from detection.readers.web import main_text
from tests.support.fetching import prose
from tests.support.requirements import public_data
from tests.support.web import html_page

ARTICLE = [
    "The tide enters the estuary as a low wave that steepens wherever the channel narrows, and the pilots who bring "
    "the grain barges upstream have learned to ride just behind its crest.",
    "There the water is deepest and the current does most of the work, so that a loaded boat can reach the mills "
    "without burning any fuel at all, provided that it leaves on time.",
    "A pilot who misses the wave must anchor below the bridge and wait twelve hours for the next one, while the "
    "miller sends his boy down to the quay to ask what has become of the wheat.",
]
CHINESE = (
    "朱镕基在清明节之前走访了茶农。鲜叶摊放数小时以后要在铁锅里用手反复翻炒，"
    "高温能够阻止叶片继续氧化，从而保留翠绿的颜色和清新的香气。"
)
RUSSIAN = "Бобры перегораживают лесные ручьи плотинами из веток, ила и камней. Поднявшаяся вода скрывает вход в хатку."
LOGIN = '<form><input name="user"><input type="password"><a href="/reset">Forgot your password?</a></form>'


def page(content, title="River notes", head=""):
    menu = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("Home", "Archive", "Contact"))
    chrome = f"<nav><ul>{menu}</ul></nav>", "<footer>All rights reserved by the River Society.</footer>"
    return f"<html><head><title>{title}</title>{head}</head><body>{chrome[0]}{content}{chrome[1]}</body></html>"


def article(*paragraphs):
    return f"<article>{''.join(f'<p>{text}</p>' for text in paragraphs)}</article>"


def read(markup, encoding="utf-8", declared=None):
    body = markup.encode(encoding)
    return read_page("http://river.example/notes", body, content_type="text/html", text=decode(body, declared))


def cause(markup):
    with pytest.raises(UnreadableError, match=r"^http://river\.example/notes: ") as caught:
        read(markup)
    return caught.value.cause


def test_menus_and_footers_are_left_out():
    extracted = read(page(article(*ARTICLE)))
    assert (extracted.text, extracted.title, extracted.extractor) == (
        "\n\n".join(ARTICLE),
        "River notes",
        "trafilatura",
    )


def test_prose_that_trafilatura_leaves_out_of_an_article_is_recovered(monkeypatch):
    monkeypatch.setattr(main_text.trafilatura, "extract", lambda _: ARTICLE[0])
    assert read(page(article(*ARTICLE))).text == "\n\n".join(ARTICLE)


def test_jparser_reads_a_page_in_which_trafilatura_finds_nothing(monkeypatch):
    monkeypatch.setattr(main_text.trafilatura, "extract", lambda _: None)
    extracted = read(page(article(*ARTICLE)))
    assert (extracted.text, extracted.extractor) == ("\n\n".join(ARTICLE), "jparser")


@pytest.mark.parametrize("declared", [None, "gb18030"])
def test_a_page_that_declares_gb2312_and_holds_more_is_exact(declared):
    script = f"<script>{'var a = 1; ' * 2_000}</script>"
    markup = page(script + article(CHINESE) + script, head='<meta charset="gb2312">')
    assert read(markup, "gbk", declared).text == CHINESE


@pytest.mark.parametrize(
    ("text", "encoding", "declared"),
    [
        (RUSSIAN, "cp1251", None),
        (RUSSIAN, "koi8-r", None),
        (RUSSIAN, "utf-8", "cp1251"),
        (RUSSIAN, "iso8859-5", "iso8859-5"),
        (CHINESE, "utf-8", "gb18030"),
    ],
    ids=lambda value: str(value)[:9],
)
def test_a_page_is_decoded_as_declared_unless_it_is_utf_8_or_declares_nothing(text, encoding, declared):
    assert read(page(article(text)), encoding, declared).text == text


@pytest.mark.parametrize("declared", ["utf-8", "cp1252"])
def test_a_page_that_its_declaration_garbles_is_refused_and_not_indexed(declared):
    with pytest.raises(UnreadableError, match="encoding") as caught:
        read(page(article(RUSSIAN)), "cp1251", declared)
    assert caught.value.cause == "broken_text"


def test_a_teaser_cut_in_mid_character_does_not_spoil_the_page():
    body = page(f'<a href="/next">CUT</a>{article(CHINESE, CHINESE[8:], CHINESE[16:])}').encode("gbk")
    extracted = read_page("http://river.example/", body.replace(b"CUT", "茶农".encode("gbk")[:3]))
    assert CHINESE in extracted.text


@pytest.mark.parametrize(
    ("title", "content"),
    [
        ("Sign in | River Society", f"<h1>Sign in</h1>{LOGIN}"),
        ("The tide and its pilots", f"<p>Please log in to continue reading this article.</p>{LOGIN}"),
        ("Just a moment...", "<p>Checking your browser before accessing the site.</p><script></script>"),
        ("river.example", '<p>Please verify that you are a human to go on.</p><div class="g-recaptcha"></div>'),
        ("River Society", "<h1>404</h1><p>Sorry, the page you are looking for has been moved or deleted.</p>"),
        ("Database Error", "<h1>Error establishing a database connection</h1>"),
        ("Access Denied", "<p>You don't have permission to access this resource on this server.</p>"),
        ("Ой!", "<p>Подтвердите, что запросы отправляли вы, а не робот.</p>"),
        ("Библиотека", f"<p>Полный текст доступен только зарегистрированным пользователям.</p>{LOGIN}"),
        ("Страница не найдена — Библиотека", "<p>Возможно, она была удалена или перемещена.</p>"),
        ("Бібліятэка", "<p>Запытаная старонка не знойдзена. Паспрабуйце зайсці пазней.</p>"),
        ("百度安全验证", "<p>请完成下方验证后继续操作</p>"),
        ("文库", "<p>很抱歉，您访问的页面不存在或已被删除。</p>"),
    ],
)
def test_walls_captchas_and_error_pages_are_refused(title, content):
    assert cause(page(content, title)) == "wall"


@pytest.mark.parametrize(
    ("title", "extra"),
    [
        ("River notes", f"<div><p>Please log in to leave a comment.</p>{LOGIN}</div>"),
        ("CAPTCHA", "<p>A form that says “verify that you are a human” annoys the pilots.</p>"),
        ("Error 404: a history", '<div class="g-recaptcha"></div>'),
        ("River notes", "<noscript>Please enable JavaScript to see the comments.</noscript><script></script>"),
    ],
)
def test_a_short_article_beside_or_about_a_wall_is_read(title, extra):
    assert "\n\n".join(ARTICLE) in read(page(article(*ARTICLE) + extra, title)).text


@pytest.mark.parametrize(
    "content",
    [
        '<div id="root"></div>',
        "<p>Loading…</p>",
        "<noscript>You need to enable JavaScript.</noscript>",
        "<p>加载中</p>",
    ],
)
def test_a_shell_asks_for_a_browser(content):
    assert cause(page(f'{content}<script src="app.js"></script>')) == "needs_javascript"


def test_a_forum_that_serves_its_text_in_noscript_needs_no_browser():
    markup = page(f'<div id="app"></div><noscript>{article(*ARTICLE)}</noscript><script src="app.js"></script>')
    assert read(markup).text == "\n\n".join(ARTICLE)


def test_an_empty_page_has_no_text():
    assert cause("<html><body></body></html>") == "no_text"


@pytest.mark.slow
def test_saved_pages_give_at_least_what_trafilatura_alone_does():
    pages = list(extraction.saved_pages(public_data("pages.zip")))
    texts = [extraction.ours(saved) for saved in pages]
    scores = extraction.scores(pages, texts)
    assert extraction.garbled(pages, texts) == []
    assert extraction.misses(scores, extraction.scores(pages, list(map(extraction.trafilatura_alone, pages)))) == []
    floors = {"other": 0.985, "ru": 0.995, "zh": 0.965}
    assert {name: score.recall for name, score in scores.items() if score.recall < floors[name]} == {}


@pytest.mark.parametrize(
    ("head", "author", "date"),
    [
        ('<meta name="citation_author" content="Li, Wei"><meta name="Citation_Author" content="Marsh, A.">'
         '<meta name="author" content="The Press"><meta name="citation_publication_date" content="2015/3/4">',
         "Li, Wei; Marsh, A.", "2015-03-04"),
        ('<script type="application/ld+json">{"@graph": [{"author": [{"name": "Иван  Петров"}, 7],'
         ' "datePublished": "2020-05-06T07:08:09+03:00"}]}</script>', "Иван Петров", "2020-05-06"),
        ('<meta property="article:author" content="https://a.test/me"><meta name="date" content="0001-01-01">'
         '<script type="application/ld+json">{broken</script>', "", ""),
    ],
)  # fmt: skip
def test_a_page_has_the_author_and_the_date_that_it_declares(head, author, date):
    page = read_page("http://a.test/2001/02/03/", html_page(prose("rivers"), head=head).encode())
    assert (page.author, page.date) == (author, date)
