"""A warm index-only check through the API: its CPU time against the command's, and its memory over many checks."""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import copytrail
from benchmarks.scores import ROOT, verdict

ESSAY, LIBRARY = ROOT / "examples" / "essay.txt", ROOT / "examples" / "web"
CHECKS, WARM_UP, COMMAND_RUNS = 500, 20, 5
MOST_GROWTH = 1.05


def command_seconds(command: str, folder: Path) -> float:
    """The least CPU time of the command's check, against a library that it made itself."""

    def run(*words: object) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        environment = os.environ | {"COPYTRAIL_HOME": str(folder / "command")}
        subprocess.run([command, *map(str, words)], env=environment, cwd=folder, check=True, capture_output=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    run("add", LIBRARY)
    return min(run("check", ESSAY, "--engines", "none", "--out", folder / "out") for _ in range(COMMAND_RUNS))


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    here = shutil.which("copytrail", path=Path(sys.executable).parent)
    parser.add_argument("--command", default=here, help="the baseline, such as an earlier release's copytrail")
    with TemporaryDirectory() as name, copytrail.Library(home=Path(name, "api")) as library:
        baseline = command_seconds(parser.parse_args(words).command, Path(name))
        library.add(LIBRARY)

        def check(times: int) -> float:
            began = time.process_time()
            for _ in range(times):
                library.check(ESSAY, engines="none").write(Path(name, "report"))
            return (time.process_time() - began) / times

        check(WARM_UP)
        before = resident_bytes()
        seconds = check(CHECKS)
        after = resident_bytes()
    print(f"command {baseline:.2f} s, API {seconds:.3f} s; {before / 1e6:.1f} MB, then {after / 1e6:.1f} MB")
    return verdict(
        {
            f"CPU {seconds / baseline:.3f} of the command's, at most 0.2": seconds <= 0.2 * baseline,
            f"memory x{after / before:.3f} over {CHECKS} checks, at most {MOST_GROWTH}": after <= MOST_GROWTH * before,
        }
    )


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
