"""Whether the time and memory that reading takes grow no faster than the document."""

import multiprocessing
import random
import resource
import tempfile
import textwrap
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from detection.readers import read_file
from tests.support import documents

SHORT, LONG = 250, 1_000
PARAGRAPHS_A_PAGE = 5
RUNS = 3
MOST_GROWTH = 1.5
"""In the time that a page takes. Quadratic work would give 4."""
WORDS = Path(__file__).parents[1].joinpath("examples/essay.txt").read_text("utf-8").split()
Pages = list[list[str]]


def made_up_pages(count: int) -> Pages:
    chance, words = random.Random(0), [word for word in WORDS if word.isascii() and word.isalpha()]
    return [
        [" ".join(chance.choices(words, k=90)).capitalize() + "." for _ in range(PARAGRAPHS_A_PAGE)]
        for _ in range(count)
    ]


def as_pdf(pages: Pages) -> bytes:
    """With a running head, page numbers, and a line of white text on every tenth page."""

    def drawn(number: int, page: list[str]) -> str:
        content = documents.shown("A long thesis", y=810, size=8) + documents.shown(str(number), y=30)
        content += documents.shown("padding in white", y=60, state="1 g") if number % 10 == 0 else ""
        blocks = (documents.lines(textwrap.wrap(text, 80), y=760 - 135 * at, size=10) for at, text in enumerate(page))
        return content + "".join(blocks)

    return documents.pdf(*(drawn(number, page) for number, page in enumerate(pages, 1)))


def as_docx(pages: Pages) -> bytes:
    """In runs of a few words, as editing leaves them, with a footnote on every page."""
    font = '<w:rFonts w:ascii="Times New Roman"/><w:sz w:val="28"/><w:lang w:val="en-GB"/>'

    def paragraph(text: str, end: str = "") -> str:
        return documents.paragraph(*(documents.run(f"{run} ", font) for run in textwrap.wrap(text, 40)), end)

    body = "".join(
        "".join(map(paragraph, page[2:])) + paragraph(page[1], f'<w:r><w:footnoteReference w:id="{number}"/></w:r>')
        for number, page in enumerate(pages, 1)
    )
    notes = (f'<w:footnote w:id="{number}">{paragraph(page[0])}</w:footnote>' for number, page in enumerate(pages, 1))
    return documents.docx(body, footnotes="".join(notes))


def as_odt(pages: Pages) -> bytes:
    body = "".join(f"<text:p>{text}</text:p>" for page in pages for text in page)
    content = documents.flat_odt(body).replace("office:document", "office:document-content")
    kind = "application/vnd.oasis.opendocument.text"
    return documents.zipped({"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": "<manifest/>"})


def as_rtf(pages: Pages) -> bytes:
    runs = (textwrap.wrap(text, 40) for page in pages for text in page)
    body = "".join("\\pard" + "".join(f"{{\\f0\\fs28 {run} }}" for run in some) + "\\par\n" for some in runs)
    return f"{{\\rtf1\\ansi {body}}}".encode()


def as_html(pages: Pages) -> bytes:
    return ("<html>" + "".join(f"<p>{text}</p>" for page in pages for text in page)).encode()


WRITERS: dict[str, Callable[[Pages], bytes]] = {
    "pdf": as_pdf,
    "docx": as_docx,
    "odt": as_odt,
    "rtf": as_rtf,
    "html": as_html,
}


def measured(warm_up: Path, path: Path) -> tuple[float, int, float]:
    """The CPU seconds of the best run, the words read, and the process's peak of memory in MB."""
    read_file(warm_up)
    text = read_file(path).text
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    seconds = timeit.repeat(lambda: read_file(path), "import gc; gc.enable()", time.process_time, RUNS, number=1)
    return min(seconds), len(text.split()), peak


def main() -> int:
    print(f"Reading {SHORT} and {LONG:,} pages: CPU seconds, growth of the time a page, and peak memory")
    missed = []
    # A fresh process for each file, forked from a small one, so that each peak is its own.
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("forkserver"), max_tasks_per_child=1)
    with pool, tempfile.TemporaryDirectory() as folder:
        for suffix, write in WRITERS.items():
            paths = {count: Path(folder, f"{count}.{suffix}") for count in (2, SHORT, LONG)}
            for count, path in paths.items():
                path.write_bytes(write(made_up_pages(count)))
            short, _, short_peak = pool.submit(measured, paths[2], paths[SHORT]).result()
            long, words, long_peak = pool.submit(measured, paths[2], paths[LONG]).result()
            growth = (long / LONG) / (short / SHORT)
            print(f"  {suffix:5} {short:5.2f} s {long:5.2f} s   x{growth:.2f}   {short_peak:.0f} MB {long_peak:.0f} MB")
            if growth > MOST_GROWTH or words < LONG * PARAGRAPHS_A_PAGE * 90:
                missed.append(suffix)
    print(f"Target: every word read, and growth of at most x{MOST_GROWTH}")
    print(f"MISSED: {', '.join(missed)}" if missed else "All met")
    return int(bool(missed))


if __name__ == "__main__":
    raise SystemExit(main())
