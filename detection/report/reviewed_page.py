"""Put a review into a report's page after it was written, as the page's own script does when it saves a copy.

Text from outside is escaped in the page, so the tags that are looked for here can only be the template's.
"""

import re
from collections.abc import Mapping
from typing import Any

from lxml import html
from markupsafe import Markup

from detection.report.certificate import CERTIFICATE
from detection.report.html import embedded
from detection.report.percent import percent
from detection.report.review import Reviewed
from detection.report.wording import wording

MAIN_SOURCES = 5  # as in certificate.html
_REVIEW = re.compile(r'(?<=<script type="application/json" id="review-data">)[^<]*')
_POLICY = re.compile(r'<meta http-equiv="Content-Security-Policy" content="([^"]*)">')


def with_review(page: str, reviewed: Reviewed) -> str:
    page = _REVIEW.sub(lambda _: embedded(dict(reviewed.review)), page, count=1)
    return CERTIFICATE.sub(lambda found: _certified(found[0], reviewed), page, count=1)


def as_served(page: str, server: Mapping[str, Any], links: Markup) -> tuple[str, str]:
    """The page as one that keeps its review on a server, with links above it, and the policy to send it under."""
    found = _POLICY.search(page)
    assert found
    data = Markup('<script type="application/json" id="server-data">{}</script>').format(embedded(dict(server)))
    page = page.replace(found[0], "", 1).replace("<body>", f"<body>{links}{data}", 1)
    return page, f"{found[1]}; connect-src 'self'; frame-ancestors 'none'"


def _certified(markup: str, reviewed: Reviewed) -> str:
    """The twin of `fillCertificate` in printing.js."""
    section, counts = html.fromstring(markup), reviewed.counts
    words = wording(section.get("lang"))

    def part(name: str) -> html.HtmlElement:
        return section.get_element_by_id(f"certified-{name}")

    for line, shares in (("after_review", counts.shares), ("main_text", reviewed.main_text)):
        _show(part(line), shares is not None)
        for cell in part(line).iterfind(".//*[@data-share]"):
            share = getattr(shares, cell.get("data-share"), 0)
            cell.text = percent(share, words["decimal_mark"]) if shares and counts.judged else "—"
    tallies = {
        "dismissed_passages": reviewed.numbers("passages", "dismissed"),
        "dismissed_sources": reviewed.numbers("sources", "dismissed"),
        "parts_left_out": reviewed.numbers("switches", "leftOut"),
        "parts_put_back": reviewed.numbers("switches", "leftOut", False),
    }
    decisions = [words[key].format(count=len(numbers)) for key, numbers in tallies.items() if numbers]
    reviewers = sorted({one["by"] for kind in reviewed.review.values() for one in kind.values() if one.get("by")})
    part("review").text = " · ".join([*decisions, *reviewers[:3]] if decisions else [words["no_decisions"]])
    part("left-out").text = ", ".join(words[one] for one in dict.fromkeys(counts.reasons) if one) or "—"

    sizes = {row: reviewed.credited[int(row.get("data-source"))] for row in part("sources")}
    for place, row in enumerate(sorted(sizes, key=lambda row: -sizes[row])):
        _show(row, place < MAIN_SOURCES and sizes[row] > 0)
        row.find_class("share")[0].text = percent(counts.share(sizes[row]), words["decimal_mark"])
        part("sources").append(row)
    _show(part("no-sources"), not any(sizes.values()))
    return str(html.tostring(section, encoding="unicode"))


def _show(element: html.HtmlElement, is_shown: bool) -> None:
    element.attrib.pop("hidden", None)
    if not is_shown:
        element.set("hidden", "")
