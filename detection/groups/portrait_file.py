"""Portraits kept in a temporary file, since a million of them would take over a gigabyte of memory."""

from collections.abc import Iterator, Mapping
from typing import IO

import numpy as np

from detection.groups.portraits import Portrait

_SIZE_BITS = 16


def portrait_bytes(portrait: Portrait) -> bytes:
    return portrait.terms.astype("<u4").tobytes() + portrait.weights.astype("<f4").tobytes()


def portrait_of(data: bytes) -> Portrait:
    count = len(data) // 8
    return Portrait(np.frombuffer(data, "<u4", count), np.frombuffer(data, "<f4", count, 4 * count))


class PortraitFile(Mapping[int, Portrait]):
    """Portraits by document. None is empty."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: dict[int, int] = {}  # offset << _SIZE_BITS | size
        self._end = 0

    def add(self, document: int, data: bytes) -> None:
        self._file.seek(self._end)
        self._places[document] = self._end << _SIZE_BITS | len(data)
        self._end += self._file.write(data)

    def __getitem__(self, document: int) -> Portrait:
        offset, size = divmod(self._places[document], 1 << _SIZE_BITS)
        self._file.seek(offset)
        return portrait_of(self._file.read(size))

    def __contains__(self, document: object) -> bool:
        return document in self._places

    def __iter__(self) -> Iterator[int]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)
