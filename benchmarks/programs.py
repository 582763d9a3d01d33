"""Programs, beside copydetect and SIM: accuracy on IR-Plag and ConPlag, and the cost of a class.

Run `python -m benchmarks.programs IR-PLAG CONPLAG` with the folders of the two sets, which the public data's README
names. It needs `pip install copydetect`, and `sim_java` from Debian's `similarity-tester`.
The class is made of ConPlag's programs, which real contestants wrote for a few problems.
"""

import re
import runpy
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import copydetect

from benchmarks.commands import measured, run
from benchmarks.scores import COMMAND, SCORER, Figure, report

SIZES = (30, 300)
TARGETS = {"irplag": 0.76, "conplag": 0.93}
TOOL = runpy.run_path(str(SCORER.with_name("score_code.py")))


@cache
def fingerprint(path: Path) -> copydetect.CodeFingerprint:
    return copydetect.CodeFingerprint(str(path), 25, 1)  # its command's defaults


def by_copydetect(one: Path, other: Path) -> float:
    return sum(copydetect.compare_files(fingerprint(one), fingerprint(other))[1]) / 2


def by_sim(one: Path, other: Path) -> float:
    output = subprocess.run(["sim_java", "-p", "-e", "-s", "-t1", one, other], capture_output=True, check=False).stdout
    return sum(map(int, re.findall(rb"consists for (\d+) %", output))) / 200


def accuracy(name: str, pairs: list) -> Figure:
    ours = TOOL["figures"](pairs, TOOL["similarities"](pairs, [COMMAND]))["auroc"]
    peers = {"copydetect": by_copydetect, "SIM": by_sim}
    theirs = {
        peer: TOOL["figures"](pairs, [score(*pair[:2]) for pair in pairs])["auroc"] for peer, score in peers.items()
    }
    return Figure(
        f"{name}: AUROC", ours, ", ".join(f"{peer} {one:.3f}" for peer, one in theirs.items()), least=TARGETS[name]
    )


def costs(programs: list[Path], folder: Path) -> Iterator[Figure]:
    ours = []
    for size in SIZES:
        (works := folder / f"class-{size}").mkdir()
        for path in programs[:size]:
            shutil.copy(path, works)
        ours.append(run(folder / f"home-{size}", "check", works, "--engines=none", f"--out={folder}/out-{size}").cpu)
    peer = [sys.executable, "-m", "copydetect", "-t", str(works), "--disable-autoopen", "-O", f"{folder}/peer.html"]
    theirs, sim = measured(peer).cpu, measured(["sim_java", "-p", "-e", "-s", *map(str, works.iterdir())]).cpu
    yield Figure("CPU / copydetect's", ours[1] / theirs, f"{ours[1]:.1f} / {theirs:.1f} s; SIM {sim:.1f} s")
    yield Figure(f"CPU / that of {SIZES[0]}", ours[1] / ours[0], f"{ours[1]:.1f} / {ours[0]:.1f} s", most=12)


def main(folders: list[str]) -> int:
    if len(folders) != len(TARGETS):
        sys.exit(__doc__)
    sets = {
        name: [*TOOL["SETS"][name](Path(at).resolve(), held=False)] for name, at in zip(TARGETS, folders, strict=True)
    }
    programs = {path.name: path for pair in sets["conplag"] for path in pair[:2]}
    missed = report("The development parts", (accuracy(*one) for one in sets.items()))
    with TemporaryDirectory() as folder:
        figures = costs([programs[name] for name in sorted(programs)], Path(folder).resolve())
        return int(report(f"A class of {SIZES[1]} programs", figures) or missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
