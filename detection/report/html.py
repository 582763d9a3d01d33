"""The report and the overview as self-contained pages. Templates, styles and scripts are in assets/."""

import base64
import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache, partial
from importlib.metadata import version
from importlib.resources import files
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from detection.judging.judgement import Judgement
from detection.languages import language_of
from detection.messages import translated
from detection.report.alignment import Row
from detection.report.layout import sheets, showable
from detection.report.overview import Work, common_passages
from detection.report.page_data import COLOURS, SourceNames, alignments, byline, page_data
from detection.report.percent import percent
from detection.report.wording import shown_time, wording
from detection.text.characters import shortened
from detection.urls import is_web_address

SCRIPTS = (
    "attribution.js", "format.js", "review.js", "server.js", "summary.js", "sections.js", "text.js", "evidence.js",
    "printing.js", "main.js",
)  # fmt: skip


def report_page(report: Judgement, language: str, rows: list[list[Row]] | None = None) -> str:
    """`rows` are its `alignments`, if they are at hand. They take longer than all the rest."""
    numbers = {source.id: number for number, source in enumerate(report.sources)}
    followers = defaultdict(list)
    for source in report.sources:
        followers[source.similar_to].append(source)
    names = SourceNames.of(report)
    script = "'use strict';\n" + "\n".join(map(asset, SCRIPTS))
    return _render(
        "report.html",
        language,
        report=report,
        names=names,
        language_names=language_of(report.document.language).names,
        counts=report.counts,
        translations=wording(language)[report.translation_search],
        sheets=sheets(report),
        numbers=numbers,
        followers=followers,
        colours=[numbers[passage.source] % COLOURS for passage in report.passages],
        colour_count=COLOURS,
        passage_counts=Counter(passage.source for passage in report.passages),
        flag_counts=Counter(flag.kind for flag in report.flags),
        data=embedded(page_data(report, names, language, rows or alignments(report))),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def overview_page(works: Sequence[Work], table: str, language: str) -> str:
    """A batch's page, with what needs attention first: failures, then the most borrowed."""
    checked = [work for work in works if work.status != "failed"]
    remarks = Counter(remark for work in checked for remark in (*work.problems, *work.notices))
    return _render(
        "overview.html",
        language,
        works=sorted(works, key=lambda work: (work.status != "failed", -work.most_borrowed)),
        table=table,
        statuses=Counter(work.status for work in works),
        names=SourceNames([work.sources[0].url for work in works if work.sources]),
        coverages=[work.coverage for work in checked if work.coverage],
        common=common_passages(works),
        said_of_all=[remark for remark, count in remarks.items() if count == len(checked) > 1],
    )


def embedded(data: dict[str, Any]) -> Markup:
    """JSON for a script element. With no `<` in it, nothing can close the element."""
    return Markup(json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))


def _render(template: str, language: str, **values: Any) -> str:
    words = wording(language)
    page = _environment().get_template(template)
    return page.render(
        language=language,
        words=words,
        percent=partial(percent, decimal_mark=words["decimal_mark"]),
        said=lambda text: showable(translated(text, language)),
        version=version("copytrail"),
        now=shown_time(datetime.now(UTC)),
        **values,
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FunctionLoader(asset), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(
        showable=showable,
        byline=byline,
        short=lambda text, length: showable(shortened(text, length)),
        file_name=lambda name: showable(PurePath(name).name),
        link=partial(quote, errors="surrogateescape"),
    )
    environment.tests["web_address"] = is_web_address
    environment.globals["stylesheet"] = lambda name: Markup(asset(name))
    return environment


@cache
def asset(name: str) -> str:
    return (files("detection.report") / "assets" / name).read_text(encoding="utf-8")
