"""The one way from two analysed texts to their passages, for `check` and `compare` alike."""

from functools import cached_property

from detection.languages import apertium
from detection.matching.blocks import BlockFinder, Shortest
from detection.matching.options import MatchOptions
from detection.matching.passages import build_passages
from detection.matching.results import Passage, Ratios
from detection.matching.sentences_method import SentencesMethod
from detection.matching.thesaurus import SHIPPED, read_thesaurus, shipped_thesaurus
from detection.text.analysed import Analysed


class Matcher:
    """Matches one document against any number of sources. It indexes the document once."""

    def __init__(self, document: Analysed, options: MatchOptions) -> None:
        self._document = document
        self._shortest = Shortest(options.block_words, options.block_characters)
        shipped = sorted({SHIPPED[part.language] for part in document.stretches if part.language in SHIPPED})
        self._method = SentencesMethod(
            document, [*map(shipped_thesaurus, shipped), *map(read_thesaurus, options.thesauri)]
        )

    def passages(self, source: Analysed) -> tuple[Passage, ...]:
        """In the document's order. They never overlap there."""
        return build_passages(self._method.matches(source), self._document, source, self._shortest)

    def ratios(self, source: Analysed) -> Ratios:
        """By matching blocks in any order, counted in words."""
        runs = self._blocks.runs(source.forms)
        matched = sum(run.length for run in runs)
        in_source = reach = 0
        for run in sorted(runs, key=lambda run: run.source_first):
            stop = max(reach, run.source_first + run.length)
            in_source, reach = in_source + stop - max(reach, run.source_first), stop
        words, source_words = len(self._document.forms), len(source.forms)
        return Ratios(matched / max(words, 1), (matched + in_source) / max(words + source_words, 1))

    def problems(self, source: Analysed | None = None) -> tuple[str, ...]:
        """Why matches may have been missed. Any of these makes a check incomplete."""
        stretches = self._document.stretches + (source.stretches if source else ())
        needs_translator = any(part.language == "be" for part in stretches)
        return (apertium.MISSING,) if needs_translator and not apertium.installed() else ()

    @cached_property
    def _blocks(self) -> BlockFinder:
        return BlockFinder(self._document.forms, self._shortest)
