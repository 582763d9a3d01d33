"""The main commands, run as a new user would run them, for tests that vary what they run on."""

import re

from examples.demo import COPYTRAIL, sample_web
from examples.search_server import SearchServer
from tests.support.checks import ROOT, environment, finish, report_in, start, urls_of
from tests.support.documents import docx, lines, paragraph, pdf, run
from tests.support.matching import BORROWED
from tests.support.service import Service, borrowed, moodle_archive, parts

TEXTS = [BORROWED[language] for language in ("en", "ru", "zh")]


def succeeds(*words, env, cwd):
    ended = finish(start([*COPYTRAIL, *words], env, cwd))
    assert (ended.code, re.findall(r"\w+Warning", ended.err)) == (0, []), ended
    return ended.out


def add_compare_and_check(folder, variables):
    (folder / "sources").mkdir()
    (folder / "sources" / "источник.txt").write_text("\n\n".join(TEXTS), encoding="utf-8")
    (folder / "sources" / "other.pdf").write_bytes(pdf(lines(parts(1).split(". "))))
    (folder / "essay.docx").write_bytes(docx("".join(paragraph(run(text)) for text in TEXTS)))
    offline = {"env": environment(folder / "home") | variables, "cwd": folder}
    succeeds("add", "sources", **offline)
    for command in (["compare", "essay.docx", "sources"], ["check", "essay.docx"]):  # the second replaces the report
        succeeds(*command, "--out", "out", **offline)
        assert report_in(folder / "out")["shares"]["borrowed"] == 1
    with sample_web() as texts, SearchServer(texts) as web:
        online = environment(folder / "home", web.url) | variables
        succeeds("check", ROOT / "examples" / "essay.txt", "--out", "web", env=online, cwd=folder)
    assert any(url.endswith("fresnel-lens.html") for url in urls_of(report_in(folder / "web")))


def serve_a_class(folder, variables):
    with Service(folder / "home") as service:
        service.env |= variables
        examiner = service.serve().administrator()
        copied = docx(paragraph(run(parts(1))))
        works = {"Ann Lee": ("essay.txt", parts(1, 2)), "Bo Park": ("essay.txt", parts(3))}
        examiner.post("/admin/library", {"source.docx": copied}).raise_for_status()
        examiner.settled("/admin/library")
        rows = examiner.upload(examiner.assignment("Essays"), {"class.zip": moodle_archive(works)})
        assert borrowed(rows) == {"Ann Lee": 50, "Bo Park": 0}
        service.log.seek(0)
        assert service.log.read() == ""
