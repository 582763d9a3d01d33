"""Run every benchmark, or those named: `python -m benchmarks [NAME...]`. It exits 1 if any misses a target."""

import subprocess
import sys

NAMES = (
    "matching", "libraries", "real_works", "honest_texts", "mosaics", "queries", "citations", "extraction", "scans",
    "pictures", "doors", "classes", "bulk", "service", "meaning_cost", "scale",
)  # fmt: skip


def main(names: list[str]) -> int:
    if unknown := set(names) - set(NAMES):
        print(f"There is no benchmark {min(unknown)!r}: choose from {', '.join(NAMES)}", file=sys.stderr)
        return 2
    missed = []
    for name in names or NAMES:
        print(f"\n== {name}", flush=True)
        # A process each, so that none inherits another's caches or memory.
        if subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]):
            missed.append(name)
    if missed:
        print(f"\nFailed or missed a target: {', '.join(missed)}")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
