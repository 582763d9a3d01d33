"""Programs, from their files to their shares."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import copytrail
from crawler.queries.planner import Planner
from detection.analysis.analyser import analyse
from detection.document import Document
from detection.matching.matcher import Matcher
from detection.matching.options import MatchOptions
from detection.programs.languages import language_of_file, languages_by_suffix, syntax_of
from detection.programs.tokens import tokens_of
from detection.text.spans import Program
from tests.support.checks import BEES, KEEPERS
from tests.support.programs import BODIES, FRAMES, disguised, program, unrelated

every_language = pytest.mark.parametrize("suffix", FRAMES)


@pytest.fixture
def compare(tmp_path):
    def run(ours, theirs, suffix, their_suffix=None, **options):
        (work := tmp_path / f"work.{suffix}").write_bytes(ours.encode())
        (source := tmp_path / f"source.{their_suffix or suffix}").write_bytes(theirs.encode())
        return copytrail.compare(work, source, **options)

    return run


def left_out(report, reason):
    return " ".join(report.document.text[start:end] for start, end, its in report.exclusions if its == reason)


@every_language
def test_a_copy_is_all_borrowed_however_it_is_disguised(compare, suffix):
    same, copy = (compare(code, program(suffix), suffix) for code in (program(suffix), disguised(suffix)))
    assert (same.status, same.shares.borrowed, same.flags) == ("complete", 1, ())
    assert [section.kind for section in same.sections] == ["code"]
    assert {one.match.kind for one in same.passages} == {"verbatim"}
    assert (copy.status, copy.shares.borrowed) == ("complete", 1)
    assert {one.match.kind for one in copy.passages} == {"reworded"}
    assert "my own work" in left_out(copy, "comment")


@every_language
def test_another_program_with_the_same_frame_and_loops_is_original(compare, suffix):
    report = compare(unrelated(suffix), program(suffix), suffix)
    assert (report.shares.original, report.sources) == (1, ())


@every_language
@pytest.mark.parametrize("numbered", [False, True])
def test_a_listing_matches_a_file_and_the_main_text_stays_apart(compare, suffix, numbered):
    lines = [line.strip() for line in program(suffix).splitlines() if line.strip()]
    listing = "\n\n".join(f"{at}  {line}" if numbered else line for at, line in enumerate(lines, 1))
    report = compare(f"{KEEPERS}\n\n{listing}\n\n{BEES}", disguised(suffix), "txt", suffix)
    assert report.sections[-1].kind == "code"
    assert report.sections[-1].shares.borrowed > 0.95
    assert report.main_text.borrowed == 0
    assert compare(disguised(suffix), report.document.text, suffix, "txt").shares.borrowed > 0.9


def test_a_passage_has_its_line_on_both_sides(compare):
    ours, theirs = "\r\n" * 4 + BODIES["py"][1].replace("\n", "\r\n"), program("py")
    (passage,) = compare(ours, theirs, "py").to_dict()["passages"]
    line = next(at for at, one in enumerate(theirs.splitlines(), 1) if "def water_held" in one)
    assert (passage["code"], passage["line"]["number"], passage["source_line"]["number"]) == (True, 6, line)


def test_starter_code_does_not_count_even_when_renamed(compare, tmp_path):
    (starter := tmp_path / "starter.py").write_text(BODIES["py"][0])
    report = compare(disguised("py"), program("py"), "py", template=[starter])
    assert "def f1" in left_out(report, "template")
    assert "def rain" not in left_out(report, "template")
    assert report.shares.borrowed == 1


WINDOW = """#include <windows.h>
LRESULT CALLBACK WndProc(HWND, UINT, WPARAM, LPARAM);
int WINAPI WinMain(HINSTANCE hInstance, HINSTANCE hPrevInstance,
                   LPSTR line, int show) {
    WNDCLASSEX wc = {0};
    wc.cbSize = sizeof(WNDCLASSEX);
    wc.lpfnWndProc = WndProc;
    wc.hCursor = LoadCursor(NULL, IDC_ARROW);
    wc.lpszClassName = L"Lab";
    RegisterClassEx(&wc);
    HWND hwnd = CreateWindow(L"Lab", L"Lab", WS_OVERLAPPEDWINDOW, CW_USEDEFAULT, 0, 640, 480, 0, 0, hInstance, 0);
    ShowWindow(hwnd, show);
    MSG msg;
    while (GetMessage(&msg, NULL, 0, 0)) { TranslateMessage(&msg); DispatchMessage(&msg); }
}
"""


def test_a_windows_frame_is_listed_and_does_not_count(compare):
    report = compare(WINDOW + unrelated("cpp"), WINDOW + program("cpp"), "cpp")
    assert report.shares.borrowed == 0
    assert "DispatchMessage" in left_out(report, "boilerplate")


def test_a_whole_program_on_the_line_of_an_import_is_no_boilerplate(compare):
    one_line = " ".join(program("java").replace("// how many we have seen", "").split())
    assert compare(one_line, program("java"), "java").shares.borrowed == 1


def test_unused_functions_do_not_water_a_copy_down_but_a_library_has_none(compare):
    main = "int main() { int land[] = {3, 1, 4}; return water_held(land, 3); }\n"
    padded = compare(program("c") + main + unrelated("c"), program("c") + main, "c")
    assert (padded.shares.borrowed, "tally" in left_out(padded, "unused")) == (1, True)
    assert compare(program("c") + unrelated("c"), program("c"), "c").shares.borrowed < 0.8


def test_saying_that_a_copy_is_generated_does_not_excuse_it(compare):
    report = compare("// <auto-generated>\n" + program("cs"), program("cs"), "cs")
    assert (report.status, report.shares.borrowed) == ("complete", 1)


def test_files_that_both_say_they_are_generated_are_left_out_and_never_read_as_original(compare):
    report = compare(*["// <auto-generated>\n" + program("cs")] * 2, "cs")
    assert report.status == "incomplete"
    assert {(one.status, one.reason) for one in report.passages} == {("excluded", "generated")}


def menu(words):
    shown = "".join(f'printf("{at}. {word}\\n");\n' for at, word in enumerate(words))
    cases = "".join(f"case {at}:\n{word}();\nbreak;\n" for at, word in enumerate(words))
    return f'int main() {{ int c;\ndo {{\n{shown}scanf("%d", &c);\nswitch (c) {{\n{cases}}} }} while (c != 0); }}'


def branches(words):
    return "".join(f'if key == {at}:\n    print("{word}")\n    {word}()\n' for at, word in enumerate(words))


def table(words):
    return "const table = {\n" + "".join(f'"{word}": "{word[::-1]}",\n' for word in words) + "};\n"


def accessors(words):
    member = "private int {0};\nint get{1}() {{ return {0}; }}\nvoid set{1}(int {0}) {{ this.{0} = {0}; }}\n"
    return "class Item {\n" + "".join(member.format(word, word.title()) for word in words) + "}\n"


def schema(words):
    columns = "CREATE TABLE {0} ({0}_id INT PRIMARY KEY, {0}_name VARCHAR(50) NOT NULL, {0}_day DATE);\n"
    return "".join(map(columns.format, words))


def header(words):
    members = "".join(f"{word.upper()},\n" for word in words)
    flags = "".join(f"#define HAS_{word.upper()} (1 << {at})\n" for at, word in enumerate(words))
    calls = "".join(f"extern int {word}(const char *{word}_in, size_t {word}_size);\n" for word in words)
    return f"#ifndef {words[0]}_H\n#define {words[0]}_H\nenum {{\n{members}}};\n{flags}{calls}#endif\n"


TREES = "oak ash elm fir yew birch beech alder larch maple rowan hazel aspen cedar willow poplar".split()  # noqa: SIM905
FISH = "cod eel ray gar dab perch trout bream tench roach pike carp sole hake salmon turbot".split()  # noqa: SIM905
every_pattern = pytest.mark.parametrize(
    ("pattern", "suffix"),
    [(menu, "c"), (branches, "py"), (table, "js"), (accessors, "java"), (schema, "sql"), (header, "h")],
)


@every_pattern
def test_a_repetitive_shape_is_no_evidence_without_its_names_and_strings(compare, pattern, suffix):
    assert compare(pattern(TREES), pattern(FISH), suffix).sources == ()
    assert compare(pattern(TREES), pattern(TREES), suffix).shares.borrowed == 1
    assert compare(pattern([*TREES[:7], "teak", *TREES[7:]]), pattern(TREES), suffix).shares.borrowed > 0.85


def test_a_copied_function_does_not_bear_out_the_unrelated_table_after_it(compare):
    report = compare(*(program("js") + table(words) for words in (TREES, FISH)), "js")
    assert report.shares.borrowed > 0.5
    assert "willow" not in "".join(report.document.text[one.match.start : one.match.end] for one in report.passages)


def test_an_include_guard_is_boilerplate(compare):
    assert left_out(compare(*[header(TREES)] * 2, "h"), "boilerplate").startswith("#ifndef oak_H\n#define oak_H")


def test_a_line_is_too_little_even_in_a_tiny_program(compare):
    tiny = "def area(side, n):\n    for k in range(1, n - 1):\n        print(side)\n"
    assert compare(tiny, tiny.replace("print(side)", "yield k") + program("py"), "py").sources == ()


@pytest.mark.parametrize(
    ("suffix", "wrap"),
    [
        ("py", 'exec(r"""{}""")'.format),
        ("py", '"""{}"""\nexec(__doc__)'.format),
        ("py", lambda code: f"exec({code!r})"),
        ("js", "eval(`{}`)".format),
        ("c", "/* {} */".format),
        ("java", lambda code: "// " + code.replace("\n", "\\u000a // \\u000a")),
    ],
)
def test_a_copy_wrapped_in_a_string_or_a_comment_is_found(compare, suffix, wrap):
    assert compare(wrap(program(suffix)), program(suffix), suffix).shares.borrowed > 0.95


def test_code_in_a_comment_that_matches_nothing_does_not_water_a_copy_down(compare):
    assert compare(f"{program('c')}/* {unrelated('c')} */", program("c"), "c").shares.borrowed == 1


def test_shared_oddities_bear_out_a_stretch_that_is_too_short_alone(compare):
    piece = "def go(a, b):\n    {0} = a[b] * 3 + 1\n    {1} = {0} % 17 - b\n    return f({1}, {0}) + a[0]\n"
    rest = program("py"), unrelated("py") * 4

    def found(*names):
        return bool(compare(*(own + piece.format(*names) for own in rest), "py").sources)

    assert (found("x", "y"), found("wobbliness", "zanyFactor")) == (False, True)


def test_an_essay_in_a_comment_is_found_and_two_different_ones_are_no_renaming(compare):
    assert "sealed" not in left_out(compare(f"/* {KEEPERS} */" + unrelated("c"), KEEPERS, "c", "txt"), "comment")
    ours, theirs = (" ".join(filter(str.isalpha, one.lower().split())) for one in (KEEPERS, BEES))
    assert compare(ours, theirs, "py").sources == ()


def test_no_fragment_of_a_program_is_searched_for(tmp_path):
    (work := tmp_path / "report.txt").write_text(f"{KEEPERS}\n\n{program('py')}")
    planner, end = Planner(Document.read(work), 38), len(KEEPERS)
    assert planner.chunks
    assert all(one.start < end for one in (*planner.chunks, *planner.words))


def test_every_language_that_pygments_knows_has_a_syntax_and_data_has_none():
    assert sum(any(syntax_of(language)[:2]) for language in set(languages_by_suffix().values())) > 300
    assert [syntax_of(language_of_file(name)).line_comments for name in ("A.HS", "b.m", "c.f90")] == [
        ("--",),
        ("%",),
        ("!",),
    ]
    assert not any(map(language_of_file, ("a.txt", "a.md", "a.json", "a.html", "a.tex", "a.csv", "a.xml", "a.eps")))


PIECES = [
    "x",
    "y",
    " ",
    "\n",
    "=",
    "(",
    ")",
    "{",
    "}",
    ";",
    "/*",
    "*/",
    '"',
    "'",
    '"""',
    "#",
    "1",
    "main",
    "class",
    ":",
    "this",
    ".",
]


@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=150),
    st.sampled_from(["python", "java", "sql"]),
    st.booleans(),
)
def test_any_text_gives_tokens_and_matches_that_are_in_order(pieces, language, is_whole):
    text = "".join(pieces) * 3
    analysed = analyse(text, programs=[Program(0, len(text), language, is_whole)])
    tokens = tokens_of(analysed)
    assert all(tokens.ends[:-1] <= tokens.starts[1:])
    lines = [one for passage in Matcher(analysed, MatchOptions()).passages(analysed) for one in passage.sentences]
    assert all(one.end <= following.start for one, following in pairwise(lines))
