"""Markdown, read as it is shown: without its marks and the addresses of its links."""

from markdown_it import MarkdownIt

from detection.readers import html
from detection.text.extracted import ExtractedText


def read(text: str) -> ExtractedText:
    return html.read(MarkdownIt("gfm-like", {"linkify": False}).render(text))
