"""Compare what a work cites with what was found: which cited sources match, and whether each DOI fits its entry."""

import html
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from detection.judging.coverage import CitedLink, Reference
from detection.judging.judgement import CitedSource, ReportedPassage, ReportedSource
from detection.structure.vocabulary import folded
from detection.text.characters import shortened
from detection.text.spans import Span, merged, overlapping, without

LONGEST_TITLE = 300
FEWEST_WORDS = 6
"""An entry with fewer words than this, apart from its links, is too short to compare with a title."""
STEM = 5

_TAG = re.compile(r"</?[a-z][^<>]*>")
_LINK = re.compile(r"\S*/\S*")
# A Chinese "word" is each pair of neighbouring characters.
_WORD = re.compile(r"(?=([\u3400-\u9fff]{2}))|([^\W\d_\u3400-\u9fff]{3,})")


class Registration(NamedTuple):
    """The title, authors and year that are registered for a DOI."""

    titles: tuple[str, ...]
    """One for each language in which it is registered. They may hold markup."""
    surnames: tuple[str, ...]
    years: tuple[str, ...]

    @property
    def title(self) -> str:
        return shortened(_plain(self.titles[0]), LONGEST_TITLE)


def is_another_work(entry: str, record: Registration) -> bool:
    """Whether a bibliography's entry clearly describes a different publication from the one that its DOI names.

    Some styles give no title, and some journals register a translated one. So the two agree if either the title does,
    or an author and the year do. An entry in a different script from the record cannot be compared, and passes.
    """
    written = _LINK.sub(" ", entry)
    ours, titles = _stems(written), [_stems(_plain(title)) for title in record.titles]
    scripts = [_script(stem) for stem in ours]
    main_script = max(scripts, key=scripts.count, default="")
    if len(ours) < FEWEST_WORDS or not any(_script(stem) == main_script for title in titles for stem in title):
        return False
    if any(2 * len(title & ours) >= len(title) for title in titles):
        return False
    has_author = any(
        re.search(rf"(?<![a-z]){re.escape(_bare(name))}(?![a-z])", _bare(written)) for name in record.surnames
    )
    years = {str(int(year) + step) for year in record.years if year.isdecimal() for step in (-1, 0, 1)}
    has_year = not years or bool(years & set(re.findall(r"\d{4}", written)))
    return not (has_year and (has_author or not record.surnames))


def with_matches(
    references: Sequence[Reference], sources: Sequence[ReportedSource], passages: Sequence[ReportedPassage]
) -> tuple[Reference, ...]:
    """The references, with the links marked whose pages share text with the work. Sharing only a title is no match."""
    matching = {passage.source for passage in passages if passage.status != "excluded"}
    ids = {url: source.id for source in sources if source.id in matching for url in (source.url, *source.mirrors)}

    def marked(link: CitedLink) -> CitedLink:
        return replace(link, state="matched", source=ids[link.url]) if link.url in ids else link

    return tuple(replace(reference, links=tuple(map(marked, reference.links))) for reference in references)


def with_cited_sources(
    passages: Sequence[ReportedPassage], references: Sequence[Reference]
) -> tuple[ReportedPassage, ...]:
    """The passages, each marked with whether the source that it cites is the source that it matches."""
    links_of = {Span(reference.start, reference.end): reference.links for reference in references}
    held: dict[str, list[Span]] = {link.source: [] for one in references for link in one.links if link.source}
    for passage in passages:
        held.get(passage.source, []).extend(Span(one.start, one.end) for one in passage.match.sentences)

    def verdict(passage: ReportedPassage) -> CitedSource | None:
        entries = [entry for citation in passage.citations for entry in citation.entries]
        cited = [links_of.get(entry, ()) for entry in entries]
        sources = {link.source for links in cited for link in links if link.source}
        if passage.source in sources:
            return "same"
        theirs = merged(span for source in sources for span in held[source])
        sentences = [Span(one.start, one.end) for one in passage.match.sentences]
        rest = sum(end - start for sentence in sentences for start, end in without(sentence, theirs))
        if 2 * rest < sum(end - start for start, end in sentences):
            return "holds_it"
        # What was not read whole may still hold the text.
        is_read = [any(link.url and not link.may_be_part for link in links) for links in cited]
        if entries and all(is_read) and all(citation.entries for citation in passage.citations):
            return "other" if not any(overlapping(sentence, theirs) for sentence in sentences) else "holds_part"
        return "unknown" if entries else None

    return tuple(replace(passage, cited_source=verdict(passage)) for passage in passages)


def _plain(title: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", title)).split())


def _bare(text: str) -> str:
    """In lower case and without accents, which bibliographies often lose."""
    return "".join(sign for sign in unicodedata.normalize("NFKD", folded(text)) if not unicodedata.combining(sign))


def _stems(text: str) -> set[str]:
    return {(pair or word)[:STEM] for pair, word in _WORD.findall(_bare(text))}


def _script(word: str) -> str:
    return unicodedata.name(word[0], "").partition(" ")[0]
