"""A report of the service's files in format 1, which were finished pages, as a stored judgement in format 1.

It writes plain values and not the judgement's classes, so that it goes on working when those change.
"""

import json
from bisect import bisect_left
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from lxml import html

from detection.judging.findings import source_id
from detection.judging.storing import packed
from detection.urls import work_at

Json = dict[str, Any]

_SAME_WORD = 2
_DOUBTS = {"It is unknown whether": "unknown_author", "taken for another person": "namesake", "The title pages of": ""}
"""Words of each notice that names a source, and the doubt that now stands for it."""
_WORDED_LATER = (*_DOUBTS, "The text was checked as a reader sees it")
"""Those notices, and the one on the flags, are made anew whenever a report is shown."""


def stored_judgement(
    folder: Path, problems: list[dict[str, str]], exists: Callable[[str], bool]
) -> tuple[bytes, dict[str, bytes], list[bool]]:
    """Its body, the excerpts of the sources that still exist, and whether each switch left its text out."""
    old, basis = (json.loads((folder / name).read_bytes()) for name in ("report.json", "basis.json"))
    page = html.fromstring((folder / "report.html").read_bytes(), parser=html.HTMLParser(huge_tree=True))
    shown = json.loads(page.get_element_by_id("report-data").text)
    language = page.get("lang")
    rows = [one["rows"] for one in shown["passages"]]

    wordings = {one["en"]: one for one in problems}
    on_page = page.xpath("//section[@id='summary']/p[@class='notice' and not(@id)]")
    wordings |= {one: {language: its.text, "en": one} for one, its in zip(old["notices"], on_page, strict=False)}
    judgement = {
        **{name: old[name] for name in ("problems", "method", "flags", "coverage", "comparisons", "semantic_model")},
        "remarks": [notice for notice in old["notices"] if not any(words in notice for words in _WORDED_LATER)],
        "document": _document(old, page),
        "sources": [_source(one, old, rows) for one in old["sources"]],
        "passages": [_passage(one, its, old) for one, its in zip(old["passages"], rows, strict=True)],
        "exclusions": _tuples(old["exclusions"]),
        "sections": [
            one | {"spans": _tuples(one["spans"]), "switch": its["switch"]}
            for one, its in zip(old["sections"], shown["sections"], strict=True)
        ],
        "common": _tuples(old["common"]),
        "attribution": basis["attribution"],
    }
    excerpts = [{"url": url} for source in old["sources"] for url in source["mirrors"]]
    excerpts += [_excerpts(source, old) for source in old["sources"]]
    return (
        packed({"format": 1, "judgement": judgement, "wordings": wordings}),
        {source_id(one["url"]): packed(one) for one in excerpts if exists(one["url"])},
        [left_out for *_, left_out in basis["attribution"]["switches"]],
    )


def _document(old: Json, page: html.HtmlElement) -> Json:
    document: Json = old["document"]
    unseen = (flag for flag in old["flags"] if flag["kind"] in ("hidden_text", "white_text", "tiny_text"))
    return document | {
        "named_author": document["named_author"] or "",
        "provenance": _provenance(document),
        "files": _tuples(document["files"]),
        "recognised": _tuples(document["recognised"]),
        "headings": list(_headings(page, document["text"])),
        "hidden": [(flag["start"], flag["end"]) for flag in unseen],
    }


def _headings(page: html.HtmlElement, text: str) -> Iterator[tuple[int, int]]:
    for sheet in page.find_class("sheet"):
        runs = [(run.text_content(), "heading" in run.classes) for run in sheet]
        yield from _marked(text, int(sheet.get("data-start")), runs, True)


def _source(source: Json, old: Json, rows: list[Any]) -> Json:
    """The page knew only on which page of the source each row began."""
    starts: list[int] = []
    its = (pair for pair in zip(old["passages"], rows, strict=True) if pair[0]["source"] == source["id"])
    for offset, number in sorted((start, row[1][1]) for pair in its for start, row in _with_source_starts(*pair)):
        starts += [offset] * (number - len(starts))
    return {
        **{name: source[name] for name in ("id", "fetched_at", "share", "overlap", "standing", "snippet_only")},
        "url": "",
        "title": "",
        "mirrors": [*map(source_id, source["mirrors"])],
        "similar_to": source["similar_to"],
        "provenance": {"date": source["date"] or ""},
        "work_since": old["document"]["date"] or "",
        "page_starts": starts,
    }


def _excerpts(source: Json, old: Json) -> Json:
    name = PurePosixPath(source["url"]).name
    naming = [notice for notice in old["notices"] if name and name in notice and source["overlap"] >= 0.2]
    doubts = (doubt for words, doubt in _DOUBTS.items() if any(words in notice for notice in naming))
    return {
        "url": source["url"],
        "title": source["title"],
        "provenance": _provenance(source),
        "doubt": next(doubts, "") if source["standing"] == "ordinary" else "",
        "texts": [one["source_text"] for one in old["passages"] if one["source"] == source["id"]],
    }


def _passage(passage: Json, rows: list[Any], old: Json) -> Json:
    start, end, before = passage["start"], passage["end"], passage["source_start"]
    common = [one for one in _tuples(old["common"]) if one[0] < end and start < one[1]]
    theirs = (
        (first + before, stop + before)
        for source_start, row in _with_source_starts(passage, rows)
        for first, stop in _marked(passage["source_text"], source_start - before, row[3], _SAME_WORD)
    )
    return passage | {
        "match": passage | {name: _tuples(passage[name]) for name in ("sentences", "blocks")} | {"source_text": ""},
        "sentences": [],
        "blocks": [],
        "source_text": "",
        "citations": [
            (one["start"], one["end"], "note" if one["start"] == one["end"] else "number", _tuples(one["entries"]))
            for one in passage["citations"]
        ],
        "common": max(common, key=lambda one: one[1] - one[0], default=None),
        "shared_words": [span for row in rows for span in _marked(old["document"]["text"], row[0], row[2], _SAME_WORD)],
        "source_shared_words": sorted(set(theirs)),
    }


def _with_source_starts(passage: Json, rows: list[Any]) -> Iterator[tuple[int, Any]]:
    sentences = passage["sentences"]
    starts = [sentence["start"] for sentence in sentences]
    firsts = [bisect_left(starts, row[0]) for row in rows]
    for row, first, stop in zip(rows, firsts, [*firsts[1:], len(sentences)], strict=True):
        yield min(sentence["source_start"] for sentence in sentences[first:stop]), row


def _marked(text: str, start: int, runs: list[Any], mark: object) -> Iterator[tuple[int, int]]:
    """Where the runs with this mark lie in the text. The page changed their spacing, so only other signs are counted."""
    offsets = (offset for offset in range(start, len(text)) if not text[offset].isspace())
    for shown, its_mark in runs:
        own = [offset for _, offset in zip("".join(shown.split()), offsets, strict=False)]
        if own and its_mark == mark:
            yield own[0], own[-1] + 1


def _provenance(described: Json) -> Json:
    return {name: described[name] or "" for name in ("author", "collection", "date")} | {
        "work": work_at(described["url"])
    }


def _tuples(objects: list[Json]) -> list[list[Any]]:
    """report.json names the fields of what a stored judgement keeps as lists, in the same order."""
    return [list(one.values()) for one in objects]
