"""The `blocks` method: only the wording that both texts share exactly, in any order."""

from detection.matching.blocks import BlockFinder, MinimumBlock
from detection.matching.equal_runs import cut_at_sentences
from detection.matching.passages import Match
from detection.text.analysed import AnalysedText
from index.ranges import Indexes


class BlocksMethod:
    def __init__(self, document: AnalysedText, shortest: MinimumBlock) -> None:
        self._document = document
        self._finder = BlockFinder(document.forms, shortest)

    def matches(self, source: AnalysedText, near: Indexes | None) -> list[Match]:
        runs = self._finder.runs(source.forms)
        return [piece for run in runs for _, piece in cut_at_sentences(run, self._document, least_words=1)]
