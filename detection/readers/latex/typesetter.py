"""Keep the words that TeX would print of a project. Each command is handed to the part that knows it."""

from collections.abc import Callable, Sequence

from detection.messages import Message
from detection.readers.errors import UnreadableError
from detection.readers.latex import appearance, vocabulary
from detection.readers.latex.bundle import Project
from detection.readers.latex.citations import Citations
from detection.readers.latex.engine import Engine
from detection.readers.latex.formulas import Formulas
from detection.readers.latex.inclusions import END_OF_FILE, Inclusions
from detection.readers.latex.listings import Listings
from detection.readers.latex.pages import as_text
from detection.readers.latex.running_text import RunningText
from detection.readers.latex.sources import IMPORTS
from detection.readers.latex.structure import Structure
from detection.readers.latex.tokens import Literal
from detection.text.extracted import ExtractedText

MOST_NAMED = 5


class Typesetter(Engine):
    def __init__(self, project: Project, *, has_preamble: bool = False) -> None:
        super().__init__([project.main, *project.files.values()], has_preamble=has_preamble)
        self._inclusions, self._text, self._formulas = Inclusions(self, project), RunningText(self), Formulas(self)
        self._listings, self._citations = Listings(self, self._inclusions), Citations(self, self._inclusions)
        self._structure = Structure(self, self._inclusions, self._text, self._formulas, self._citations)
        self._commands = self._known_commands()

    def read(self) -> ExtractedText | None:
        """None if the preamble never ends."""
        self.run(self.tokens(self._inclusions.project.main))
        if self.in_preamble:
            return None
        # Only TeX could tell whether these are printed.
        while self._inclusions.unread:
            self._inclusions.open.clear()
            self.run(["\\par", "\\input", Literal(min(self._inclusions.unread))])
        self.end_paragraph()
        names = [*self._inclusions.missing][:MOST_NAMED] + ["…"] * (len(self._inclusions.missing) > MOST_NAMED)
        problems: list[str] = [Message("missing_parts", names=", ".join(names))] if names else []
        extracted = as_text([*self.paragraphs, *self._text.notes], self._structure.title, problems)
        if problems and not extracted.text:
            raise UnreadableError(problems[0], "damaged")
        return extracted

    def _known_commands(self) -> dict[str, Callable[[str], object]]:
        stream, numbering = self.stream, self._structure.numbering
        kinds: list[tuple[Sequence[str] | frozenset[str], Callable[[str], object]]] = [
            ([*vocabulary.SYMBOLS], lambda command: self.write(vocabulary.SYMBOLS[command])),
            ([*vocabulary.UNPRINTED], lambda command: stream.skip(vocabulary.UNPRINTED[command])),
            ([*vocabulary.ACCENTS], self._text.accent),
            (vocabulary.LENGTHS, self._text.length),
            (vocabulary.BREAKS, lambda _: self.end_paragraph()),
            ([*vocabulary.LINES, "\\hspace"], self._text.space),
            (vocabulary.HEADINGS, self._structure.heading),
            (vocabulary.FRONT_MATTER, self._structure.title_line),
            (vocabulary.TEXT_IN_FORMULAS, self._formulas.text_in_formula),
            (vocabulary.CROSS_REFERENCES, self._structure.cross_reference),
            (appearance.DECLARATIONS | appearance.WRAPPERS, self._text.restyle),
            (["\\definecolor", "\\colorlet"], self._text.palette.define),
            (["\\(", "\\)", "\\[", "\\]"], self._formulas.formula),
            (["\\ensuremath"], lambda _: self.run(stream.argument())),
            (["\\begin"], self._structure.begin),
            (["\\end"], self._structure.end),
            (["\\end environment"], self._structure.leave),
            (["\\input", "\\include", "\\subfile", "\\subfileinclude", "\\includestandalone"], self._inclusions.input),
            ([*(f"\\{name}" for name in IMPORTS), "\\InputIfFileExists"], self._inclusions.input),
            (["\\usepackage", "\\RequirePackage"], self._inclusions.package),
            (["\\endinput"], self._inclusions.end_input),
            ([END_OF_FILE], lambda _: self._inclusions.open and self._inclusions.open.pop()),
            (
                ["\\lstinputlisting", "\\verbatiminput", "\\VerbatimInput", "\\inputminted"],
                self._listings.input_listing,
            ),
            (["\\includepdf"], self._inclusions.included_pdf),
            (["\\footnote", "\\footnotetext", "\\endnote", "\\thanks", "\\marginpar"], self._text.note),
            (["\\enquote", "\\textquote", "\\blockquote", "\\say"], self._text.quotation),
            (["\\item", "\\bibitem"], self._structure.item),
            (["\\caption", "\\captionof"], self._structure.caption),
            (["\\newtheorem"], self._structure.new_theorem),
            (["\\label"], lambda _: numbering.labels.setdefault(stream.name(), numbering.latest)),
            (["\\appendix"], lambda _: numbering.begin_appendix()),
            (["\\bibliography", "\\printbibliography"], self._citations.bibliography),
            (["\\texorpdfstring"], lambda _: stream.push((stream.argument(), stream.argument())[0])),
            (["\\char", "\\symbol"], self._text.character),
            (["\\xspace"], lambda _: self.write(" " if stream.stack and stream.stack[-1].isalnum() else "")),
        ]
        return {name: action for names, action in kinds for name in names}

    def _obey(self, token: str) -> None:
        if action := self._commands.get(token):
            action(token)
        elif token == "{":
            self.groups.append(self.state)
        elif token == "}":
            self.state = self.groups.pop() if self.groups else self.state
        elif token == "$":
            self._formulas.formula(token)
        elif token[0] != "\\":
            self.write(vocabulary.LIGATURES.get(token, token))
        elif vocabulary.CITATION.fullmatch(token):
            self._citations.cite(token)
        elif not self.macros.obey(token):
            self._structure.unknown(token)

    def _take_literal(self, text: Literal) -> None:
        self._listings.literal(text)
