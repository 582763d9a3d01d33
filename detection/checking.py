"""From files to a report: read, analyse, match, judge. `check` and `compare` both come through here."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from detection.matching.options import MatchOptions
from detection.readers import read_file
from detection.reading import Reading
from detection.report.assembly import assemble
from detection.report.document import Document
from detection.report.findings import Finding
from detection.report.folding import similar_labels, without_mirrors
from detection.report.model import Coverage, Report
from detection.report.rules import Rules
from detection.source import Source
from detection.text.analysis import analyse
from detection.text.spans import Span
from index.errors import CopytrailError

__all__ = ["Document", "NothingToCheckError", "Rules", "build_report", "load_document", "load_source", "make_document"]


class NothingToCheckError(CopytrailError):
    """The file holds no words, so any share of it would mislead."""


def load_document(path: Path | str) -> Document:
    path = Path(path)
    return make_document(read_file(path), path.name, str(path.resolve()))


def make_document(reading: Reading, name: str, url: str) -> Document:
    analysed = analyse(reading.text, [Span(flag.start, flag.end) for flag in reading.flags])
    if not analysed.language:
        raise NothingToCheckError(f"{url}: No text to check: the file holds no visible words. Is it the right file?")
    return Document(name, url, reading, analysed)


def load_source(path: Path | str) -> Source:
    return load_document(path).as_source()


def build_report(
    document: Document,
    sources: Iterable[Source],
    *,
    options: MatchOptions = MatchOptions(),  # noqa: B008 (frozen)
    rules: Rules = Rules(),  # noqa: B008 (frozen)
    problems: Iterable[str] = (),
    coverage: Coverage | None = None,
) -> Report:
    """Match the document against the sources and the rules' own files, and judge what is found.

    `sources` is read once, and only those that match are kept in memory. `problems` is read after it, so
    a generator of sources may still add to that list. The document's and the matcher's problems are added here.
    """
    matcher = document.matcher(options)
    matching_problems = list(matcher.problems())
    findings = []
    for source in _distinct(chain(rules.templates, rules.own, sources)):
        if passages := matcher.passages(source.analysed):
            findings.append(Finding(source, rules.standing(source.url, document.url), passages))
        matching_problems += matcher.problems(source.analysed)
    findings = without_mirrors(findings)
    return assemble(
        document,
        findings,
        method=options.method,
        semantic_model=options.semantic_model,
        problems=[*problems, *document.reading.problems, *matching_problems],
        coverage=coverage,
        similar=similar_labels(findings),
    )


def _distinct(sources: Iterable[Source]) -> Iterator[Source]:
    """One source for each address: the first, except that a snippet gives way to the whole page."""
    seen: set[str] = set()
    snippets: dict[str, Source] = {}
    for source in sources:
        if source.snippet_only:
            snippets.setdefault(source.url, source)
        elif source.url not in seen:
            seen.add(source.url)
            yield source
    yield from (snippet for url, snippet in snippets.items() if url not in seen)
