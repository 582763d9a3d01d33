"""What matching by meaning costs on 10,000 documents: the commands' CPU time, and the index's size.

The library is filler in three languages, with the sources of the thesis's rewritten third. The baseline for the thesis
is release 1.0, taken from git and run on an index of its own. The model's word vectors are made beforehand, as they
are on any machine that has been in use.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import released_code, run
from benchmarks.scale_data import fillers, labelled_set, thesis
from benchmarks.scores import ROOT, verdict
from detection.meaning.sentence_model import DEFAULT_MODEL
from detection.meaning.static_vectors import static_vectors

DOCUMENTS = 10_000


def write_texts(folder: Path) -> None:
    texts, made = list(labelled_set("paraplag-ru").sources.values()), fillers()
    texts += [made[number % len(made)].analysed(number).text for number in range(DOCUMENTS - len(texts))]
    (folder / "library").mkdir()
    for number, text in enumerate(texts):
        (folder / "library" / f"{number}.txt").write_text(text, "utf-8")
    (folder / "thesis.txt").write_text(thesis(), "utf-8")
    static = static_vectors(DEFAULT_MODEL)
    static.learn(static.model.pieces([thesis(), *texts[:2000]]))


def costs(folder: Path, name: str, code: Path, model: str) -> tuple[float, int, float]:
    """The seconds that `add` takes, the bytes of its index, and the seconds that the thesis takes."""
    home, out = folder / name, f"--out={folder / name}-report"
    adding = run(home, "add", folder / "library", code=code, SEMANTIC=model).cpu
    size = sum(file.stat().st_size for file in home.glob("index*"))
    checking = run(home, "check", folder / "thesis.txt", "--engines=none", out, code=code, SEMANTIC=model).cpu
    print(f"{name:10} add {adding:6.1f} s  index {size / 1e6:5.0f} MB  thesis {checking:6.1f} s", flush=True)
    return adding, size, checking


def main() -> int:
    with TemporaryDirectory() as name:
        write_texts(folder := Path(name))
        released = costs(folder, "released", released_code(folder), "off")
        plain, semantic = costs(folder, "default", ROOT, "off"), costs(folder, "semantic", ROOT, "on")
    ratios = {
        "with the model, add against add without": (semantic[0] / plain[0], 3),
        "with the model, the index against that without": (semantic[1] / plain[1], 1.5),
        "with the model, the thesis against 1.0": (semantic[2] / released[2], 8),
        "by default, add against 1.0": (plain[0] / released[0], 1),
        "by default, the thesis against 1.0": (plain[2] / released[2], 1),
    }
    return verdict(
        {f"{what}: {ratio:.2f} times, at most {most}": ratio <= most for what, (ratio, most) in ratios.items()}
    )


if __name__ == "__main__":
    sys.exit(main())
