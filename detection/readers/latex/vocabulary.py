"""What LaTeX's own commands print. Any other command prints nothing, and its arguments are read as text."""

import re
from typing import NamedTuple

from pylatexenc.latex2text import get_default_latex_context_db


def _commands(names: str) -> list[str]:
    return [f"\\{name}" for name in names.split()]


_UNPRINTED = {
    "": "relax protect noindent centering selectfont",
    "o": "printindex linebreak nolinebreak pagebreak nopagebreak footnotemark toprule midrule bottomrule"
    " addlinespace twocolumn makeindex",
    "som": "label index vspace includegraphics includesvg documentclass documentstyle bibliographystyle pagestyle"
    " thispagestyle pagenumbering selectlanguage foreignlanguage graphicspath hypersetup lstset tikzset pgfplotsset"
    " usetikzlibrary captionsetup geometry newgeometry setlist setminted CJKfamily fontfamily fontseries fontshape"
    " fontencoding usetheme usecolortheme linespread setstretch cline hhline stepcounter refstepcounter newlength"
    " includeonly hyphenation theoremstyle markright titlerunning authorrunning tocauthor fancyhead fancyfoot fancyhf"
    " lhead chead rhead lfoot cfoot rfoot rotatebox setmainfont setsansfont setmonofont setCJKmainfont ctexset zihao"
    " tag bibinfo bibfield enlargethispage special arabic roman Roman alph Alph value algtext sisetup urlstyle"
    " SetKwInput hyperlink hypertarget epsfig typeout message urlprefix natexlab BibitemShut noalign",
    "omm": "setlength addtolength setcounter addtocounter numberwithin markboth addtocontents rule settowidth"
    " pdfbookmark SetKwInOut SetKw SetKwFunction SetKwData DeclareSIUnit setbeamercolor setbeamerfont",
    "smm": "resizebox counterwithin counterwithout",
    "mmm": "addcontentsline",
    "mo": "newcounter",
    "moo": "raisebox",
    "ooom": "parbox",
    "poo": "makebox framebox",
    "p": "put",
    "pm": "line cmidrule",
    "mm": "multicolumn",
    "omom": "multirow lstdefinelanguage newcolumntype",
    "smommmmo": "titleformat",
    "smmmmo": "titlespacing",
    "m": "href ifthenelse adjustbox",
}
UNPRINTED = {name: signature for signature, names in _UNPRINTED.items() for name in _commands(names)}
"""The arguments to drop, as `Stream.skip` takes them."""
UNPRINTED |= {"\\cmidrule": "opm", "\\hyperref": "o", "\\lstdefinestyle": "mm", "\\urlprefix": ""}
LENGTHS = frozenset(
    _commands(
        "vskip hskip kern mkern parindent parskip baselineskip textwidth textheight tabcolsep itemsep topsep leftskip"
        " rightskip hangindent hangafter looseness penalty tolerance emergencystretch arraycolsep hoffset voffset"
    )
)
"""These are followed by a length without braces."""
LENGTH_PART = re.compile(r"[ =+.,-]|\d*(?:pt|cm|mm|em|ex|in|bp|mu|sp|fill?)?|(?:plus|minus)\d*(?:pt|em|ex)?")
BREAKS = frozenset(_commands("par newpage clearpage cleardoublepage bigskip medskip smallskip vfill"))
LINES = frozenset(_commands("\\ newline tabularnewline cr State Statex STATE"))
HEADINGS = _commands("part chapter section subsection subsubsection paragraph subparagraph frametitle addchap addsec")
FRONT_MATTER = frozenset(_commands("title subtitle author date institute affil affiliation address"))
TEXT_IN_FORMULAS = frozenset(_commands("text mbox hbox textrm textit textbf textnormal intertext shortintertext"))
CITATION = re.compile(
    r"\\(?:[cC]ite(?!style|color)[a-zA-Z]*|(?:no|[pP]aren|[tT]ext|[aA]uto|foot|super|online|up)cites?)"
)
CROSS_REFERENCES = frozenset(_commands("ref eqref autoref cref Cref vref pageref nameref subref"))
KEPT_MEANINGS = frozenset(
    [*HEADINGS, *_commands("begin end cite footnote item bibitem caption maketitle input include par \\ url")]
    + [f"\\{end}{name}" for end in ("", "end") for name in ("document", "thebibliography", "abstract")]
)
"""Authors redefine these to change their look, and they print the same text."""

FORMULAS = re.compile(r"(?:equation|align|alignat|flalign|gather|multline|(?:sub|IEEE)?eqnarray|displaymath|numcases)")
QUOTATIONS = frozenset({"quote", "quotation", "verse", "displayquote", "displaycquote"})
DRAWINGS = frozenset({"tikzpicture", "picture", "pspicture", "pgfpicture", "circuitikz", "tikzcd", "forest"})
ENVIRONMENT_ARGUMENTS = {
    **dict.fromkeys(("tabular", "array", "longtable", "subfigure", "subtable", "multicols", "spacing"), "om"),
    **dict.fromkeys(("thebibliography", "otherlanguage", "alignat", "adjustbox", "column", "tblr", "tabu"), "om"),
    **dict.fromkeys(("tabularx", "tabulary", "CJK", "list", "adjustwidth"), "omm"),
    **dict.fromkeys(("figure", "table", "algorithm", "algorithmic", "itemize", "enumerate", "listing", "frame"), "o"),
    "minipage": "ooom",
    "wrapfigure": "omom",
    "wraptable": "omom",
    "tabular*": "mom",
}

ACCENTS = dict(
    zip(
        _commands("` ' ^ ~ = u . \" r H v d c k b"),
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
SYMBOLS = {
    f"\\{spec.macroname}": spec.simplify_repl
    for spec in get_default_latex_context_db().iter_macro_specs()
    # Longer replacements are placeholders, such as "<cit.>", and empty ones are for commands with arguments.
    if isinstance(spec.simplify_repl, str) and re.fullmatch(r"[^%]{1,2}|[a-z ]{3,7}", spec.simplify_repl)
}
SYMBOLS |= {f"\\{name}": name for name in ("LaTeX", "TeX", "BibTeX", "%", "_", "$")}
SYMBOLS |= dict.fromkeys([*_commands("and newblock hfill enspace quad qquad space"), "\\ ", "\\\n", "\\\t"], " ")
SYMBOLS |= {"\\No": "№", "\\flqq": "«", "\\frqq": "»", "\\glqq": "„", "\\grqq": "“", "\\-": "", "\\slash": "/"}
LIGATURES = {
    "---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "<<": "«", ">>": "»", ",,": "„", "~": " ", "&": "\t",
    '"---': "—", '"--~': "—", '"--*': "—", '"=': "-", '"~': "-", '"<': "«", '">': "»", '"`': "„", "\"'": "“",
    "^": "", "_": "",
}  # fmt: skip


class Captions(NamedTuple):
    """The words that LaTeX itself prints."""

    abstract: str
    references: str
    appendix: str
    figure: str
    table: str


def captions_for(text: str) -> Captions:
    """In the language whose script the text has much of."""
    if len(re.findall("[а-я]", text)) > len(text) / 10:
        return Captions("Аннотация", "Список литературы", "Приложение", "Рис.", "Таблица")
    if len(re.findall("[\u4e00-\u9fff]", text)) > len(text) / 20:
        return Captions("摘要", "参考文献", "附录", "图", "表")
    return Captions("Abstract", "References", "Appendix", "Figure", "Table")
