"""Several texts at one path.

A path does not say whose text it held: two students hand in `thesis.docx`. So the latest text has the path as its
address, and each earlier one that is kept has the path and a suffix, as in `/inbox/thesis.docx#3fa81c02`.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from detection.corpus.keys import shingle_overlap, shingles
from detection.corpus.records import storable_url
from detection.people import may_be_one_work
from detection.source import Source
from detection.text.analysed import AnalysedText
from detection.urls import is_path
from index.records import Provenance

REVISION_OVERLAP = 0.7
"""The share of each text's shingles that the other must hold. Lower takes more copies for the author's corrections."""

_SUFFIX = re.compile(r"#[0-9a-f]{8}$")


def earlier_url(path: str, text: str, provenance: Provenance = Provenance()) -> str:
    """The address of a text once another has taken its path."""
    content = "".join([text, *provenance.whole_labels])  # two students may hand in the same text
    return f"{path}#{hashlib.sha256(content.encode(errors='replace')).hexdigest()[:8]}"


def path_of(url: str) -> str:
    """The address as the index spells it, without the suffix of an earlier text."""
    return storable_url(_SUFFIX.sub("", url) if is_path(url) else url)


def has_same_words(one: AnalysedText, other: AnalysedText) -> bool:
    return np.array_equal(one.forms, other.forms)


def is_same_work(one: Source, other: Source) -> bool:
    """Of two texts at one path."""
    return has_same_words(one.analysed, other.analysed) and may_be_one_work(one.provenance, other.provenance)


def is_revision(one: AnalysedText, other: AnalysedText) -> bool:
    ours, theirs = shingles(one), shingles(other)
    return shingle_overlap(ours, theirs) >= REVISION_OVERLAP * max(len(ours), len(theirs))


def told_apart(stored: Iterable[Source], files: Iterable[Source]) -> Iterator[Source]:
    """The stored sources, each under its earlier address if the file at its path now holds another work."""
    present = {storable_url(file.url): file for file in files}
    for source in stored:
        if source.url in present and not is_same_work(source, present[source.url]):
            source = replace(source, url=earlier_url(source.url, source.analysed.text, source.provenance))
        yield source
