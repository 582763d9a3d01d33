"""Whose the files are that were given as `own`, when a check has several works. Each is one author's at most."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from detection.document import Document
from detection.judging.rules import Rules
from detection.messages import Message
from detection.people import People, bare_name
from detection.source import Source
from detection.urls import file_labels
from index.records import folded_name

_WORD = re.compile(r"[^\W_]+")


def rules_for_each(works: Sequence[Document], rules: Rules) -> tuple[list[Rules], list[str]]:
    """The rules for each work, and a notice if some own work is nobody's."""
    if len(works) == 1:
        return [rules], []
    names = _names(works)
    owners = {source: _owner(source, works, names) for source in rules.own}
    each = [
        replace(
            rules,
            own=tuple(source for source in rules.own if owners[source] is work),
            others=tuple(source for source in rules.own if owners[source] is not work),
            own_urls=(),
        )
        for work in works
    ]
    unowned = [*file_labels(source.url for source in rules.own if not owners[source]).values(), *rules.own_urls]
    return each, [Message("whose_own", names=unowned)] if unowned else []


def _owner(source: Source, works: Sequence[Document], names: Sequence[set[str]]) -> Document | None:
    """The one work that has the file's author, or else the one whose name the file or its folder bears."""
    if source.provenance.author:
        owners = [work for work in works if People().share_an_author(work.provenance, source.provenance)]
    elif not (owners := [work for work in works if any(file.url == source.url for file in work.files)]):
        path = PurePath(source.url)
        stem, folder = _words(path.stem), _words(path.parent.name)
        owners = [
            work
            for work, name in zip(works, names, strict=True)
            if name and (name <= stem or name == folder or (stem and stem <= name))
        ]
    return owners[0] if len(owners) == 1 else None


def _names(works: Sequence[Document]) -> list[set[str]]:
    """The words of each work's author. Failing an author, those of its file's name that the others do not all have."""
    in_paths = [_words(str(PurePath(work.name).with_suffix(""))) for work in works]
    shared = set.intersection(*in_paths)
    return [
        _words(bare_name(work.provenance.author)) or words - shared for work, words in zip(works, in_paths, strict=True)
    ]


def _words(name: str) -> set[str]:
    return set(_WORD.findall(folded_name(name)))
