"""The text that a reader extracts from a file or a page."""

from dataclasses import dataclass

from detection.text.spans import Flag, Span


@dataclass(frozen=True)
class ExtractedText:
    """A text with what its format knows about it. All offsets point into `text`.

    A plain-text file's `text` is its decoded content, unchanged. Other formats part paragraphs with a blank line.
    """

    text: str
    title: str = ""
    page_starts: tuple[int, ...] = ()
    """Where each page begins, the first page first. Empty for a format without pages."""
    unreadable_pages: tuple[int, ...] = ()
    """Numbers, from 1, of pages that are scans or have a broken text layer."""
    problems: tuple[str, ...] = ()
    """What could not be read, each with its cause and remedy. Any of them makes a check incomplete."""
    flags: tuple[Flag, ...] = ()
    """Text that a person does not see: hidden, white or tiny. Analysis steps over it."""
    block_quotes: tuple[Span, ...] = ()
    headings: tuple[Span, ...] = ()
    extractor: str = ""
    """For a fetched page, what found its text: `trafilatura`, `jparser`, or the name of a file's format."""

    @property
    def hidden(self) -> tuple[Span, ...]:
        return tuple(Span(flag.start, flag.end) for flag in self.flags)
