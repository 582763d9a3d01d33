"""The report and the overview as self-contained pages. Templates, styles and scripts are in assets/."""

import base64
import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache, partial
from importlib.resources import files
from pathlib import PurePath
from typing import Any
from urllib.parse import quote, unquote

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from detection.judging.judgement import Judgement, ReportedPassage, ReportedSource
from detection.languages import language_of
from detection.report.alignment import aligned
from detection.report.layout import sheets, showable
from detection.report.overview import Work
from detection.report.percent import percent
from detection.report.serialising import FORMAT
from detection.report.wording import wording
from detection.urls import has_web_scheme, is_web_address

SCRIPTS = ("attribution.js", "format.js", "review.js", "summary.js", "text.js", "evidence.js", "main.js")
COLOURS = 8  # as in base.css


def report_page(report: Judgement, language: str) -> str:
    numbers = {source.id: number for number, source in enumerate(report.sources)}
    followers = defaultdict(list)
    for source in report.sources:
        followers[source.similar_to].append(source)
    script = "'use strict';\n" + "\n".join(map(_asset, SCRIPTS))
    return _render(
        "report.html",
        language,
        report=report,
        language_names=language_of(report.document.analysed.language).names,
        counts=report.attribution.count(),
        sheets=sheets(report),
        numbers=numbers,
        followers=followers,
        colours=[numbers[passage.source] % COLOURS for passage in report.passages],
        colour_count=COLOURS,
        passage_counts=Counter(passage.source for passage in report.passages),
        flag_counts=Counter(flag.kind for flag in report.flags),
        data=_embedded(_page_data(report, numbers, language)),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def overview_page(works: Sequence[Work], table: str, language: str) -> str:
    """A batch's page, with what needs attention first: failures, then the most borrowed."""
    ranked = sorted(works, key=lambda work: (work.status != "failed", -work.shares.borrowed if work.shares else 0))
    return _render(
        "overview.html", language, works=ranked, table=table, statuses=Counter(work.status for work in works)
    )


def _page_data(report: Judgement, numbers: dict[str, int], language: str) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "name": PurePath(report.document.name).stem,
        "words": wording(language),
        "colours": COLOURS,
        "attribution": vars(report.attribution),
        "exclusions": report.exclusions,
        "flags": [flag.start for flag in report.flags],
        "sources": [_source_data(source) for source in report.sources],
        "passages": [_passage_data(passage, numbers[passage.source]) for passage in report.passages],
    }


def _source_data(source: ReportedSource) -> dict[str, Any]:
    return {
        "title": _title(source),
        "address": _readable(source.url),
        "link": source.url if is_web_address(source.url) else None,
        "fetched": (source.fetched_at or "")[:10],
        "snippetOnly": source.snippet_only,
    }


def _passage_data(passage: ReportedPassage, source: int) -> dict[str, Any]:
    match = passage.match
    return {
        "source": source,
        "start": match.start,
        "kind": match.kind,
        "byMeaning": match.by_meaning,
        "similarity": match.similarity,
        "page": passage.page,
        "sourcePage": passage.source_page,
        "rows": list(aligned(match, *passage.texts)),
    }


def _embedded(data: dict[str, Any]) -> Markup:
    """JSON for a script element. With no `<` in it, nothing can close the element."""
    return Markup(json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))


def _title(source: ReportedSource) -> str:
    return showable(source.title.strip()) or _readable(source.url)


def _readable(url: str) -> str:
    """An address with its path percent-decoded. The host stays as it is, so that it cannot mislead."""
    if has_web_scheme(url) and (path := url.find("/", len("https://"))) > 0:
        decoded = unquote(url[path:])
        url = url if "\ufffd" in decoded else url[:path] + decoded
    return showable(url)


def _render(template: str, language: str, **values: Any) -> str:
    words = wording(language)
    page = _environment().get_template(template)
    return page.render(
        language=language,
        words=words,
        percent=partial(percent, decimal_mark=words["decimal_mark"]),
        now=datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
        **values,
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FunctionLoader(_asset), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(
        showable=showable, readable=_readable, source_title=_title, link=partial(quote, errors="surrogateescape")
    )
    environment.tests["web_address"] = is_web_address
    environment.globals["stylesheet"] = lambda name: Markup(_asset(name))
    return environment


def _asset(name: str) -> str:
    return (files("detection.report") / "assets" / name).read_text(encoding="utf-8")
