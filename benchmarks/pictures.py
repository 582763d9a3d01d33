"""How many disguised copies of a picture are found, and how many look-alikes are taken for copies.

`python -m benchmarks.pictures [SEED]`. The thresholds were set on seed 1. Even seeds take the other real papers.
"""

import io
import random
import shutil
import sys
import time
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

import pypdfium2 as pdfium
from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.public_data import DATA
from detection.pictures.fingerprints import Fingerprint
from detection.pictures.matching import difference_between
from detection.pictures.previews import fingerprint
from detection.readers import read_bytes
from detection.readers.ocr import Ocr
from tests.support import figures
from tests.support.documents import lines, pdf
from tests.support.pictures import with_pictures

TOOLS, STUDENTS, REAL = 8, 3, 30
LEAST_FOUND = 0.85
Family = tuple[str, list[Image.Image]]
"""A kind of picture, and several of that kind, none of which is a copy of another."""


def drawn(seed: int) -> Iterator[Family]:
    kinds: dict[str, Callable[[int, int], Image.Image]] = {
        "console": figures.console,
        "console, one number": partial(figures.console, lines=1),
        "console, one digit": partial(figures.console, one_digit=True),
        "dialog": figures.dialog,
        "plot": figures.plot,
    }
    for name, make in kinds.items():
        for tool in range(100 * seed, 100 * seed + TOOLS):
            yield name, [make(tool, student) for student in range(STUDENTS)]


def editors(seed: int) -> list[Family]:
    """An editor with the same program in it, and each student's own output below."""
    families: list[Family] = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for tool in range(100 * seed, 100 * seed + TOOLS):
            same, (width, height) = random.Random(tool), figures.SCREENS[tool % 4]
            colours = "background:#1e1e1e;color:#d4d4d4" if same.random() < 0.5 else "background:#fff;color:#222"
            files = "<br>".join(f"▸ {word}.cpp" for word in same.sample(figures.WORDS, 9))
            code = "\n".join("<b>int</b> {} = {}({});".format(*same.sample(figures.WORDS, 3)) for _ in range(14))
            page.set_viewport_size({"width": width, "height": height})
            shots = []
            for _ in range(STUDENTS):
                output = "\n".join(f"{word}: {same.random():.4f} s" for word in figures.WORDS[:3])
                page.set_content(
                    f"<body style='margin:0;font:13px sans-serif;{colours}'><style>b{{color:#48c}}</style>"
                    "<p style='margin:0;padding:8px;background:#68217a;color:#fff'>File Edit View Build Debug</p>"
                    f"<p style='float:left;width:18%;height:90vh;margin:0;padding:8px;background:#8883'>{files}</p>"
                    f"<pre style='font-size:14px'>{code}<hr>{output}</pre>"
                )
                shots.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
            families.append(("editor", shots))
    return families


def real(seed: int) -> list[Family]:
    """Figures of published papers. Those of one paper are often drawn alike."""
    families: list[Family] = []
    with zipfile.ZipFile(DATA / "real/papers.zip") as files:
        for name in sorted(name for name in files.namelist() if name.endswith(".pdf"))[seed % 2 :: 2]:
            pages = pdfium.PdfDocument(files.read(name))
            images = (one for page in pages for one in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
            pictures = [one.get_bitmap().to_pil().convert("RGB") for one in images if min(one.get_px_size()) > 250]
            if usable := [*{one.tobytes(): one for one in pictures[:STUDENTS] if fingerprint(one)}.values()]:
                families.append(("real", usable))
    return families[:REAL]


def disguised(picture: Image.Image, chance: random.Random) -> dict[str, Image.Image]:
    def crop(most: float) -> Image.Image:
        return figures.cropped(picture, *(chance.uniform(0, most) for _ in range(4)))

    return {
        "scaled": figures.scaled(picture, chance.uniform(0.5, 0.9)),
        "recompressed": figures.recompressed(picture, chance.randint(40, 80)),
        "cropped": crop(0.08),
        "all three": figures.recompressed(figures.scaled(crop(0.05), chance.uniform(0.6, 0.9)), 70),
    }


def through_pdf(picture: Image.Image) -> Fingerprint | None:
    """As it is read from a page that holds it as JPEG."""
    page = with_pictures(pdf(lines(["A page with a picture."])), picture, top=680)
    return next(iter(read_bytes(page, name="page.pdf", ocr=Ocr("")).pictures), None)


def is_found(ours: Fingerprint | None, theirs: Fingerprint | None) -> bool:
    return bool(ours and theirs and difference_between(ours, theirs) <= 1)


def main(seed: int) -> int:
    chance, started = random.Random(seed), time.process_time()
    results: defaultdict[str, defaultdict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for kind, pictures in (*drawn(seed), *editors(seed), *real(seed)):
        originals = [*map(fingerprint, pictures)]
        copies = {name: fingerprint(one) for name, one in disguised(pictures[0], chance).items()}
        copies["PDF"] = through_pdf(pictures[0])
        for name, copy in copies.items():
            results[kind][name] += [is_found(copy, originals[0]), is_found(originals[0], copy)]
            results[kind]["false"] += [is_found(copy, other) for other in originals[1:]]
        results[kind]["false"] += [is_found(*pair) for pair in combinations(originals, 2)]
    found, tried = Counter[bool](), Counter[bool]()
    for kind, cases in results.items():
        print(f"  {kind:20}", ", ".join(f"{name} {sum(its)}/{len(its)}" for name, its in sorted(cases.items())))
        for name, its in cases.items():
            found[name != "false"] += sum(its)
            tried[name != "false"] += len(its)
    print(f"Seed {seed}: {found[True]} of {tried[True]} copies found, {found[False]} of {tried[False]} false matches")
    print(f"Target: {LEAST_FOUND:.0%} found and no false match. It took {time.process_time() - started:.0f} s")
    return int(found[False] > 0 or found[True] < LEAST_FOUND * tried[True])


if __name__ == "__main__":
    raise SystemExit(main(int(sys.argv[1]) if sys.argv[1:] else 2))
