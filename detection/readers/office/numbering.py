"""The labels of numbered lists, which a file does not hold as text."""

from collections.abc import Sequence

BULLET = "•"
LEVELS = 10

_ALPHABETS = {"a": "abcdefghijklmnopqrstuvwxyz", "а": "абвгдежзиклмнопрстуфхцчшщыэюя", "①": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"}
_ROMAN = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))
_CHINESE = ("", *"一二三四五六七八九")


def written(number: int, first: str) -> str:
    """The number in the style whose first member is given: `1`, `a`, `I`, `一` and so on."""
    style = first.lower()
    if style in _ALPHABETS and 0 < number <= len(_ALPHABETS[style]):
        text = _ALPHABETS[style][number - 1]
    elif style == "i" and 0 < number < 400:
        text = ""
        for value, letters in _ROMAN:
            text, number = text + letters * (number // value), number % value
    elif style == "一" and 0 < number < 100:
        tens, units = divmod(number, 10)
        text = ((_CHINESE[tens] if tens > 1 else "") + "十" if tens else "") + _CHINESE[units]
    else:
        text = str(number) if first else ""
    return text.upper() if first.isupper() else text


class ListCounter:
    """Where one list has got to, on each of its levels."""

    def __init__(self, starts: Sequence[int]) -> None:
        self._starts = starts
        self._numbers: list[int] = []

    def advance(self, level: int, restart: int | None = None) -> list[int]:
        """The numbers of the next item on the level, the outermost first."""
        numbers = self._numbers[: level + 1]
        if len(numbers) > level:
            numbers[level] += 1
        numbers += self._starts[len(numbers) : level + 1]
        numbers[level] = numbers[level] if restart is None else restart
        self._numbers = numbers
        return numbers
