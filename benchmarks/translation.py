"""Accuracy on translated text, and on heavy rewording with the sentence model. It needs the `semantic` extra."""

import sys
from typing import Any

from benchmarks.scores import describe, score, verdict


def row(name: str, label: str, **environment: str) -> dict[str, Any]:
    figures = score(name, **environment)
    print(f"{name:13}{label:16}{figures['cpu']:7.1f} s  {describe(figures)}", flush=True)
    return figures


def main() -> int:
    translated = row("ntrex-be-ru", "with Apertium")
    spelt = row("ntrex-be-ru", "spelling alone", PATH="")
    by_meaning = {name: row(name, "default") for name in ("ntrex-ru-en", "ntrex-zh-en")}
    plain, semantic = row("paraplag-ru", "default"), row("paraplag-ru", "semantic", COPYTRAIL_SEMANTIC="on")
    gain = {kind: semantic[kind]["score"] - plain[kind]["score"] for kind in ("light", "heavy")}
    return verdict(
        {
            "ntrex-be-ru: F1 at least 0.93": translated["all"]["score"] >= 0.93,
            "ntrex-be-ru: F1 at least 0.80 by spelling alone": spelt["all"]["score"] >= 0.80,
            **{f"{name}: F1 at least 0.90": one["all"]["score"] >= 0.90 for name, one in by_meaning.items()},
            "at most 2% of unrelated pairs flagged": all(
                one["unrelated"]["flagged"] <= 0.02 for one in (translated, *by_meaning.values())
            ),
            f"paraplag-ru: heavy {gain['heavy']:+.3f} with the model, at least +0.04": gain["heavy"] >= 0.04,
            f"paraplag-ru: light {gain['light']:+.3f} with the model, no lower": gain["light"] >= 0,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
