"""What the search has matched in order to plan its queries, kept so that the check need not match it again."""

import hashlib
from collections.abc import Mapping

from detection.matching.matcher import Matcher
from detection.matching.options import MatchOptions
from detection.matching.results import Passage
from detection.text.analysed import AnalysedText
from index.ranges import Indexes

Weighed = tuple[tuple[Passage, ...], tuple[Passage, ...]]
Matched = Mapping[bytes, Weighed]
"""By a digest of all that the result hangs on. So a page that has changed since is matched anew."""


class RememberingMatcher(Matcher):
    """`matched` is what another one has found for the same document, with the same options."""

    def __init__(self, document: AnalysedText, options: MatchOptions, matched: Matched | None = None) -> None:
        super().__init__(document, options)
        self.matched = dict(matched or {})

    def _weighed(self, source: AnalysedText, near: Indexes | None) -> Weighed:
        digest = hashlib.sha256(source.text.encode(errors="surrogatepass"))
        digest.update(source.forms.tobytes())
        digest.update(repr((source.programs, source.untranslated)).encode())
        if (key := digest.digest()) not in self.matched:  # or else it was searched for everywhere, and so `near` too
            key += b"" if near is None else hashlib.sha256(near.tobytes()).digest()
        if key not in self.matched:
            self.matched[key] = super()._weighed(source, near)
        return self.matched[key]
