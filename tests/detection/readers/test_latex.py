"""LaTeX: what is printed is read, and nothing else."""

import random

import pytest

from detection.document import Document
from detection.library.works import read_work
from detection.readers import read_bytes
from detection.readers.errors import UnreadableError
from detection.readers.latex.bundle import Project, packed
from detection.structure.links import find_links
from detection.text.spans import Span
from tests.support.checks import write
from tests.support.coursework import archive

BIB = """@string{jo = "Journal of Optics"}
@article{marsh, author = {Marsh, Ann and Bo Li}, title = {Lamps at 50% of {S}ea}, journal = jo,
  year = 2015, pages = "1--9", doi = {10.1234/lamp_7}}
@book{unused, title = {Never cited}}"""


def source(body, preamble=""):
    return f"\\documentclass[12pt]{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\nAfterwards"


def read(body, preamble="", files=None):
    return read_bytes(packed(Project(source(body, preamble), files or {}, "main.tex")).encode(), name="main.tex")


@pytest.mark.parametrize(
    ("preamble", "body", "printed"),
    [
        ("", "One % no\n  two\\% 5\\&6~x---y ``q''", "One two% 5&6 x—y “q”"),
        ("", "a \\iffalse no \\ifx\\a\\b no\\fi \\else b \\fi c\\begin{comment}\nno\n\\end{comment}", "a b c"),
        ("\\newif\\ifdraft\\drafttrue", "\\ifdraft yes\\else no\\fi", "yes"),
        ("", "caf\\'e na\\\"{\\i}ve \\c{c}a {\\ss} \\cyrd\\cyra", "café naïve ça ß да"),
        ("", "灯塔的\n看守人 <<маяк>>", "灯塔的看守人 «маяк»"),
        (
            "\\newcommand{\\hi}[2][Dear]{#1 #2}\\def\\pair#1,#2.{#2 #1}",
            "\\hi{Li} \\hi[Hi]{Bo} \\pair a,b.",
            "Dear Li Hi Bo b a",
        ),
        ("\\newenvironment{aside}[1]{#1: }{ End}", "\\begin{aside}{Note}text\\end{aside}", "Note: text End"),
        ("\\renewcommand{\\label}[1]{#1}", "\\label{shown after all}", "shown after all"),
        ("\\let\\old\\emph\\renewcommand\\emph[1]{\\old{#1}!}", "\\emph{so}", "so!"),
        ("", "\\unknown[width=2]{kept}\\vspace*{2cm}\\includegraphics[scale=2]{a.png}\\vskip 2cm too", "kept too"),
        ("", "Let $x$ be \\[ \\sum_i \\alpha_i y^2 \\text{if odd} \\] so", "Let x be if odd so"),
        ("", "So $\\alpha + \\beta \\sin x = y$ holds", "So holds"),
        ("", "\\[ copied\\ words\\ hidden\\ here \\]", "copied words hidden here"),
        ("", "See \\ref{b}.\\section{A}\\subsection{B}\\label{b}", "See 1.1.\n\n1 A\n\n1.1 B"),
        ("\\title{Lamps}\\author{Li}", "\\maketitle Text \\url{a_b%20c}", "Lamps\n\nLi\n\nText a_b%20c"),
        ("", "An \\textbf{open brace and \\label{more text", "An open brace and more text"),
    ],
)
def test_what_is_printed_is_the_text(preamble, body, printed):
    assert read(body, preamble).text == printed


@pytest.mark.parametrize(
    ("markup", "kind"),
    [
        ("\\textcolor{white}{unseen}", "white_text"),
        ("{\\color[rgb]{1,1,.99}unseen}", "white_text"),
        ("\\definecolor{x}{HTML}{FFFFFF}\\textcolor{x}{unseen}", "white_text"),
        ("\\textcolor{black!3}{unseen}", "white_text"),
        ("{\\fontsize{1pt}{1pt}\\selectfont unseen}", "tiny_text"),
        ("\\scalebox{0.01}{unseen}", "tiny_text"),
        ("\\phantom{unseen}", "hidden_text"),
        ("\\colorbox{black}{\\textcolor{white}{seen}} {\\tiny seen}", None),
    ],
)
def test_unseen_text_is_flagged(markup, kind):
    found = read(f"Before {markup} after")
    assert [(flag.kind, found.text[flag.start : flag.end]) for flag in found.flags] == [(kind, "unseen")] * bool(kind)


def test_notes_quotations_and_listings_are_marked():
    found = read(
        "\\section*{Head}Said\\footnote{A note.} so.\\begin{quote}Quoted.\\end{quote}"
        "\\begin{lstlisting}[language=C]\nint a = 5 % 2;\n\\end{lstlisting}\\lstinputlisting[firstline=2]{a.py}",
        files={"a.py": "no\nprint(1)\n"},
    )
    spans = (*found.headings, found.notes[0][1:], *found.block_quotes, *(one[:2] for one in found.programs))
    assert [found.text[start:end] for start, end in spans] == [
        "Head",
        "A note.",
        "Quoted.",
        "int a = 5 % 2;",
        "print(1)",
    ]
    assert found.text[: found.notes[0].anchor].endswith("Said")


ITEMS = """\\begin{thebibliography}{9}\\bibitem[M]{marsh} Marsh A. Lamps. Optics, 2015, pp. 1--9.
doi:10.1234/lamp\\_7
\\end{thebibliography}"""
BIBLATEX = """\\entry{marsh}{article}{}\n family={Marsh},\n \\field{title}{Lamps}\n \\field{year}{2015}
\\field{pages}{1--9}\n \\verb{doi}\n \\verb 10.1234/lamp_7\n \\endverb\n\\endentry"""


@pytest.mark.parametrize(
    ("ending", "files"),
    [
        ("\\bibliography{refs}", {"refs.bib": BIB}),
        ("\\bibliography{refs}", {"main.bbl": ITEMS}),
        ("\\printbibliography", {"main.bbl": BIBLATEX}),
        (ITEMS, {}),
    ],
)
def test_a_citation_is_tied_to_its_entry_and_its_doi(ending, files):
    found = read(f"The keeper lit the lamp at dusk~\\cite[p.~5]{{marsh}}.\n\n{ending}", files=files)
    ((*_, (entry,)),) = Document.of(found, "a", "a").outline.citations
    assert [link.spellings[0] for link in find_links(found.text, Span(*entry))] == ["10.1234/lamp_7"]
    assert "Never" not in found.text


def test_a_file_a_folder_and_an_archive_are_read_alike_in_reading_order(tmp_path):
    files = {
        "main.tex": source(
            "\\include{z}\n\\import{part/}{b}\n\\subfile{sub}\n\\chap{last}", "\\def\\chap#1{\\input{ch/#1}}"
        ),
        "z.tex": "First \\input y ",
        "y.tex": "second",
        "part/b.tex": "third \\input{c}",
        "part/c.tex": "fourth",
        "sub.tex": "\\documentclass[main]{subfiles}\\begin{document}fifth\\end{document}",
        "ch/last.tex": "sixth",
    }
    for name, text in files.items():
        write(tmp_path / "p" / name, text)
    for path in (tmp_path / "p" / "main.tex", tmp_path / "p", archive(tmp_path / "p.zip", files)):
        work = read_work(path).extracted
        assert (work.text.split(), work.problems) == (["First", "second", "third", "fourth", "fifth", "sixth"], ())


@pytest.mark.parametrize("name", ["gone", "../secret", "{folder}/secret", "link"])
def test_a_chapter_that_is_missing_or_outside_is_a_problem(tmp_path, name):
    write(tmp_path / "secret.tex", "Private words")
    write(tmp_path / "p" / "main.tex", source(f"Own words \\input{{{name.format(folder=tmp_path)}}}"))
    if name == "link":
        (tmp_path / "p" / "link.tex").symlink_to(tmp_path / "secret.tex")
    for path in (tmp_path / "p", tmp_path / "p" / "main.tex"):
        work = read_work(path).extracted
        assert (work.text, [problem.code for problem in work.problems]) == ("Own words", ["missing_parts"])


@pytest.mark.parametrize(
    "body",
    [
        "\\def\\a{\\a}\\a",
        "\\def\\a#1{\\a{#1#1}}\\a x",
        "\\def\\a{\\b x}\\def\\b{\\a\\a}\\a",
        "\\input{a}",
        "\\phantom{" * 900 + "}" * 900,
    ],
    ids=range(5),
)
def test_what_never_ends_is_refused(body):
    with pytest.raises(UnreadableError):
        read(body, files={"a.tex": "\\input{b}", "b.tex": "\\input{a}"} if "input" in body else {})


def test_a_damaged_project_gives_a_text_or_a_clear_error():
    body = (
        "\\section[s]{A}\\label{a}\\ref{a} \\hi[x]{y} $a^2$ \\[b\\] \\citet[see][p. 2]{marsh}\\footnote{n \\'e}"
        "\\begin{tabular}{ll}a&b\\\\[2pt]\\end{tabular}\\textcolor[rgb]{1,1,1}{w}\\iffalse a\\else b\\fi\\verb|x|"
        "\\begin{minted}{c}\nint a;\n\\end{minted}\\input{a}\\char65\\begin{tikzpicture}\\node at (1,2) {n};"
        "\\end{tikzpicture}\\fontsize{2}{2}\\item[a]\\caption{c}\\appendix\\section{B}\\bibliography{r}"
    )
    main = source(body, "\\newcommand\\hi[2][a]{#1#2}\\def\\p#1.{#1}\\let\\a=\\b\\newif\\ifa\\title{T}")
    chance, texts = random.Random(24), 0
    for _ in range(300):
        parts = [main, "Words \\hi{z}\\endinput", BIB]
        for _ in range(chance.randint(1, 8)):
            text = parts[which := chance.choice((0, 0, 0, 1, 2))]
            at, other = chance.randrange(len(text) + 1), chance.randrange(len(main))
            piece = chance.choice([*"{}[]\\$%#\n", "", main[other : other + 25]])
            parts[which] = text[:at] + piece + text[at + chance.choice((0, 1, 12)) :]
        project = Project(parts[0], {"a.tex": parts[1], "r.bib": parts[2]})
        try:
            found = read_bytes(packed(project).encode(), name="a.tex")
        except UnreadableError:
            continue
        texts += 1
        assert all(
            0 <= one[0] <= one[1] <= len(found.text) for one in (*found.headings, *found.programs, *found.hidden)
        )
    assert texts > 250
