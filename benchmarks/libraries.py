"""Rewrites and translations found through the index, by `copytrail add` and `check`, without and with the model.

COPYTRAIL_SEMANTIC may name another model than the default. Arguments choose the sets.
"""

import os
import runpy
import sys

from benchmarks.public_data import DATA
from benchmarks.scores import COMMAND, ROOT, verdict

SCORER = DATA.parent / "tools" / "score_library.py"
# For each set, the share of honest text that 1.0 matched, and the share of each kind to find: by default, and with
# the model.
TARGETS = {
    "rewritten-ru": (0.011, {"deep": (0.80, 0.90), "light": (0.996, 0.996)}),
    "rewritten-en": (0.0011, {"deep": (0.83, 0.90), "light": (0.95, 0.97)}),
    "rewritten-zh": (0.0024, {"light": (0.969, 0.969), "retranslated": (0.961, 0.961)}),
    "translated-ru-en": (0, {"abstract": (0, 0.90), "news": (0, 0.90)}),
    "translated-zh-en": (0, {"abstract": (0, 0.85), "news": (0, 0.85)}),
}
MORE_HONEST = 0.005


def score_library(name: str, model: str) -> dict[str, dict[str, float]]:
    command = ["env", f"PYTHONPATH={ROOT}", f"COPYTRAIL_SEMANTIC={model}", COMMAND]
    return runpy.run_path(str(SCORER))["evaluate"](DATA / "libraries" / f"{name}.zip", command)


def main(names: list[str]) -> int:
    targets = {}
    for name in names or TARGETS:
        honest, kinds = TARGETS[name]
        for with_model, model in enumerate(("off", os.environ.get("COPYTRAIL_SEMANTIC", "on"))):
            figures, label = score_library(name, model), f"{name}, model {model}"
            print(label, *(f"{step} {seconds:.0f} s" for step, seconds in figures["cpu"].items()), sep="  ", flush=True)
            matched, most = figures["honest"]["matched"], honest + MORE_HONEST * with_model
            targets[f"{label}: {matched:.2%} of honest text matched, at most {most:.2%}"] = matched <= most
            for kind, least in kinds.items():
                found = figures[kind]["found"]
                targets[f"{label}: {found:.3f} of {kind} found, at least {least[with_model]}"] = (
                    found >= least[with_model]
                )
    return verdict(targets)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
