"""The analysed form as bytes, stored beside the text: lemmatising at check time would cost more than all else."""

import json
import zlib

import numpy as np
from numpy.typing import NDArray

from detection.languages.chinese import pair_characters
from detection.text.analysed import AnalysedText
from detection.text.hashing import HASHED
from detection.text.spans import Flag, LanguageSpan, Program
from index.ranges import firsts_of_runs


def pack(analysed: AnalysedText) -> bytes:
    """Each distinct word once, then the text as their numbers. Chinese pairs are left out and made again."""
    spaced = analysed.forms >= HASHED
    columns = (analysed.forms, analysed.terms * spaced, analysed.alternates, analysed.rarities * spaced)
    rows = np.stack(columns, axis=1).astype("<u4")  # (words, 4)
    halves = rows.view("<u8").T
    order = halves[0].argsort()  # a form and its term all but fix the rest
    is_new = firsts_of_runs(halves[0, order]) | firsts_of_runs(halves[1, order])
    numbers = np.empty_like(order)
    numbers[order] = is_new.cumsum() - 1
    parts = [
        rows[order[is_new]].T.ravel(),
        numbers,
        analysed.starts - np.append([0], analysed.ends)[:-1],
        analysed.ends - analysed.starts,
        np.diff(analysed.sentence_words),
        analysed.starts[analysed.sentence_words[:-1]] - analysed.sentence_starts,
        analysed.sentence_ends - analysed.ends[analysed.sentence_words[1:] - 1],
    ]
    flags = [(flag.kind, flag.start, flag.end) for flag in analysed.flags]
    sizes = [len(part) for part in parts]
    about = [sizes, analysed.language_spans, flags, analysed.untranslated, *analysed.programs]
    header = json.dumps(about, separators=(",", ":"))
    return zlib.compress(header.encode() + b"\n" + _by_planes(np.concatenate(parts)), 4)


def unpack(text: str, data: bytes) -> AnalysedText:
    header, _, body = zlib.decompress(data).partition(b"\n")
    sizes, language_spans, flags, untranslated, *programs = json.loads(header)
    distinct, numbers, *steps = np.split(_from_planes(body), np.cumsum(sizes[:-1]))
    gaps, lengths, sentence_lengths, lead_ins, lead_outs = (step.view(np.int32) for step in steps)
    forms, terms, alternates, tenths = (column[numbers] for column in distinct.reshape(4, -1))
    ends = np.cumsum(gaps + lengths, dtype=np.int32)
    starts = ends - lengths
    sentence_words = np.append([0], sentence_lengths).cumsum(dtype=np.int32)
    rarities = tenths.astype(np.uint8)
    pair_characters(forms, terms, rarities, sentence_words)
    return AnalysedText(
        text=text,
        starts=starts,
        ends=ends,
        forms=forms,
        terms=terms,
        alternates=alternates,
        rarities=rarities,
        sentence_words=sentence_words,
        sentence_starts=starts[sentence_words[:-1]] - lead_ins,
        sentence_ends=ends[sentence_words[1:] - 1] + lead_outs,
        language_spans=tuple(LanguageSpan(*language_span) for language_span in language_spans),
        flags=tuple(Flag(*flag) for flag in flags),
        untranslated=untranslated,
        programs=tuple(Program(*program) for program in programs),
    )


def _by_planes(numbers: NDArray[np.integer]) -> bytes:
    """All the lowest bytes, then all the second ones, and so on: small numbers then compress to almost nothing."""
    return numbers.astype("<u4").view(np.uint8).reshape(-1, 4).T.tobytes()


def _from_planes(data: bytes) -> NDArray[np.uint32]:
    return np.frombuffer(data, np.uint8).reshape(4, -1).T.copy().view("<u4").ravel()
