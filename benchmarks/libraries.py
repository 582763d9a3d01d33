"""Rewrites and translations found through the index, by `copytrail add` and `check`, without and with the model.

The scorers were fitted on these sets, so this shows only that the whole way loses nothing. `python -m fitting.scorers`
gives the figures for texts that they have not seen. COPYTRAIL_SEMANTIC may name another model. Arguments choose sets.
"""

import os
import runpy
import sys

from benchmarks.public_data import DATA
from benchmarks.scores import COMMAND, ROOT, verdict

SCORER = DATA.parent / "tools" / "score_library.py"
# For each set, the share of each kind to find: by default, and with the model.
TARGETS = {
    "rewritten-ru": {"deep": (0.87, 0.91), "light": (0.996, 0.996)},
    "rewritten-en": {"deep": (0.87, 0.91), "light": (0.95, 0.97)},
    "rewritten-zh": {"light": (0.969, 0.969), "retranslated": (0.961, 0.961)},
    "translated-ru-en": {"abstract": (0.93, 0.96), "news": (0.93, 0.96)},
    "translated-zh-en": {"abstract": (0.90, 0.96), "news": (0.90, 0.96)},
    "theses-de-en": {"long": (0.72, 0.85), "short": (0.35, 0.62)},
}
MOST_HONEST = 0.005


def score_library(name: str, model: str) -> dict[str, dict[str, float]]:
    command = ["env", f"PYTHONPATH={ROOT}", f"COPYTRAIL_SEMANTIC={model}", COMMAND]
    return runpy.run_path(str(SCORER))["evaluate"](DATA / "libraries" / f"{name}.zip", command)


def main(names: list[str]) -> int:
    targets = {}
    for name in names or TARGETS:
        for with_model, model in enumerate(("off", os.environ.get("COPYTRAIL_SEMANTIC", "on"))):
            figures, label = score_library(name, model), f"{name}, model {model}"
            print(label, *(f"{step} {seconds:.0f} s" for step, seconds in figures["cpu"].items()), sep="  ", flush=True)
            matched, most = figures["honest"]["matched"], MOST_HONEST
            targets[f"{label}: {matched:.2%} of honest text matched, at most {most:.2%}"] = matched <= most
            for kind, least in TARGETS[name].items():
                found = figures[kind]["found"]
                targets[f"{label}: {found:.3f} of {kind} found, at least {least[with_model]}"] = (
                    found >= least[with_model]
                )
    return verdict(targets)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
