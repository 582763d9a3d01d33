"""Block pages, which come with status 200 in place of the page asked for: logins, captchas, errors, empty shells.

Wording alone never condemns a page. It must also have little else to say, which an article about captchas has.
"""

import re
from collections.abc import Iterable
from itertools import chain

from lxml.html import HtmlElement

from detection.languages import LANGUAGES
from detection.messages import Message
from detection.readers.errors import UnreadableError
from detection.readers.html import Block
from detection.text.characters import weighted_length


def _any_of(patterns: Iterable[tuple[str, ...]]) -> re.Pattern[str]:
    return re.compile("|".join(chain.from_iterable(patterns)), re.IGNORECASE)


LABEL = _any_of(language.block_pages.labels for language in LANGUAGES.values())
NOTICE = _any_of(language.block_pages.notices for language in LANGUAGES.values())
WAITING = _any_of(language.block_pages.waiting for language in LANGUAGES.values())
QUOTED = re.compile(r"«[^«»]*»|»[^«»]*«|“[^“”]*”|„[^„“]*“|「[^「」]*」|\"[^\"]*\"")
SENTENCE = re.compile(r"[^.!?。！？]+")
TITLE_PARTS = re.compile(r"\s[-–—·/]\s|[|_:：]|(?<=[\u3400-\u9fff])-")
WIDGETS = (
    "//input[@type='password'] | //form[contains(@action, 'aptcha') or contains(@id, 'challenge')]"
    " | //*[contains(@class, 'aptcha') or contains(@id, 'aptcha') or contains(@class, 'cf-turnstile')]"
)
EMPTY_MOUNT = "//*[@id='root' or @id='app' or @id='__next' or @id='__nuxt' or self::app-root][not(normalize-space())]"

# Weights, in letters of English.
LONGEST_BLOCK_PAGE = 1_500
"""The wordiest block pages explain themselves in about a thousand."""
SHORTEST_ARTICLE = 250
"""Besides its notices a wall says less than this. Higher, and one-paragraph news beside a login box is lost."""
SHORTEST_TEXT = 40
LEAST_SENTENCE = 25


def refuse_if_not_content(root: HtmlElement, title: str, blocks: list[Block]) -> None:
    content = [block for block in blocks if not block.is_links and not block.in_chrome]
    if sum(weighted_length(block.text) for block in content if len(block.text) >= LEAST_SENTENCE) > LONGEST_BLOCK_PAGE:
        return
    headings = [block.text for block in blocks if block.role == "heading" and not block.in_chrome][:1]
    if _is_block_page(root, [title, *headings], content):
        raise UnreadableError(Message("wall"), "wall")
    if root.find(".//script") is not None and _is_shell(root, content):
        raise UnreadableError(Message("needs_javascript"), "needs_javascript")


def _is_block_page(root: HtmlElement, names: list[str], content: list[Block]) -> bool:
    names += [block.text for block in content] if len(content) <= 2 else []
    labelled = any(
        LABEL.fullmatch(part.strip(" .!?…。！？")) for name in names for part in (name, *TITLE_PARTS.split(name))
    )
    sentences = [sentence for block in content for sentence in SENTENCE.findall(block.text)]
    notices = {sentence for block in content for sentence in _notices(block.text)}
    said = sum(map(weighted_length, notices))
    rest = sum(
        size
        for sentence in sentences
        if sentence not in notices and (size := weighted_length(sentence)) >= LEAST_SENTENCE
    )
    if labelled:
        return rest < SHORTEST_ARTICLE + 4 * said
    if root.xpath(WIDGETS):
        return rest < SHORTEST_TEXT + 2 * said and (said > 0 or root.find(".//script") is None)
    return rest < 1.5 * said


def _notices(text: str) -> list[str]:
    unquoted = QUOTED.sub(lambda quoted: " " * len(quoted[0]), text)
    return [sentence[0] for sentence in SENTENCE.finditer(text) if NOTICE.search(unquoted, *sentence.span())]


def _is_shell(root: HtmlElement, content: list[Block]) -> bool:
    waiting = [weighted_length(block.text) < SHORTEST_ARTICLE and bool(WAITING.search(block.text)) for block in content]
    said = sum(
        weighted_length(block.text)
        for block, waits in zip(content, waiting, strict=True)
        if not waits and block.role != "heading"
    )
    return said < (SHORTEST_ARTICLE if any(waiting) or root.xpath(EMPTY_MOUNT) else SHORTEST_TEXT)
