"""A document's parts: its preamble and title, headings, captions, items and environments."""

import re
from dataclasses import replace

from detection.readers.latex import appearance, vocabulary
from detection.readers.latex.citations import Citations
from detection.readers.latex.engine import Engine, State
from detection.readers.latex.formulas import Formulas
from detection.readers.latex.inclusions import Inclusions
from detection.readers.latex.numbering import Numbering
from detection.readers.latex.pages import plain
from detection.readers.latex.running_text import RunningText
from detection.readers.latex.sources import is_known
from detection.readers.latex.tokens import Literal

PROSE_WORDS = 12
"""So many words in an unknown command of the preamble are text that the class prints, such as an abstract."""


class Structure:
    def __init__(
        self, tex: Engine, inclusions: Inclusions, text: RunningText, formulas: Formulas, citations: Citations
    ) -> None:
        self._tex, self._inclusions, self._text = tex, inclusions, text
        self._formulas, self._citations = formulas, citations
        sources = [self._inclusions.project.main, *self._inclusions.project.files.values()]
        self._captions = vocabulary.captions_for("".join(source for source in sources if "\n@" not in source))
        self.numbering = Numbering()
        self._front_matter: list[list[str]] = []
        self._theorems: dict[str, list[str]] = {}
        self.title, self._documents = "", 0

    def heading(self, command: str) -> None:
        is_numbered = not self._tex.stream.takes("*")
        self._tex.stream.option()
        number = self.numbering.section(command[1:]) if is_numbered else ""
        label = f"{self._captions.appendix} {number}" if number.isalpha() else number
        self._tex.paragraph([label or " ", " ", *self._tex.stream.argument()], "heading")

    def title_line(self, command: str) -> None:
        self._tex.stream.option()
        tokens = self._tex.stream.argument()
        if command == "\\title" and not self.title:
            notes = len(self._text.notes)
            self.title = plain([piece for piece in self._tex.set_aside(tokens) if not piece[1]])
            del self._text.notes[notes:]
        if self._tex.in_preamble:
            self._front_matter.append(tokens)
        else:
            self._tex.paragraph(tokens)

    def caption(self, command: str) -> None:
        self._tex.stream.skip("s")
        kind = self._tex.stream.name() if command == "\\captionof" else self._tex.state.float_kind
        self._tex.stream.option()
        word = {"figure": self._captions.figure, "table": self._captions.table}.get(kind)
        number = self.numbering.step(kind)
        self._tex.paragraph([f"{word} {number}: " if word else " ", *self._tex.stream.argument()])

    def item(self, command: str) -> None:
        self._tex.end_paragraph()
        label = self._tex.stream.option()
        if command == "\\bibitem":
            label = [f"[{self._citations.bibliographies.add_entry(self._tex.stream.name())}]"]
        self._tex.stream.push(["{", *(label or ()), "}", " "])

    def new_theorem(self, _: str) -> None:
        self._tex.stream.skip("s")
        name, _shared = self._tex.stream.name(), self._tex.stream.option()
        self._theorems[name] = self._tex.stream.argument()
        self._tex.stream.option()

    def cross_reference(self, command: str) -> None:
        self._tex.stream.skip("s")
        label, form = self._tex.stream.name(), "({})" if command == "\\eqref" else "{}"
        self._tex.write(lambda: form.format(self.numbering.labels.get(label, "")))

    def begin(self, _: str) -> None:
        stream, name = self._tex.stream, self._tex.stream.name()
        if name == "document":
            self._begin_document()
            return
        kind, own = name.rstrip("*"), self._tex.macros.meanings.get(f"\\{name}")
        if self._is_block(kind):
            self._tex.end_paragraph()
        self._tex.groups.append(self._tex.state)
        self._tex.state = self._tex.state._replace(environment=name)
        if own or f"\\{name}" in appearance.DECLARATIONS:
            stream.push([f"\\{name}"])
        else:
            self._enter(name)

    def _enter(self, name: str) -> None:
        """One of LaTeX's own environments, or an unknown one."""
        stream, state, kind = self._tex.stream, self._tex.state, name.rstrip("*")
        stream.skip(vocabulary.ENVIRONMENT_ARGUMENTS.get(name) or vocabulary.ENVIRONMENT_ARGUMENTS.get(kind, ""))
        if vocabulary.FORMULAS.fullmatch(kind) or kind == "math":
            self.numbering.step("equation" if kind == name else "")
            self._tex.state = state._replace(mode="display")
        elif kind in vocabulary.DRAWINGS:
            self._tex.state = state._replace(mode="drawing", style=replace(state.style, background=None))
        elif kind in vocabulary.QUOTATIONS:
            self._tex.state = state._replace(role="quote")
        elif found := re.fullmatch("(?:wrap|long|sideways)?(figure|table|algorithm|listing)", kind):
            self._tex.state = state._replace(float_kind=found[1])
        elif kind in ("abstract", "thebibliography"):
            self._citations.bibliographies.lists += kind != "abstract"
            self._list_heading(self._captions.abstract if kind == "abstract" else self._captions.references)
        elif kind in self._theorems:
            stream.push(["{", *self._theorems[kind], "}", f" {self.numbering.step(kind)}. "])
        else:
            if re.search("box|frame|block", kind):
                self._tex.state = state._replace(style=replace(state.style, background=None))
            self.unknown(name)

    def _is_block(self, environment: str) -> bool:
        is_formula = vocabulary.FORMULAS.fullmatch(environment.rstrip("*")) or environment == "math"
        return (
            self._tex.state.mode == "text" and not is_formula and not environment.startswith(("CJK", "otherlanguage"))
        )

    def _list_heading(self, words: str) -> None:
        """Unless the author has just written one."""
        last = next((one for one in reversed(self._tex.paragraphs[-3:]) if plain(one.pieces).strip()), None)
        if not (last and plain(last.pieces).strip().endswith(words)):
            self._tex.paragraph([words], "heading")

    def _begin_document(self) -> None:
        self._documents += 1
        self._tex.in_preamble = False
        self._tex.state = State(self._tex.state.style)
        lines, self._front_matter = self._front_matter, []
        for tokens in lines:
            self._tex.paragraph(tokens)

    def end(self, _: str) -> None:
        name = self._tex.stream.name()
        if name != "document":
            own = [f"\\end{name}"] if f"\\end{name}" in self._tex.macros.meanings else []
            self._tex.stream.push([*own, "\\end environment", Literal(name)])
        elif (documents := self._documents - 1) > 0 or not self._inclusions.open:
            self._documents = documents
            self._inclusions.end_input("")
        else:
            self._tex.stream.stack.clear()

    def leave(self, _: str) -> None:
        name = self._tex.stream.name()
        self._tex.stream.spend(len(self._tex.groups))
        if self._tex.state.environment == name or any(state.environment == name for state in self._tex.groups):
            if self._is_block(name):
                self._tex.end_paragraph()
            while self._tex.groups and self._tex.state.environment != name:
                self._tex.state = self._tex.groups.pop()
            self._tex.state = self._tex.groups.pop() if self._tex.groups else self._tex.state

    def unknown(self, command: str) -> None:
        """A command or an environment that LaTeX itself lacks. It may name a chapter, or hold an abstract."""
        stream = self._tex.stream
        if (
            self._inclusions.unread
            and self._tex.state.mode == "text"
            and not self._tex.in_preamble
            and not is_known(command[1:])
        ):
            self._inclusions.input_named()
        if self._tex.state.mode == "drawing":
            self._formulas.drawn(command)
        elif self._tex.state.mode == "text" and stream.stack[-1:] == ["["]:
            option = stream.option() or []
            stream.push([" ", *option, " "] if "=" not in option and len(option) > 2 else [])
        while self._tex.in_preamble and stream.takes("{"):
            argument = stream.until("}")
            is_prose = sum(map(str.isalpha, argument)) >= PROSE_WORDS <= argument.count(" ")
            is_chinese = len(re.findall("[\u4e00-\u9fff]", "".join(argument))) >= 2 * PROSE_WORDS
            if (is_prose or is_chinese) and not self._inclusions.open_package and not {"=", "#1"} & {*argument}:
                self._front_matter.append(argument)
            elif command == "\\AtBeginDocument":
                self._tex.run(argument)
