"""Read the word tables that ship in `data/`. `scripts/export_word_tables.py` makes them."""

import gzip
from importlib.resources import files


def shipped_table(name: str) -> bytes:
    """Lines of words in UTF-8, parted by single spaces."""
    return gzip.decompress(files("detection.languages").joinpath("data", f"{name}.txt.gz").read_bytes())


def shipped_rows(name: str) -> list[list[str]]:
    return [line.split() for line in shipped_table(name).decode().splitlines()]
