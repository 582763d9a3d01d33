"""The one way from two analysed texts to their passages, for `check` and `compare` alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol

from detection.languages import apertium, language_of
from detection.matching.blocks import BlockFinder, MinimumBlock
from detection.matching.blocks_method import BlocksMethod
from detection.matching.confidence import COUNTED, SHOWN
from detection.matching.exact_only import ExactOnly
from detection.matching.options import MatchOptions
from detection.matching.passages import Match, build_passages
from detection.matching.plain_rule_method import PlainRuleMethod
from detection.matching.programs import ProgramMatcher
from detection.matching.results import Passage
from detection.matching.sentences_method import SentencesMethod
from detection.matching.thesaurus import Thesaurus, read_thesaurus, shipped_thesaurus
from detection.meaning.sentence_model import sentence_model
from detection.messages import Message
from detection.source import Source
from detection.text.analysed import AnalysedText
from detection.text.spans import Span, without
from index.ranges import Indexes

STALE_SOURCE = Message("untranslated_source")


class Method(Protocol):
    def matches(self, source: AnalysedText, near: Indexes | None) -> list[Match]:
        """The sentence matches, in the document's order and never overlapping there. `near` is as a `Source` has it."""


@dataclass(frozen=True)
class Matches:
    """The sources that share passages with a document, and the reasons why some may have been missed."""

    found: list[tuple[Source, tuple[Passage, ...]]]
    problems: list[str]
    options: MatchOptions
    snippets: dict[str, list[Span]] = field(default_factory=dict)
    """For each page that was not fetched, all of the document's wording that its snippets hold, however short."""
    related: list[tuple[Source, Passage]] = field(default_factory=list)
    """The passages that are too doubtful to count, and not so doubtful that nobody should see them."""


class Matcher:
    """Matches one document against any number of sources. It indexes the document once."""

    def __init__(self, document: AnalysedText, options: MatchOptions) -> None:
        self._document, self._options = document, options
        self._shortest = MinimumBlock(options.block_words, options.block_characters)
        self._programs = ProgramMatcher(document) if document.programs and options.is_default else None
        self._method = _method(document, options, self._shortest) if document.has_prose or not self._programs else None
        self._exact_only = ExactOnly(document)

    def match(self, sources: Iterable[Source], between: Callable[[], object] = lambda: None) -> Matches:
        """Only the sources that match stay in memory. `between` is called before each, and may cancel by raising."""
        matches = Matches([], list(self.problems()), self._options)
        for source in _distinct(self._noting_snippets(sources, matches)):
            between()
            passages, doubtful = self._weighed(source.analysed, source.near)
            matches.found.extend([(source, passages)] if passages else ())
            matches.related.extend((source, passage) for passage in doubtful)
            matches.problems.extend(self.problems(source.analysed))
        return matches

    def passages(self, source: AnalysedText, near: Indexes | None = None) -> tuple[Passage, ...]:
        """The passages shared with one source, in the document's order and never overlapping there."""
        return self._weighed(source, near)[0]

    def _weighed(self, source: AnalysedText, near: Indexes | None) -> tuple[tuple[Passage, ...], tuple[Passage, ...]]:
        """The passages that count, and those that are possibly related."""
        matches = self._matches(source, near)
        sure = [match for match in matches if (match.confidence or 1) >= COUNTED]
        doubtful = [match for match in matches if SHOWN <= (match.confidence or 1) < COUNTED]
        prose, related = (build_passages(some, self._document, source, self._shortest) for some in (sure, doubtful))
        code = self._programs.passages(source) if self._programs else ()
        return tuple(sorted([*prose, *code], key=lambda passage: passage.start)), related

    def ratios(self, source: AnalysedText) -> tuple[float, float]:
        """The share of the document's words that matching blocks cover, and the share of both texts' words."""
        runs = self._blocks.runs(source.forms)
        matched = sum(run.length for run in runs)
        in_source = reach = 0
        for run in sorted(runs, key=lambda run: run.source_first):
            stop = max(reach, run.source_first + run.length)
            in_source, reach = in_source + stop - max(reach, run.source_first), stop
        words, source_words = len(self._document.forms), len(source.forms)
        return matched / max(words, 1), (matched + in_source) / max(words + source_words, 1)

    def problems(self, source: AnalysedText | None = None) -> tuple[str, ...]:
        """Why matches may have been missed. Any of these makes a check incomplete."""
        if self._document.untranslated or (source and source.untranslated):
            return (STALE_SOURCE if apertium.installed() else apertium.MISSING,)
        return ()

    def _matches(self, source: AnalysedText, near: Indexes | None = None) -> list[Match]:
        """Those in the document's prose."""
        matches = self._exact_only.correct(self._method.matches(source, near), source) if self._method else []
        return [part for match in matches for part in self._outside_programs(match)] if self._programs else matches

    def _outside_programs(self, match: Match) -> Iterator[Match]:
        """The match, or its longest part in prose if a sentence runs on into a listing."""
        parts = without(Span(match.first, match.stop), self._program_words)
        first, stop = max(parts, key=lambda part: part.end - part.start, default=(0, 0))
        if 2 * (stop - first) > match.stop - match.first:
            yield match._replace(first=first, stop=stop)

    @cached_property
    def _program_words(self) -> list[Span]:
        words = (self._document.words_between(start, end) for start, end, *_ in self._document.programs)
        return [Span(one.start, one.stop) for one in words]

    def _noting_snippets(self, sources: Iterable[Source], matches: Matches) -> Iterator[Source]:
        starts, ends = self._document.starts, self._document.ends
        for source in sources:
            if source.snippet_only:
                found = [(match.first, match.stop) for match in self._matches(source.analysed) if not match.by_meaning]
                found += [(run.first, run.first + run.length) for run in self._blocks.runs(source.analysed.forms)]
                matches.snippets[source.url] = [Span(int(starts[first]), int(ends[stop - 1])) for first, stop in found]
            yield source

    @cached_property
    def _blocks(self) -> BlockFinder:
        return BlockFinder(self._document.forms, self._shortest)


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


def _method(document: AnalysedText, options: MatchOptions, shortest: MinimumBlock) -> Method:
    if options.method == "units":
        from detection.matching.units_method import UnitsMethod  # datasketch brings in SciPy, which is slow to import

        return UnitsMethod(document, options.unit_length)
    if options.method == "blocks":
        return BlocksMethod(document, shortest)
    if options.max_missing is not None:
        return PlainRuleMethod(document, _thesauri(document, options.thesauri), options.max_missing)
    return default_method(document, options.semantic_model, options.thesauri)


def default_method(document: AnalysedText, model: str | None, thesauri: Sequence[Path] = ()) -> SentencesMethod:
    return SentencesMethod(document, _thesauri(document, thesauri), sentence_model(model) if model else None)


def _thesauri(document: AnalysedText, own: Sequence[Path]) -> list[Thesaurus]:
    languages = {part.language for part in document.language_spans}
    shipped = sorted({name for code in languages for name in language_of(code).thesauri})
    return [*map(shipped_thesaurus, shipped), *(read_thesaurus(path, languages) for path in own)]
