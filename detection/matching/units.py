"""Cut a text into the units that Neo-Luo's method compares: clauses, joined in order until they are long enough."""

import re
from typing import NamedTuple

import numpy as np

from detection.text.analysed import AnalysedText

_MARK = re.compile(r"[,;，；](?!\d{3})")


class Unit(NamedTuple):
    """The number of its first word, and of the word after its last."""

    first: int
    stop: int


def units_of(text: AnalysedText, least_characters: int) -> list[Unit]:
    """The units that cover the text. Only words add to a unit's length. A short last piece joins the unit before."""
    marks = text.starts.searchsorted([mark.start() for mark in _MARK.finditer(text.text)])
    cuts = np.union1d(marks, text.sentence_words)
    characters_before = np.append(0, (text.ends - text.starts).cumsum())[cuts]
    units: list[Unit] = []
    first = passed = 0
    for cut, characters in zip(cuts.tolist(), characters_before.tolist(), strict=True):
        if characters - passed >= least_characters:
            units.append(Unit(first, cut))
            first, passed = cut, characters
    if first < len(text.forms):
        units.append(Unit(units.pop().first if units else 0, len(text.forms)))
    return units


def elements(text: AnalysedText, unit: Unit) -> frozenset[int]:
    """What units are compared by: their words, or their characters in Chinese."""
    return frozenset(text.forms[unit.first : unit.stop].tolist())
