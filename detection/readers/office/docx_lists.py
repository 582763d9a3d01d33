"""The labels of a DOCX file's numbered paragraphs."""

import re

from detection.readers.office.docx_styles import Styles, attribute, number
from detection.readers.office.numbering import BULLET, LEVELS, ListCounter, written
from detection.readers.office.package import Element

_FIRSTS = {
    "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "russianLower": "а",
    "russianUpper": "А", "chineseCounting": "一", "chineseCountingThousand": "一", "japaneseCounting": "一",
    "decimalEnclosedCircle": "①", "decimalEnclosedCircleChinese": "①", "none": "",
}  # fmt: skip
_PLACEHOLDER = re.compile(r"%([1-9])")
_SYMBOL = re.compile("[\uf000-\uf0ff]")


class Lists:
    def __init__(self, numbering: Element, styles: Styles) -> None:
        self._styles = styles
        self._abstract = {attribute(one, "abstractNumId"): one for one in numbering.iterfind("{*}abstractNum")}
        self._lists = {attribute(one, "numId"): one for one in numbering.iterfind("{*}num")}
        self._levels: dict[str, list[Element | None]] = {}
        self._counters: dict[str, ListCounter] = {}

    def label(self, properties: Element | None) -> str:
        """The label of the next paragraph with these properties, or nothing if it is no list's item."""
        name = attribute(self._styles.inherited(properties, "{*}numPr/{*}numId")) if self._lists else ""
        if name not in self._lists:
            return ""
        level = int(number(attribute(self._styles.inherited(properties, "{*}numPr/{*}ilvl")))) % LEVELS
        if name not in self._levels:
            self._open(name)
        levels = self._levels[name]
        numbers = self._counters[name].advance(level)
        pattern = _setting(levels[level], "lvlText")
        if _setting(levels[level], "numFmt") == "bullet":
            return BULLET if len(pattern) < 2 else _SYMBOL.sub(BULLET, pattern)
        shown = [
            written(one, _FIRSTS.get(_setting(its, "numFmt"), "1")) for one, its in zip(numbers, levels, strict=False)
        ]
        return _PLACEHOLDER.sub(lambda found: "".join(shown[int(found[1]) - 1 :][:1]), pattern)

    def _open(self, name: str) -> None:
        """Lists of one definition number on from each other, unless they say where to start."""
        own = self._lists[name]
        definition = attribute(own.find("{*}abstractNumId"))
        found = (*self._abstract.get(definition, own).iterfind("{*}lvl"), *own.iterfind("{*}lvlOverride/{*}lvl"))
        by_level = {attribute(level, "ilvl"): level for level in found}
        self._levels[name] = levels = [by_level.get(str(level)) for level in range(LEVELS)]
        restarts = {attribute(one.getparent(), "ilvl"): attribute(one) for one in own.iterfind("*/{*}startOverride")}
        counter = ListCounter(
            [int(number(restarts.get(str(at)) or _setting(one, "start"), 1)) for at, one in enumerate(levels)]
        )
        self._counters[name] = counter if restarts else self._counters.setdefault(f"definition {definition}", counter)


def _setting(level: Element | None, name: str) -> str:
    return "" if level is None else attribute(level.find(f".//{{*}}{name}"))
