"""Follow a project from its main file, and keep the words that TeX would print."""

import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import PurePosixPath
from typing import NamedTuple

from detection.messages import Message
from detection.programs.languages import language_of_file
from detection.programs.listings import guessed_language
from detection.readers.builder import NOTE_MARK, NOTE_TEXT, Role
from detection.readers.errors import UnreadableError
from detection.readers.latex import SUFFIXES, appearance, bibtex, vocabulary
from detection.readers.latex.bundle import Project, spellings
from detection.readers.latex.macros import Macro, Macros
from detection.readers.latex.numbering import Bibliographies, Numbering
from detection.readers.latex.pages import Paragraph, Piece, as_text, plain
from detection.readers.latex.sources import ARGUMENTS, IMPORTS, chapters_named, is_known, live, references
from detection.readers.latex.tokens import Lexer, Literal, Stream, is_command
from detection.readers.visibility import TextStyle
from detection.text.extracted import ExtractedText

EXPANSION, EXPANSION_A_CHARACTER = 300_000, 8
"""Characters that may be read in all. Real projects take under three for each of their own."""
LONGEST_INLINE = 5
"""Tokens of a formula that is kept. So short a one stands for a word, as in "for each x in A"."""
PROSE_WORDS = 12
"""So many words in an unknown command of the preamble are text that the class prints, such as an abstract."""
MOST_NAMED = 5
LOOK_AHEAD = 80
"""Tokens after an unknown command in which a file's name is looked for."""

_WORD = re.compile(r"[^\W\d_][a-z]{3,}|[а-яёА-ЯЁ]{2,}|.*[\u4e00-\u9fff].*")
_LISTING_OPTIONS = re.compile(r"[ \t]*(?:\[(?:[^\[\]]|\[[^\[\]]*\])*+\])?[ \t]*(?:\{([^{}\n]*)\})?")
_CALL = re.compile(rf"\*?(?:\[[^\]]*\])?({ARGUMENTS.pattern})")
_END_OF_FILE = "\\end of file"


class State(NamedTuple):
    """What holds to the end of a group."""

    style: TextStyle = TextStyle()
    mode: str = "text"
    """Or `inline`, `display` or `drawing`."""
    role: Role = "text"
    environment: str = ""
    float_kind: str = ""


class Typesetter:
    def __init__(self, project: Project, *, has_preamble: bool = False) -> None:
        self._project, self._files = project, dict(project.files)
        sources = [project.main, *project.files.values()]
        self._tokens = cache(Lexer(sources).tokens)
        self._stream = Stream(EXPANSION + EXPANSION_A_CHARACTER * sum(map(len, sources)))
        self._macros, self._palette = Macros(self._stream), appearance.Palette(self._stream)
        self._numbering, self._bibliographies = Numbering(), Bibliographies()
        self._captions = vocabulary.captions_for("".join(text for text in sources if "\n@" not in text))
        self._state, self._in_preamble = State(), has_preamble
        self._groups: list[State] = []
        self._paragraphs: list[Paragraph] = []
        self._pieces: list[Piece] = []
        self._notes: list[Paragraph] = []
        self._front_matter: list[list[str]] = []
        self._theorems: dict[str, list[str]] = {}
        self._open: list[tuple[str, str]] = []
        """The files that are being read, each with the folder that it was imported from."""
        self._unread = {name for name in self._files if name.lower().endswith(SUFFIXES)}
        self._guessed: set[str] = set()
        """Those that were read where an unknown command names them."""
        self._missing: dict[str, None] = {}
        self._title, self._is_short_formula, self._documents = "", False, 0
        self._commands = self._known_commands()

    def read(self) -> ExtractedText | None:
        """None if the preamble never ends."""
        self._run(self._tokens(self._project.main))
        if self._in_preamble:
            return None
        # Only TeX could tell whether these are printed.
        while self._unread:
            self._open.clear()
            self._run(["\\par", "\\input", Literal(min(self._unread))])
        self._end_paragraph()
        names = [*self._missing][:MOST_NAMED] + ["…"] * (len(self._missing) > MOST_NAMED)
        problems: list[str] = [Message("missing_parts", names=", ".join(names))] if names else []
        extracted = as_text([*self._paragraphs, *self._notes], self._title, problems)
        if problems and not extracted.text:
            raise UnreadableError(problems[0], "damaged")
        return extracted

    def _known_commands(self) -> dict[str, Callable[[str], object]]:
        stream = self._stream
        kinds: list[tuple[Sequence[str] | frozenset[str], Callable[[str], object]]] = [
            ([*vocabulary.SYMBOLS], lambda command: self._write(vocabulary.SYMBOLS[command])),
            ([*vocabulary.UNPRINTED], lambda command: stream.skip(vocabulary.UNPRINTED[command])),
            ([*vocabulary.ACCENTS], self._accent),
            (vocabulary.LENGTHS, self._length),
            (vocabulary.BREAKS, lambda _: self._end_paragraph()),
            ([*vocabulary.LINES, "\\hspace"], self._space),
            (vocabulary.HEADINGS, self._heading),
            (vocabulary.FRONT_MATTER, self._title_line),
            (vocabulary.TEXT_IN_FORMULAS, self._text_in_formula),
            (vocabulary.CROSS_REFERENCES, self._cross_reference),
            (appearance.DECLARATIONS | appearance.WRAPPERS, self._restyle),
            (["\\definecolor", "\\colorlet"], self._palette.define),
            (["\\(", "\\)", "\\[", "\\]"], self._formula),
            (["\\ensuremath"], lambda _: self._run(stream.argument())),
            (["\\begin"], self._begin),
            (["\\end"], self._end),
            (["\\end environment"], self._leave),
            (["\\input", "\\include", "\\subfile", "\\subfileinclude", "\\includestandalone"], self._input),
            ([*(f"\\{name}" for name in IMPORTS), "\\InputIfFileExists"], self._input),
            (["\\usepackage", "\\RequirePackage"], self._package),
            (["\\endinput"], self._end_input),
            ([_END_OF_FILE], lambda _: self._open and self._open.pop()),
            (["\\lstinputlisting", "\\verbatiminput", "\\VerbatimInput", "\\inputminted"], self._input_listing),
            (["\\includepdf"], self._included_pdf),
            (["\\footnote", "\\footnotetext", "\\endnote", "\\thanks", "\\marginpar"], self._note),
            (["\\enquote", "\\textquote", "\\blockquote", "\\say"], self._quotation),
            (["\\item", "\\bibitem"], self._item),
            (["\\caption", "\\captionof"], self._caption),
            (["\\newtheorem"], self._new_theorem),
            (["\\label"], lambda _: self._numbering.labels.setdefault(stream.name(), self._numbering.latest)),
            (["\\appendix"], lambda _: self._numbering.begin_appendix()),
            (["\\bibliography", "\\printbibliography"], self._bibliography),
            (["\\texorpdfstring"], lambda _: stream.push((stream.argument(), stream.argument())[0])),
            (["\\char", "\\symbol"], self._character),
            (["\\xspace"], lambda _: self._write(" " if stream.stack and stream.stack[-1].isalnum() else "")),
        ]
        return {name: action for names, action in kinds for name in names}

    def _run(self, tokens: Sequence[str], state: State | None = None) -> None:
        """Typeset the tokens as a group, which no unbalanced brace in them can leave."""
        stream, outer = self._stream, (self._stream.stack, self._groups, self._state)
        stream.stack, self._groups, self._state = [], [], state or self._state
        stream.push(tokens)
        while stream.stack:
            token = stream.stack.pop()
            if isinstance(token, Literal):
                self._literal(token)
            elif isinstance(meaning := self._macros.meanings.get(token, token), Macro):
                self._macros.expand(meaning)
            else:
                self._obey(meaning)
        stream.stack, self._groups, self._state = outer

    def _obey(self, token: str) -> None:
        if action := self._commands.get(token):
            action(token)
        elif token == "{":
            self._groups.append(self._state)
        elif token == "}":
            self._state = self._groups.pop() if self._groups else self._state
        elif token == "$":
            self._formula(token)
        elif token[0] != "\\":
            self._write(vocabulary.LIGATURES.get(token, token))
        elif vocabulary.CITATION.fullmatch(token):
            self._cite(token)
        elif not self._macros.obey(token):
            self._unknown(token)

    def _unknown(self, command: str) -> None:
        stream = self._stream
        if self._unread and self._state.mode == "text" and not self._in_preamble and not is_known(command[1:]):
            self._input_named()
        if self._state.mode == "drawing":
            self._drawn(command)
        elif self._state.mode == "text" and stream.stack[-1:] == ["["]:
            option = stream.option() or []
            stream.push([" ", *option, " "] if "=" not in option and len(option) > 2 else [])
        while self._in_preamble and stream.takes("{"):
            argument = stream.until("}")
            is_prose = sum(map(str.isalpha, argument)) >= PROSE_WORDS <= argument.count(" ")
            is_chinese = len(re.findall("[\u4e00-\u9fff]", "".join(argument))) >= 2 * PROSE_WORDS
            if (is_prose or is_chinese) and not self._open_package and not {"=", "#1"} & {*argument}:
                self._front_matter.append(argument)
            elif command == "\\AtBeginDocument":
                self._run(argument)

    @property
    def _open_package(self) -> bool:
        return any(name.endswith(".sty") for name, _ in self._open)

    # Text

    def _write(self, text: str | Callable[[], str]) -> None:
        """Of any but a short formula only the words are kept, so that it neither counts nor hides a sentence."""
        if self._in_preamble:
            return
        if (mode := self._state.mode) != "text" and isinstance(text, str):
            if mode == "inline" and self._is_short_formula:
                text = f" {text} " if text.isalpha() and not text.isascii() else text
            else:
                text = text if _WORD.fullmatch(text) and mode != "drawing" else " "
        self._pieces.append((text, self._state.style.kind))

    def _end_paragraph(self) -> None:
        if self._pieces:
            self._paragraphs.append(Paragraph(self._pieces, self._state.role))
            self._pieces = []
        if self._state.mode == "inline":  # a lone dollar sign
            self._state = self._state._replace(mode="text")

    def _paragraph(self, tokens: Sequence[str], role: Role = "text") -> None:
        self._end_paragraph()
        self._run([*tokens, "\\par"], self._state._replace(role=role, mode="text"))

    def _set_aside(self, tokens: Sequence[str]) -> list[Piece]:
        """The tokens typeset, and kept out of the text."""
        outer, self._paragraphs, self._pieces = (self._paragraphs, self._pieces, self._in_preamble), [], []
        self._in_preamble = False
        self._paragraph(tokens)
        pieces = [piece for one in self._paragraphs for piece in (*one.pieces, (" ", ""))]
        self._paragraphs, self._pieces, self._in_preamble = outer
        return pieces[:-1]

    def _accent(self, command: str) -> None:
        letters = plain(self._set_aside(self._stream.argument())).replace("ı", "i")
        self._write(
            letters[:1] + vocabulary.ACCENTS[command] + letters[1:] if letters else command[1:].strip("uvrHdckb")
        )

    def _character(self, command: str) -> None:
        stack = self._stream.stack
        code = self._stream.name() if command == "\\symbol" else stack.pop() if stack and stack[-1].isdigit() else ""
        if re.fullmatch("[0-9]{2,5}", code) and chr(int(code)).isprintable():
            self._write(chr(int(code)))

    def _length(self, command: str) -> None:
        stack = self._stream.stack
        while stack and vocabulary.LENGTH_PART.fullmatch(stack[-1]):
            if stack.pop()[-2:] in ("pt", "cm", "mm", "em", "ex", "in") and not "".join(stack[-2:-1]).startswith(
                "plus"
            ):
                break
        self._write("" if command == "\\kern" else " ")

    def _space(self, command: str) -> None:
        self._stream.skip({"\\hspace": "sm", "\\\\": "s"}.get(command, ""))
        if command == "\\\\" and self._stream.stack[-1:] == ["["]:
            self._stream.option()
        self._write(" " if command == "\\hspace" else "\n")

    def _restyle(self, command: str) -> None:
        state = self._state._replace(style=self._palette.styled(command, self._state.style))
        if command in appearance.WRAPPERS:
            self._run(self._stream.argument(), state)
        else:
            self._state = state

    def _quotation(self, _: str) -> None:
        self._stream.skip("s")
        source = self._stream.option() or []
        self._stream.push(["“", "{", *self._stream.argument(), "}", "”", *([" ", *source] if source else [])])

    def _note(self, _: str) -> None:
        self._stream.option()
        pieces, key = self._set_aside(self._stream.argument()), str(len(self._notes))
        if not self._in_preamble:
            self._pieces.append((key, NOTE_MARK))
            self._notes.append(Paragraph([(key, NOTE_TEXT), *pieces]))

    # Formulas and drawings

    def _formula(self, mark: str) -> None:
        stack, mode = self._stream.stack, self._state.mode
        if mark == "$" and mode != "inline" and stack[-1:] == ["$"]:
            mark += stack.pop()
        if mode != "drawing":
            is_over = mark in ("\\)", "\\]") or (mark[0] == "$" and mode != "text")
            mode = "text" if is_over else "inline" if mark in ("$", "\\(") else "display"
            self._write("" if mark in ("$", "\\(", "\\)") else " ")
            self._state = self._state._replace(mode=mode)
            self._is_short_formula = not {"$", "\\)"}.isdisjoint(stack[-LONGEST_INLINE - 1 :])

    def _text_in_formula(self, _: str) -> None:
        if self._state.mode != "text":
            self._run([" ", *self._stream.argument(), " "], self._state._replace(mode="text"))

    def _drawn(self, command: str) -> None:
        """Of a drawing, only what its nodes say is text."""
        if command == "\\node":
            self._stream.skip("opo")
            self._stream.skip("po" if self._stream.takes("at") else "")
            self._text_in_formula(command)

    # Structure

    def _heading(self, command: str) -> None:
        is_numbered = not self._stream.takes("*")
        self._stream.option()
        number = self._numbering.section(command[1:]) if is_numbered else ""
        label = f"{self._captions.appendix} {number}" if number.isalpha() else number
        self._paragraph([label or " ", " ", *self._stream.argument()], "heading")

    def _title_line(self, command: str) -> None:
        self._stream.option()
        tokens = self._stream.argument()
        if command == "\\title" and not self._title:
            notes = len(self._notes)
            self._title = plain([piece for piece in self._set_aside(tokens) if not piece[1]])
            del self._notes[notes:]
        if self._in_preamble:
            self._front_matter.append(tokens)
        else:
            self._paragraph(tokens)

    def _caption(self, command: str) -> None:
        self._stream.skip("s")
        kind = self._stream.name() if command == "\\captionof" else self._state.float_kind
        self._stream.option()
        word = {"figure": self._captions.figure, "table": self._captions.table}.get(kind)
        number = self._numbering.step(kind)
        self._paragraph([f"{word} {number}: " if word else " ", *self._stream.argument()])

    def _item(self, command: str) -> None:
        self._end_paragraph()
        label = self._stream.option()
        if command == "\\bibitem":
            label = [f"[{self._bibliographies.add_entry(self._stream.name())}]"]
        self._stream.push(["{", *(label or ()), "}", " "])

    def _new_theorem(self, _: str) -> None:
        self._stream.skip("s")
        name, _shared = self._stream.name(), self._stream.option()
        self._theorems[name] = self._stream.argument()
        self._stream.option()

    def _cross_reference(self, command: str) -> None:
        self._stream.skip("s")
        label, form = self._stream.name(), "({})" if command == "\\eqref" else "{}"
        self._write(lambda: form.format(self._numbering.labels.get(label, "")))

    def _begin(self, _: str) -> None:
        stream, name = self._stream, self._stream.name()
        if name == "document":
            self._begin_document()
            return
        kind, own = name.rstrip("*"), self._macros.meanings.get(f"\\{name}")
        if self._is_block(kind):
            self._end_paragraph()
        self._groups.append(self._state)
        self._state = self._state._replace(environment=name)
        if own or f"\\{name}" in appearance.DECLARATIONS:
            stream.push([f"\\{name}"])
        else:
            self._enter(name)

    def _enter(self, name: str) -> None:
        """One of LaTeX's own environments, or an unknown one."""
        stream, state, kind = self._stream, self._state, name.rstrip("*")
        stream.skip(vocabulary.ENVIRONMENT_ARGUMENTS.get(name) or vocabulary.ENVIRONMENT_ARGUMENTS.get(kind, ""))
        if vocabulary.FORMULAS.fullmatch(kind) or kind == "math":
            self._numbering.step("equation" if kind == name else "")
            self._state = state._replace(mode="display")
        elif kind in vocabulary.DRAWINGS:
            self._state = state._replace(mode="drawing", style=replace(state.style, background=None))
        elif kind in vocabulary.QUOTATIONS:
            self._state = state._replace(role="quote")
        elif found := re.fullmatch("(?:wrap|long|sideways)?(figure|table|algorithm|listing)", kind):
            self._state = state._replace(float_kind=found[1])
        elif kind in ("abstract", "thebibliography"):
            self._bibliographies.lists += kind != "abstract"
            self._list_heading(self._captions.abstract if kind == "abstract" else self._captions.references)
        elif kind in self._theorems:
            stream.push(["{", *self._theorems[kind], "}", f" {self._numbering.step(kind)}. "])
        else:
            if re.search("box|frame|block", kind):
                self._state = state._replace(style=replace(state.style, background=None))
            self._unknown(name)

    def _is_block(self, environment: str) -> bool:
        is_formula = vocabulary.FORMULAS.fullmatch(environment.rstrip("*")) or environment == "math"
        return self._state.mode == "text" and not is_formula and not environment.startswith(("CJK", "otherlanguage"))

    def _list_heading(self, words: str) -> None:
        """Unless the author has just written one."""
        last = next((one for one in reversed(self._paragraphs[-3:]) if plain(one.pieces).strip()), None)
        if not (last and plain(last.pieces).strip().endswith(words)):
            self._paragraph([words], "heading")

    def _begin_document(self) -> None:
        self._documents += 1
        self._in_preamble = False
        self._state = State(self._state.style)
        lines, self._front_matter = self._front_matter, []
        for tokens in lines:
            self._paragraph(tokens)

    def _end(self, _: str) -> None:
        name = self._stream.name()
        if name != "document":
            own = [f"\\end{name}"] if f"\\end{name}" in self._macros.meanings else []
            self._stream.push([*own, "\\end environment", Literal(name)])
        elif (documents := self._documents - 1) > 0 or not self._open:
            self._documents = documents
            self._end_input("")
        else:
            self._stream.stack.clear()

    def _leave(self, _: str) -> None:
        name = self._stream.name()
        self._stream.spend(len(self._groups))
        if self._state.environment == name or any(state.environment == name for state in self._groups):
            if self._is_block(name):
                self._end_paragraph()
            while self._groups and self._state.environment != name:
                self._state = self._groups.pop()
            self._state = self._groups.pop() if self._groups else self._state

    # Listings

    def _literal(self, text: Literal) -> None:
        kind, options = text.environment, _LISTING_OPTIONS.match(text)
        if not kind or not options:
            self._write(text[:])
        elif kind.startswith("filecontents"):
            self._files.setdefault(options[1] or "", text[options.end() :])
        elif not kind.startswith(("comment", "CCSXML", "luacode")):
            self._listing(text[options.end() if kind != "verbatim" and options.end() < 1000 else 0 :])

    def _listing(self, code: str, language: str = "") -> None:
        self._end_paragraph()
        if self._state.style.concealment:
            self._write(code)
        elif code.strip() and not self._in_preamble:
            self._paragraphs.append(Paragraph([(code, "")], language=language or guessed_language(code)))

    def _input_listing(self, command: str) -> None:
        self._stream.skip("s")
        options = "".join(self._stream.option() or ())
        self._stream.skip("m" if command == "\\inputminted" else "")
        if name := self._find(self._file_name(), ""):
            lines = dict(re.findall(r"(first|last)line *= *([0-9]{1,7})", options))
            self._stream.spend(len(code := self._files[name]))
            shown = code.splitlines()[max(int(lines.get("first", 1)) - 1, 0) : int(lines.get("last", len(code)))]
            self._unread.discard(name)
            self._listing("\n".join(shown), language_of_file(name))

    # Other files

    def _file_name(self) -> str:
        stream, tokens = self._stream, []
        if stream.stack and (stream.stack[-1] in ("{", " ") or isinstance(stream.stack[-1], Literal)):
            tokens = stream.argument()
        else:  # as in `\input chapter`
            while stream.stack and stream.stack[-1] not in (" ", "}") and not is_command(stream.stack[-1]):
                tokens.append(stream.stack.pop())
        literal = [one if is_command(one) or one in ("{", "}") else Literal(one) for one in tokens]
        return plain(self._set_aside(literal)).strip() if any(map(is_command, tokens)) else "".join(tokens).strip()

    def _find(self, name: str, suffix: str, *, is_needed: bool = True) -> str:
        """A preamble names files of TeX's own too, and prints nothing."""
        folders = tuple(one for path, folder in self._open[::-1] for one in (folder, posixpath.dirname(path)))
        paths = spellings(name, suffix, (*(folder for _, folder in self._open[-1:]), "", *folders))
        found = next((path for path in paths if path in self._files), "")
        if not found and is_needed and not self._in_preamble:
            self._missing[name[:100]] = None
        return found

    def _input(self, command: str) -> None:
        self._stream.skip("so")
        folder = self._open[-1][1] if self._open else ""
        name = self._file_name()
        if command[1:] in IMPORTS:
            folder = posixpath.join(folder if command.startswith("\\sub") else "", name)
            name = posixpath.join(name, self._file_name())
        if not (path := self._find(name, ".tex", is_needed=command != "\\InputIfFileExists")):
            return
        if path in self._guessed:
            return
        if any(path == one for one, _ in self._open):
            raise UnreadableError(Message("includes_itself", name=path), "damaged")
        self._unread.discard(path)
        self._open.append((path, posixpath.dirname(path) if command.startswith("\\subfile") else folder))
        gap = ["\\par"] if command != "\\input" else []
        self._stream.push([*gap, *self._tokens(self._files[path]), _END_OF_FILE, *gap])

    def _input_named(self) -> None:
        """Read the unread files that an unknown command's arguments name. Its other arguments are text."""
        stream = self._stream
        ahead = _CALL.match("".join(stream.stack[: -LOOK_AHEAD - 1 : -1]))
        if not ahead or not self._unread_among(ahead[1]):
            return
        stream.skip("so")
        texts, paths = [], []
        for _ in range(ahead[1].count("{")):
            tokens = stream.argument()
            paths += (named := self._unread_among(f"{{{''.join(tokens)}}}"))
            texts += [] if named else ["{", *tokens, "}", " "]
        self._run(texts)
        for path in dict.fromkeys(paths):
            self._guessed.add(path)
            self._unread.discard(path)
            self._open.append((path, self._open[-1][1] if self._open else ""))
            self._run(["\\par", *self._tokens(self._files[path]), _END_OF_FILE, "\\par"])

    def _unread_among(self, arguments: str) -> list[str]:
        paths = (self._find(name, ".tex", is_needed=False) for name in chapters_named(arguments))
        return [path for path in paths if path in self._unread and PurePosixPath(path).stem not in self._included]

    @cached_property
    def _included(self) -> set[str]:
        """The names of the files that known commands include. As another command's argument, one is only a word."""
        found = (one for text in (self._project.main, *self._files.values()) for one in references(live(text)))
        return {PurePosixPath(one.name).stem for one in found if one.suffix == ".tex" and not one.is_guess}

    def _end_input(self, _: str) -> None:
        stack = self._stream.stack
        while stack and stack[-1] != _END_OF_FILE:
            stack.pop()

    def _package(self, _: str) -> None:
        """The project's own packages are read for their macros."""
        self._stream.option()
        for name in self._stream.name().split(","):
            if (path := self._find(name, ".sty", is_needed=False)).endswith(".sty"):
                self._open.append((path, ""))
                self._run([*self._tokens(self._files.pop(path)), _END_OF_FILE])

    def _included_pdf(self, _: str) -> None:
        """It is checked as a file of its own, if it was handed in."""
        self._stream.option()
        self._find(self._file_name(), ".pdf")

    # Citations

    def _database(self) -> dict[str, bibtex.Fields]:
        known = self._bibliographies.database
        for name in [name for name in self._files if name.endswith((".bib", ".bbl"))] if not known else ():
            read = bibtex.entries if name.endswith(".bib") else bibtex.biblatex_entries
            self._stream.spend(len(self._files[name]) // 100)
            known |= read(self._files[name])
        known.setdefault("", {})  # so that they are read once
        return known

    def _cite(self, command: str) -> None:
        stream, lists = self._stream, self._bibliographies
        stream.skip("s")
        first, second = stream.option() or [], stream.option()
        before, after = ([], first) if second is None else (first, second)
        keys = [key.strip() for key in stream.name().split(",")]
        for key in keys:
            lists.cited.setdefault(key, len(lists.cited) + 1)
        if command == "\\nocite" or self._in_preamble:
            return
        if re.fullmatch(r"\\(?:citet|textcite|citeauthor|citealt)", command.lower()):
            self._run(self._tokens(bibtex.surname(self._database().get(keys[0], {}))))
        self._run([*before, " ", Literal("[")])
        self._write(partial(lists.numbers, keys, lists.lists))
        self._run([*([",", " ", *after] if after else ()), "]"])

    def _bibliography(self, command: str) -> None:
        """BibTeX's own output is what was printed. Without it, the cited entries are set in one plain style."""
        self._stream.skip("m" if command == "\\bibliography" else "o")
        source = self._files.pop(posixpath.splitext(self._project.name)[0] + ".bbl", "")
        if "\\bibitem" not in source:
            database, cited = self._database() | bibtex.biblatex_entries(source), self._bibliographies.cited
            self._stream.spend(len(database) + len(cited))
            keys = [key for key in dict.fromkeys([*cited, *(database if "*" in cited else ())]) if database.get(key)]
            items = "".join(f"\\bibitem{{{key}}}{{{bibtex.formatted(database[key])}}}\n\n" for key in keys)
            source = items and f"\\begin{{thebibliography}}{{}}{items}\\end{{thebibliography}}"
        self._run(self._tokens(source))
