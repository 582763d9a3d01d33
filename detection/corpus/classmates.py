"""Choose the files of a large class that are worth matching against one of its works.

Matching every pair takes the square of the class's size, and so does listing every holder of a passage that all were
given. So files are chosen as the index chooses sources, by the keys that few of them hold. For text that many hold,
only some holders are taken, and the rest are counted by their keys.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from detection.corpus.candidates import TOP, WEAK_SOURCES_A_WINDOW, as_query, choose, choose_originals, windows_naming
from detection.corpus.concept_keys import concept_parts, foreign_windows
from detection.corpus.keys import Window, document_windows, keys_in_order, source_keys, source_parts
from detection.meaning.words import languages_of
from detection.pictures.fingerprints import Fingerprint
from detection.pictures.matching import PictureIndex
from detection.source import Source
from detection.text.analysed import AnalysedText, Hashes
from detection.text.extracted import Properties
from detection.text.spans import Span, merged
from index.hash_table import HashTable
from index.pairs import Pairs, join, numbered, split
from index.ranges import Indexes, distinct, firsts_of_runs
from index.ranking import rank
from index.records import Hit

SMALL_CLASS = 30
"""Up to this many other works, all are matched."""
WEAK_CLASSMATES = 20
"""How many with only weak hits are taken. A class has far fewer chance hits than the index."""
FEWEST_HELD_KEYS = 8
"""Sentences in a row with fewer keys than this are a stock phrase, however many hold them."""
PICTURED_CLASSMATES, MANY_PICTURED = 4, 12
"""How many are taken for each picture, and how many if they all share about as many keys with it as the best does."""


class Choice(NamedTuple):
    urls: set[str]
    """Of the files to match."""
    held: dict[str, list[Span]]
    """For each of the others, the text that it shares with the work and with many more."""
    picture_holders: Mapping[int, Collection[str]] = {}
    """For each of the work's pictures, the files whose keys say that they have it."""
    properties: Mapping[str, Properties] = {}
    """Of all the files."""
    windows: Mapping[str, list[Span]] = {}
    """For each file, the windows of the work that named it."""

    @property
    def crowded(self) -> list[Span]:
        return merged({span for spans in self.held.values() for span in spans})


class _Holdings(NamedTuple):
    """(holdings,): a file and a sentence that it holds, by file and then by sentence."""

    files: Indexes
    sentences: Indexes
    runs: Indexes
    """Where each run of a file's neighbouring sentences begins."""


class Classmates:
    """An index of a class's files in memory. It keeps none of the texts, and given `works`, only their keys."""

    def __init__(self, files: Iterable[Source], works: Sequence[AnalysedText] = ()) -> None:
        wanted = HashTable(distinct(np.concatenate([*map(source_keys, works)]))) if works else None
        self._languages: set[int] = set()
        concepts: dict[str, list[Hashes]] = {}

        self._properties: dict[str, Properties] = {}
        picture_keys: dict[str, list[Hashes]] = {}

        def postings_of(file: Source) -> tuple[int, Pairs]:
            picture_keys[file.url] = [picture.keys for picture in file.pictures]
            self._properties.update({file.url: file.properties} if file.properties else {})
            concepts[file.url] = [*concept_parts(file.analysed, with_english=True)]
            self._languages.update(languages_of(file.analysed))
            pairs = numbered(parts := source_parts(file.analysed), 0)
            return len(parts), pairs[wanted.firsts(split(pairs)[0])[0]] if wanted else pairs

        # Ties go to the lower number, so the numbers must not depend on the order in which the files came.
        read = sorted((file.tie_breaker, file.url, file.provenance.moment, *postings_of(file)) for file in files)
        self._urls, self._dates = [one[1] for one in read], [one[2] for one in read]
        self._pictures = PictureIndex([keys for url in self._urls for keys in picture_keys[url]])
        self._picture_owners = [number for number, url in enumerate(self._urls) for _ in picture_keys[url]]
        concept_owners = [number for number, url in enumerate(self._urls) for _ in concepts[url]]
        self._concepts = np.sort(numbered([part for url in self._urls for part in concepts[url]], 0)), concept_owners
        self._owners: list[int] = []  # the file of each part
        postings = [np.empty(0, np.uint64)]
        for number, (*_, count, pairs) in enumerate(read):
            postings.append(pairs + np.uint64(len(self._owners)))
            self._owners += [number] * count
        self._all = np.sort(np.concatenate(postings))
        keys, parts_of_keys = split(self._all)
        held, holders = split(distinct(join(keys, np.array(self._owners, np.int32)[parts_of_keys])))
        is_common = np.isin(held, held[TOP + 1 :][held[TOP + 1 :] == held[: -TOP - 1]])  # one holder is the work
        self._common, self._holders = HashTable(held[is_common]), holders[is_common]
        self._rare = np.delete(self._all, self._common.firsts(keys)[0])

    def choose(self, work: AnalysedText, among: Collection[str], pictures: Sequence[Fingerprint] = ()) -> Choice:
        """Choose `among` these addresses."""
        numbers = {number for number, url in enumerate(self._urls) if url in among}

        def owners(parts: list[int]) -> dict[int, int]:
            return {part: self._owners[part] for part in parts if self._owners[part] in numbers}

        windows = document_windows(work)
        queries = [*map(as_query, windows)]
        # The best by all keys is for a rewording of what many hold.
        rankings = [*rank(queries, self._rare, owners, TOP), *rank(queries, self._all, owners, 1)]
        chosen = set(choose(rankings, WEAK_CLASSMATES + int(WEAK_SOURCES_A_WINDOW * len(windows))))

        foreign = foreign_windows(work, sorted(self._languages))
        originals = self._originals(foreign, numbers)
        chosen.update(choose_originals(originals))
        named = windows_naming([*windows, *windows, *foreign], [*rankings, *originals])
        picture_holders = {}
        for number, picture in enumerate(pictures):
            proposed = [(self._picture_owners[one], keys) for one, keys in self._pictures.proposals(picture)]
            proposed = [(file, keys) for file, keys in proposed if file in numbers]
            alike = [file for file, keys in proposed if keys >= 0.8 * proposed[0][1]]
            chosen.update(alike[:MANY_PICTURED], (file for file, _ in proposed[:PICTURED_CLASSMATES]))
            picture_holders[number] = {self._urls[file] for file in alike}

        files, sentences, runs = self._holdings(work, numbers)
        chosen = self._with_holders(chosen, files, sentences)
        held = defaultdict(list)
        starts, ends = work.sentence_starts[sentences[runs]], work.sentence_ends[np.maximum.reduceat(sentences, runs)]
        for file, start, end in zip(files[runs].tolist(), starts.tolist(), ends.tolist(), strict=True):
            if file not in chosen:
                held[self._urls[file]].append(Span(start, end))
        near = {self._urls[number]: named[number] for number in chosen & named.keys()}
        return Choice({self._urls[number] for number in chosen}, dict(held), picture_holders, self._properties, near)

    def _originals(self, windows: Sequence[Window], among: set[int]) -> list[list[Hit]]:
        """For each window, the files that it may be translated from."""
        postings, files = self._concepts
        queries = [*map(as_query, windows)]
        return rank(queries, postings, lambda parts: {at: files[at] for at in parts if files[at] in among}, TOP)

    def _holdings(self, work: AnalysedText, among: set[int]) -> _Holdings:
        """A file holds a sentence if half of the sentence's keys are common ones that the file has."""
        keys, _, offsets = keys_in_order(work)
        keyed, rows, sizes = np.unique(
            work.sentence_starts.searchsorted(offsets, "right") - 1, return_inverse=True, return_counts=True
        )
        common = self._common.firsts(keys)[0]
        common = common[(2 * np.bincount(rows[common], minlength=len(sizes)) >= sizes)[rows[common]]]
        key, holder = self._common.pairs(keys[common])
        stride = len(sizes) + 1  # so that no run goes on into the next file
        cells, counts = np.unique(self._holders[holder] * np.int64(stride) + rows[common[key]], return_counts=True)
        cells = cells[(2 * counts >= sizes[cells % stride]) & np.isin(cells // stride, list(among))]
        run = firsts_of_runs(cells - np.arange(len(cells))).cumsum()
        is_kept = np.bincount(run, sizes[cells % stride])[run] >= FEWEST_HELD_KEYS
        files, held = np.divmod(cells[is_kept], stride)
        return _Holdings(files, keyed[held], np.flatnonzero(firsts_of_runs(run[is_kept])))

    def _with_holders(self, chosen: set[int], files: Indexes, sentences: Indexes) -> set[int]:
        """The chosen files, each sentence's earliest holder, and others until it has as many as the index names."""
        firsts = np.flatnonzero(firsts_of_runs(files))
        of_file = dict(zip(files[firsts].tolist(), np.split(sentences, firsts[1:]), strict=False))
        is_met = np.zeros(sentences.max(initial=0) + 1, np.bool_)
        named, chosen = np.bincount(sentences[np.isin(files, list(chosen))], minlength=len(is_met)), set(chosen)
        for file in sorted(of_file, key=lambda file: (self._dates[file] or "~", -len(of_file[file]), file)):
            its = of_file[file]
            if file not in chosen and (named[its].min() < TOP or not is_met[its].all()):
                chosen.add(file)
                named[its] += 1
            is_met[its] = True
        return chosen
