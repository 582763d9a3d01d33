"""Citations, and the bibliographies that they point to."""

import posixpath
import re
from functools import partial

from detection.readers.latex import bibtex
from detection.readers.latex.engine import Engine
from detection.readers.latex.inclusions import Inclusions
from detection.readers.latex.numbering import Bibliographies
from detection.readers.latex.tokens import Literal


class Citations:
    def __init__(self, tex: Engine, inclusions: Inclusions) -> None:
        self._tex, self._inclusions = tex, inclusions
        self.bibliographies = Bibliographies()

    def _database(self) -> dict[str, bibtex.Fields]:
        known = self.bibliographies.database
        for name in [name for name in self._inclusions.files if name.endswith((".bib", ".bbl"))] if not known else ():
            read = bibtex.entries if name.endswith(".bib") else bibtex.biblatex_entries
            self._tex.stream.spend(len(self._inclusions.files[name]) // 100)
            known |= read(self._inclusions.files[name])
        known.setdefault("", {})  # so that they are read once
        return known

    def cite(self, command: str) -> None:
        stream, lists = self._tex.stream, self.bibliographies
        stream.skip("s")
        first, second = stream.option() or [], stream.option()
        before, after = ([], first) if second is None else (first, second)
        keys = [key.strip() for key in stream.name().split(",")]
        for key in keys:
            lists.cited.setdefault(key, len(lists.cited) + 1)
        if command == "\\nocite" or self._tex.in_preamble:
            return
        if re.fullmatch(r"\\(?:citet|textcite|citeauthor|citealt)", command.lower()):
            self._tex.run(self._tex.tokens(bibtex.surname(self._database().get(keys[0], {}))))
        self._tex.run([*before, " ", Literal("[")])
        self._tex.write(partial(lists.numbers, keys, lists.lists))
        self._tex.run([*([",", " ", *after] if after else ()), "]"])

    def bibliography(self, command: str) -> None:
        """BibTeX's own output is what was printed. Without it, the cited entries are set in one plain style."""
        self._tex.stream.skip("m" if command == "\\bibliography" else "o")
        source = self._inclusions.files.pop(posixpath.splitext(self._inclusions.project.name)[0] + ".bbl", "")
        if "\\bibitem" not in source:
            database, cited = self._database() | bibtex.biblatex_entries(source), self.bibliographies.cited
            self._tex.stream.spend(len(database) + len(cited))
            keys = [key for key in dict.fromkeys([*cited, *(database if "*" in cited else ())]) if database.get(key)]
            items = "".join(f"\\bibitem{{{key}}}{{{bibtex.formatted(database[key])}}}\n\n" for key in keys)
            source = items and f"\\begin{{thebibliography}}{{}}{items}\\end{{thebibliography}}"
        self._tex.run(self._tex.tokens(source))
