"""The numbers of sections, figures and cited works."""

from collections import Counter, defaultdict

from detection.readers.latex.bibtex import Fields

_LEVELS = ("chapter", "section", "subsection", "subsubsection")


class Numbering:
    def __init__(self) -> None:
        self.labels: dict[str, str] = {}
        self.latest = ""
        """The number that a label now stands for."""
        self.is_appendix = False
        self._counters: Counter[str] = Counter()

    def step(self, counter: str) -> str:
        self._counters[counter] += 1
        self.latest = str(self._counters[counter])
        return self.latest

    def section(self, level: str) -> str:
        """Nothing for a level that has no numbers."""
        if level not in _LEVELS:
            return ""
        self.step(level)
        self._restart(*_LEVELS[_LEVELS.index(level) + 1 :])
        first, *rest = (self._counters[one] for one in _LEVELS if self._counters[one])
        self.latest = ".".join([chr(ord("A") + (first - 1) % 26) if self.is_appendix else str(first), *map(str, rest)])
        return self.latest

    def begin_appendix(self) -> None:
        self.is_appendix = True
        self._restart(*_LEVELS)

    def _restart(self, *counters: str) -> None:
        for counter in counters:
            self._counters[counter] = 0


class Bibliographies:
    """Each list is numbered from 1, whatever its style, so that every citation can be tied to its entry."""

    def __init__(self) -> None:
        self.database: dict[str, Fields] = {}
        self.cited: dict[str, int] = {}
        """In the order of their first citations."""
        self.lists = 0
        self._listed: defaultdict[str, dict[int, int]] = defaultdict(dict)
        self._sizes: Counter[int] = Counter()

    def add_entry(self, key: str) -> int:
        self._sizes[self.lists] += 1
        self._listed[key][self.lists] = self._sizes[self.lists]
        return self._sizes[self.lists]

    def numbers(self, keys: list[str], lists_before: int) -> str:
        """In the first list after the citation that has the key. A key that no list has gets none."""
        numbers = []
        for key in keys:
            if listed := self._listed.get(key):
                numbers.append(listed[min(listed, key=lambda one: (one <= lists_before, one))])
            elif not self._listed:
                numbers.append(self.cited[key])
        return ", ".join(map(str, numbers)) or "?"
