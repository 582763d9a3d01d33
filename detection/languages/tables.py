"""Read the word tables that ship in `data/`. `scripts/export_word_tables.py` makes them."""

import gzip
from importlib.resources import files


def shipped_rows(name: str) -> list[list[str]]:
    packed = files("detection.languages").joinpath("data", f"{name}.txt.gz").read_bytes()
    return [line.split() for line in gzip.decompress(packed).decode().splitlines()]
