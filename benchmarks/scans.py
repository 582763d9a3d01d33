"""How much of a text's borrowed share survives printing, scanning and OCR."""

import tempfile
import time
import zipfile
from pathlib import Path

from benchmarks.public_data import DATA, prose
from detection.document import Document
from detection.readers import read_bytes
from tests.support import documents, pictures, texts

PARAGRAPHS = 40
LEAST_KEPT = 0.95
PROSE = ("ru-news", "ru-science", "zh-articles", "zh-wikipedia")


def samples() -> dict[str, list[str]]:
    """Whole paragraphs of each set of prose, and of English news."""
    sets = {}
    for name in PROSE:
        sets[name] = [line for text in prose(name).values() for line in text.splitlines()]
    with zipfile.ZipFile(DATA / "pairs/ntrex-ru-en.zip") as files:
        rows = [
            row
            for name in sorted(files.namelist())
            if "sources/" in name
            for row in files.read(name).decode().splitlines()
        ]
    sets["en-news"] = [" ".join(rows[at : at + 3]) for at in range(0, len(rows), 3)]
    return {
        name: [line for line in dict.fromkeys(" ".join(one.split()) for one in lines) if _is_paragraph(line)][
            :PARAGRAPHS
        ]
        for name, lines in sets.items()
    }


def _is_paragraph(line: str) -> bool:
    return 150 < len(line) < 900 and line[-1] in ".。" and line.isprintable()


def main() -> int:
    print(f"{PARAGRAPHS} paragraphs, half of them copied, scanned at 200 dpi with a degree of skew as JPEG")
    missed = []
    with tempfile.TemporaryDirectory() as folder:
        for name, paragraphs in samples().items():
            path = Path(folder, f"{name}.fodt")
            path.write_text(documents.thesis(paragraphs), "utf-8")
            documents.save_as("pdf", path, profile=Path(folder, "profile"))
            scan = pictures.scan_of(path.with_suffix(".pdf").read_bytes())
            source = texts.source("/source", "\n\n".join(text for at, text in enumerate(paragraphs) if at % 10 < 5))
            start = time.perf_counter()
            extracted = read_bytes(scan, name="scan.pdf")
            seconds = (time.perf_counter() - start) / len(extracted.page_starts)
            typed = texts.check("\n\n".join(paragraphs), source)
            report = texts.check(Document.of(extracted, "scan.pdf", "/scan.pdf"), source)
            kept = report.shares.borrowed / typed.shares.borrowed
            print(
                f"  {name:13} borrowed {typed.shares.borrowed:.1%} typed, {report.shares.borrowed:.1%} scanned:"
                f" {kept:.1%} kept, {report.status}, {len(report.flags)} flags, {seconds:.1f} s a page"
            )
            if kept < LEAST_KEPT:
                missed.append(name)
    print(f"Target: at least {LEAST_KEPT:.0%} kept")
    print(f"MISSED: {', '.join(missed)}" if missed else "All met")
    return int(bool(missed))


if __name__ == "__main__":
    raise SystemExit(main())
