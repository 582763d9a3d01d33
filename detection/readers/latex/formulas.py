"""Formulas and drawings, of which only the words are kept."""

from detection.readers.latex.engine import Engine

LONGEST_INLINE = 5
"""Tokens of a formula that is kept. So short a one stands for a word, as in "for each x in A"."""


class Formulas:
    def __init__(self, tex: Engine) -> None:
        self._tex = tex

    def formula(self, mark: str) -> None:
        stack, mode = self._tex.stream.stack, self._tex.state.mode
        if mark == "$" and mode != "inline" and stack[-1:] == ["$"]:
            mark += stack.pop()
        if mode != "drawing":
            is_over = mark in ("\\)", "\\]") or (mark[0] == "$" and mode != "text")
            mode = "text" if is_over else "inline" if mark in ("$", "\\(") else "display"
            self._tex.write("" if mark in ("$", "\\(", "\\)") else " ")
            self._tex.state = self._tex.state._replace(mode=mode)
            self._tex.is_short_formula = not {"$", "\\)"}.isdisjoint(stack[-LONGEST_INLINE - 1 :])

    def text_in_formula(self, _: str) -> None:
        if self._tex.state.mode != "text":
            self._tex.run([" ", *self._tex.stream.argument(), " "], self._tex.state._replace(mode="text"))

    def drawn(self, command: str) -> None:
        """Of a drawing, only what its nodes say is text."""
        if command == "\\node":
            self._tex.stream.skip("opo")
            self._tex.stream.skip("po" if self._tex.stream.takes("at") else "")
            self.text_in_formula(command)
