"""The report and the overview as self-contained pages. Templates, styles and scripts are in assets/."""

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import cache, partial
from importlib.metadata import version
from importlib.resources import files
from itertools import count
from pathlib import PurePath
from typing import Any, NamedTuple
from urllib.parse import quote

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup, escape

from detection.judging.judgement import Judgement
from detection.languages import language_of
from detection.messages import translated
from detection.pictures.fingerprints import MOST_PICTURES
from detection.programs.lines import LINE_END
from detection.provenance import to_the_minute
from detection.report.layout import sheets, showable
from detection.report.overview import Work, common_passages
from detection.report.page_data import COLOURS, SourceNames, byline, page_data, picture_tally
from detection.report.percent import percent
from detection.report.serialising import encoded
from detection.report.wording import shown_time, wording
from detection.text.characters import shortened
from detection.urls import is_web_address
from detection.verdicts import SCATTERED

SCRIPTS = (
    "attribution.js", "format.js", "review.js", "server.js", "summary.js", "findings.js", "sections.js", "text.js",
    "pictures.js", "evidence.js", "printing.js", "main.js",
)  # fmt: skip


class Served(NamedTuple):
    """What a page has besides when the web service shows it."""

    server: Mapping[str, Any]
    """For assets/server.js."""
    links: Markup
    """They stand above the report."""


class LineNumbers:
    """Puts the numbers into a sheet of a program's file. They are no text, so copying the code leaves them behind."""

    def __init__(self, first: int | None) -> None:
        self._numbers = count(first) if first else None

    def opening(self) -> str:
        return Markup(f'<i data-line="{next(self._numbers)}"></i>') if self._numbers else ""

    def numbered(self, text: str) -> str:
        return Markup(LINE_END.sub(lambda _: f"\n{self.opening()}", str(escape(text)))) if self._numbers else text


def report_page(report: Judgement, language: str, served: Served | None = None) -> str:
    followers = defaultdict(list)
    for source in report.sources:
        followers[source.similar_to].append(source)
    values = _values(report, language)
    return _render(
        "report.html",
        language,
        **values,
        language_names=language_of(report.document.language).names,
        sheets=sheets(report),
        line_numbers=LineNumbers,
        followers=followers,
        idle=[
            one for one in followers[None] if all(its.id in report.idle_sources for its in (one, *followers[one.id]))
        ],
        colours=[values["numbers"][passage.source] % COLOURS for passage in report.passages],
        colour_count=COLOURS,
        passage_counts=Counter(passage.source for passage in report.passages),
        related_sources={report.passages[number].source for number in report.possibly_related},
        data=embedded(page_data(report, values["names"], language)),
        review=embedded(report.review),
        served=served,
        server=embedded(served.server) if served else "",
        script=Markup(_script()),
        policy=Markup(script_policy()),
    )


def certificate_section(report: Judgement, language: str) -> str:
    """The part of the page that `certificate_pdf` prints."""
    return _render("certificate.html", language, **_values(report, language))


@cache
def script_policy() -> str:
    """The page's content security policy, under which no script but its own can run."""
    digest = base64.b64encode(hashlib.sha256(_script().encode()).digest()).decode()
    return (
        f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{digest}';"
        " base-uri 'none'; form-action 'none'"
    )


def _script() -> str:
    return "'use strict';\n" + "\n".join(map(asset, SCRIPTS))


def _values(report: Judgement, language: str) -> dict[str, Any]:
    """What the page and its certificate both need."""
    return {
        "report": report,
        "document": report.document,
        "known": report.document.provenance,
        "names": SourceNames.of(report, language),
        "counts": report.counts,
        "translations": wording(language)[report.translation_search],
        "numbers": {source.id: number for number, source in enumerate(report.sources)},
        "scattered": SCATTERED,
        "most_pictures": MOST_PICTURES,
        "picture_tally": picture_tally(report, language),
        "review_summary": _review_summary(report, wording(language)),
    }


def _review_summary(report: Judgement, words: Mapping[str, str]) -> str:
    """The twin of a part of `fillCertificate` in printing.js."""
    tallies = {
        "dismissed_passages": report.decided("passages", "dismissed"),
        "confirmed_passages": report.decided("passages", "confirmed"),
        "dismissed_sources": report.decided("sources", "dismissed"),
        "dismissed_pictures": report.decided("pictures", "dismissed"),
        "withdrawn_flags": report.decided("flags", "dismissed"),
        "parts_left_out": report.decided("switches", "leftOut"),
        "parts_put_back": report.decided("switches", "leftOut", False),
    }
    decisions = [words[key].format(count=len(numbers)) for key, numbers in tallies.items() if numbers]
    return " · ".join([*decisions, *report.reviewers[:3]]) if decisions else words["no_decisions"]


def overview_page(works: Sequence[Work], table: str, language: str) -> str:
    """A batch's page, with what needs attention first: failures, then the most borrowed."""
    checked = [work for work in works if work.status != "failed"]
    remarks = Counter(remark for work in checked for remark in (*work.problems, *work.notices))
    return _render(
        "overview.html",
        language,
        works=sorted(
            works,
            key=lambda work: (work.status != "failed", -work.most_borrowed, -work.pictures, -work.possibly_related),
        ),
        table=table,
        statuses=Counter(work.status for work in works),
        names=SourceNames([work.sources[0].url for work in works if work.sources]),
        coverages=[work.coverage for work in checked if work.coverage],
        common=common_passages(works),
        said_of_all=[remark for remark, times in remarks.items() if times == len(checked) > 1],
    )


def embedded(data: Mapping[Any, Any]) -> Markup:
    """JSON for a script element. With no `<` in it, nothing can close the element."""
    return Markup(encoded(data).replace(b"<", b"\\u003c").decode())


def _render(template: str, language: str, **values: Any) -> str:
    words = wording(language)
    page = _environment().get_template(template)
    return page.render(
        language=language,
        words=words,
        percent=partial(percent, decimal_mark=words["decimal_mark"]),
        said=lambda text: showable(translated(text, language)),
        version=_version(),
        now=shown_time(datetime.now(UTC)),
        **values,
    )


@cache
def _version() -> str:
    return version("copytrail")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FunctionLoader(asset), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(
        showable=showable,
        byline=byline,
        data_address=lambda preview: f"data:image/webp;base64,{base64.b64encode(preview).decode()}",
        to_the_minute=to_the_minute,
        short=lambda text, length: showable(shortened(text, length)),
        file_name=lambda name: showable(PurePath(name).name),
        link=partial(quote, errors="surrogateescape"),
    )
    environment.tests["web_address"] = is_web_address
    environment.tests["about_tricks"] = lambda notice: getattr(notice, "code", "") == "tricks_undone"
    environment.globals["stylesheet"] = lambda name: Markup(asset(name))
    return environment


@cache
def asset(name: str) -> str:
    return (files("detection.report") / "assets" / name).read_text(encoding="utf-8")
