"""How quick report.html stays with 1,000 pages and 2,000 passages.

The baseline is Chromium opening the same text as a bare page. The passages are placed at random and not by the
matcher, so the figures are the report's alone. Times are the CPU seconds of the page's main thread.
"""

import html
import random
import shutil
import statistics
import string
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from detection.analysis.analyser import analyse
from detection.document import Document
from detection.judging.judge import judge
from detection.judging.judgement import Judgement
from detection.judging.rules import Rules
from detection.matching.matcher import Matches
from detection.matching.options import MatchOptions
from detection.matching.results import Block, Passage, SentenceMatch
from detection.report.writing import write_report
from detection.source import Source
from detection.text.extracted import ExtractedText

PAGES, PASSAGES, SOURCES = 1000, 2000, 200
PARAGRAPHS_A_PAGE, SENTENCES_A_PARAGRAPH, WORDS_A_SENTENCE = 6, 4, 14
REPEATS = 10
# Multiples of the baseline.
TARGETS = {"open": 2.0, "step to the next passage": 0.2, "dismiss a passage": 0.3, "dismiss a source": 0.3}
_SETTLED = "async () => { for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame); }"


def large_report() -> tuple[Judgement, float]:
    """The report, and the CPU seconds that judging its passages took."""
    chance = random.Random(1)
    words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 10))) for _ in range(5000)]
    parts, paragraphs, offset = [], [], 0
    for _ in range(PAGES * PARAGRAPHS_A_PAGE):
        spans = []
        for place in range(1, SENTENCES_A_PARAGRAPH + 1):
            sentence = " ".join(chance.choices(words, k=WORDS_A_SENTENCE)).capitalize() + "."
            spans.append((offset, offset + len(sentence)))
            parts.append(sentence + (" " if place < SENTENCES_A_PARAGRAPH else "\n\n"))
            offset += len(parts[-1])
        paragraphs.append(spans)
    page_starts = tuple(spans[0][0] for spans in paragraphs[::PARAGRAPHS_A_PAGE])
    document = Document.of(ExtractedText("".join(parts), page_starts=page_starts), "thesis.pdf", "/thesis.pdf")

    findings = []
    for number in range(SOURCES):
        text, passages = "", []
        for spans in sorted(chance.sample(paragraphs, PASSAGES // SOURCES)):
            passages.append(_copied(spans, len(text) - spans[0][0]))
            text += document.extracted.text[spans[0][0] : spans[-1][1]] + "\n\n"
        findings.append((Source(f"https://{number}.example/", analyse(text)), tuple(passages)))
    started = time.process_time()
    return judge(document, Matches(findings, [], MatchOptions()), Rules()), time.process_time() - started


def _copied(spans: list[tuple[int, int]], shift: int) -> Passage:
    """Half of the sentences have no blocks, so that the page marks their words one by one, as in reworded text."""
    whole, *places = [(start, end, start + shift, end + shift) for start, end in [(spans[0][0], spans[-1][1]), *spans]]
    sentences = tuple(SentenceMatch(*place, 1.0) for place in places)
    return Passage(*whole, "reworded", 1.0, sentences, tuple(Block(*place) for place in places[::2]))


def main_thread_seconds(page: Page, action: Callable[[], object], repeats: int = 1) -> float:
    """The median, with the layout and painting that follow the action."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return float(next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime"))

    times = []
    for _ in range(repeats):
        before = spent()
        action()
        page.evaluate(_SETTLED)
        times.append(spent() - before)
    return statistics.median(times)


def browse(report_page: Path, bare_page: Path) -> tuple[float, dict[str, float]]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def opened(path: Path) -> tuple[Page, float]:
            page = browser.new_page(viewport={"width": 1360, "height": 900}, offline=True)
            page.goto(bare_page.with_name("blank.html").as_uri())  # a process that the next file will share
            return page, main_thread_seconds(page, lambda: page.goto(path.as_uri(), timeout=0))

        _, baseline = opened(bare_page)
        page, opening = opened(report_page)
        dismiss_source = "document.querySelector('#source-list [data-action=dismiss]').click()"
        return baseline, {
            "open": opening,
            "step to the next passage": main_thread_seconds(page, lambda: page.keyboard.press("k"), REPEATS),
            "dismiss a passage": main_thread_seconds(page, lambda: page.keyboard.press("d"), REPEATS),
            "dismiss a source": main_thread_seconds(page, lambda: page.evaluate(dismiss_source), REPEATS),
        }


def main() -> int:
    report, judging = large_report()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        started = time.process_time()
        page = write_report(report, folder, "en")
        writing = time.process_time() - started
        (folder / "blank.html").write_text("<!doctype html>")
        bare = folder / "bare.html"
        text = html.escape(report.document.text)
        bare.write_text(f'<!doctype html><div style="white-space: pre-wrap">{text}</div>')
        print(f"{PAGES} pages, {len(report.document.text):,} characters, {len(report.passages)} passages")
        print(f"judging {judging:.2f} s, writing {writing:.2f} s, report.html {page.stat().st_size / 1e6:.1f} MB")
        baseline, seconds = browse(page, bare)
    print(f"{'baseline: open the bare text':30}{baseline * 1000:7.0f} ms")
    for action, target in TARGETS.items():
        print(f"{action:30}{seconds[action] * 1000:7.0f} ms  {seconds[action] / baseline:5.2f} x  (at most {target} x)")
    return int(any(seconds[action] > target * baseline for action, target in TARGETS.items()))


if __name__ == "__main__":
    raise SystemExit(main())
