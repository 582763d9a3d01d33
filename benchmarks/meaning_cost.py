"""What matching by meaning costs on 10,000 documents: the commands' CPU time, and the index's size.

The library is filler in three languages, with the sources of the thesis's rewritten third. The baseline
is release 1.1, which by default knew no meaning. It is taken from git, and has an index of its own.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import released_code, run
from benchmarks.scale_data import fillers, labelled_set, thesis
from benchmarks.scores import ROOT, verdict

DOCUMENTS = 10_000
BASELINE = "355f992"
TARGETS = {"add": 1.3, "the index": 1.3, "the thesis": 1.5}


def write_texts(folder: Path) -> None:
    texts, made = list(labelled_set("paraplag-ru").sources.values()), fillers()
    texts += [made[number % len(made)].analysed(number).text for number in range(DOCUMENTS - len(texts))]
    (folder / "library").mkdir()
    for number, text in enumerate(texts):
        (folder / "library" / f"{number}.txt").write_text(text, "utf-8")
    (folder / "thesis.txt").write_text(thesis(), "utf-8")


def checking(folder: Path, name: str, code: Path, model: str = "off") -> float:
    words = ("check", folder / "thesis.txt", "--engines=none", f"--out={folder / name}-report")
    return run(folder / name, *words, code=code, SEMANTIC=model).cpu


def costs(folder: Path, name: str, code: Path) -> tuple[float, int, float]:
    """The seconds that `add` takes, the bytes of its index, and the seconds that the thesis takes."""
    adding = run(folder / name, "add", folder / "library", code=code).cpu
    size = sum(file.stat().st_size for file in (folder / name).glob("index*"))
    seconds = min(checking(folder, name, code) for _ in range(3))
    print(f"{name:10} add {adding:6.1f} s  index {size / 1e6:5.0f} MB  thesis {seconds:6.1f} s", flush=True)
    return adding, size, seconds


def main() -> int:
    with TemporaryDirectory() as name:
        write_texts(folder := Path(name))
        released, ours = costs(folder, "released", released_code(folder, BASELINE)), costs(folder, "default", ROOT)
        print(f"with the model, the thesis takes {checking(folder, 'default', ROOT, 'on'):.1f} s")
    ratios = (one / theirs for one, theirs in zip(ours, released, strict=True))
    return verdict(
        {
            f"{what}: {ratio:.2f} times that of 1.1, at most {most}": ratio <= most
            for (what, most), ratio in zip(TARGETS.items(), ratios, strict=True)
        }
    )


if __name__ == "__main__":
    sys.exit(main())
