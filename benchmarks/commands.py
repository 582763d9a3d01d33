"""Run the `copytrail` command, today's or release 1.0's, and measure it."""

import os
import subprocess
import sys
import time
import tomllib
from pathlib import Path
from typing import NamedTuple

from benchmarks.scores import ROOT

RELEASE = "707722b"
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""
"""A small process starts the command, because a child's peak memory begins at its parent's."""


class Cost(NamedTuple):
    cpu: float
    wall: float
    gigabytes: float
    """Of the largest process."""


def run(home: Path, *words: object, code: Path = ROOT, **settings: str) -> Cost:
    """The cost of the whole command, from starting Python. `settings` are named without their prefix."""
    module = tomllib.loads((code / "pyproject.toml").read_text())["project"]["scripts"]["copytrail"].partition(":")[0]
    command = [sys.executable, "-P", "-c", f"import sys, {module}; sys.exit({module}.main())", *map(str, words)]
    named = {f"COPYTRAIL_{name}": value for name, value in {"HOME": str(home), "SEMANTIC": "off", **settings}.items()}
    environment = os.environ | named | {"PYTHONPATH": str(code), "PYTHONDONTWRITEBYTECODE": ""}
    return measured(command, environment)


def measured(command: list[str], environment: dict[str, str] | None = None) -> Cost:
    began = time.perf_counter()
    seconds, kilobytes = map(
        float, subprocess.check_output([sys.executable, "-c", METER, *command], env=environment).split()
    )
    return Cost(seconds, time.perf_counter() - began, kilobytes * 1024 / 1e9)


def released_code(folder: Path, release: str = RELEASE) -> Path:
    """A release, 1.0 unless told, taken from git into the folder."""
    archive = subprocess.check_output(["git", "archive", "--prefix=code/", release], cwd=ROOT)
    subprocess.run(["tar", "-x"], cwd=folder, input=archive, check=True)
    return folder / "code"
