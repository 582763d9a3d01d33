"""The words in which text and sources are judged."""

from typing import Literal, NamedTuple

Status = Literal["borrowed", "quoted", "own", "excluded"]

Standing = Literal["ordinary", "own", "template", "draft", "excluded_source", "own_address"]
"""What the authors and the user's rules make of a source."""

Verdict = Literal[
    "borrowed", "quoted", "own",
    "template", "bibliography", "contents", "title_page", "front_matter", "keywords", "declaration", "licence",
    "acknowledgements", "task_form", "heading", "caption", "formula",
    "boilerplate", "generated", "comment", "unused", "section",
    "earlier_review", "too_short", "possibly_related", "draft", "excluded_source", "own_address",
]  # fmt: skip
"""What matched text is, the gravest first. Each after `own` is the status `excluded`, and names its reason."""

SCATTERED: tuple[Verdict, ...] = ("heading", "caption", "formula", "boilerplate", "comment", "unused")
"""The reasons that hold for single lines all through a text."""


class Region(NamedTuple):
    """A part of the document where a match is not plain borrowing."""

    start: int
    end: int
    verdict: Verdict


def status_and_reason(verdict: Verdict) -> tuple[Status, str | None]:
    if verdict == "borrowed" or verdict == "quoted" or verdict == "own":
        return verdict, None
    return "excluded", verdict
