"""Where the public data sets lie. They belong to their publishers, so they are kept outside the project."""

import gzip
import json
import os
from pathlib import Path

DATA = Path(os.environ.get("PUBLIC_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))


def prose(name: str) -> dict[str, str]:
    """One of the unlabelled collections, by its texts' ids."""
    with gzip.open(DATA / "prose" / f"{name}.jsonl.gz") as lines:
        return {entry["id"]: entry["text"] for entry in map(json.loads, lines)}
