"""Make the tables in detection/languages/data from Debian's `wordnet-base` and `mythes-ru`, and `wordfreq`.

Run from the project's root: .venv/bin/python scripts/export_word_tables.py
A row of a thesaurus is a lemma followed by its synonyms, all as the analyser spells them.
"""

import gzip
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

import wordfreq

from detection.languages import english, russian
from detection.languages.language import Language

WORDNET = Path("/usr/share/wordnet")
MYTHES = Path("/usr/share/mythes/th_ru_RU_v2.dat")
OUT = Path("detection/languages/data")
PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
# WordNet lists a word's senses by frequency. The rare ones would make half the language synonymous.
COMMON_SENSES = 3

# Words of one family differ by these: `танец`, `танцевать`, `танцевальный`.
ENDING = re.compile("(?:[иыо]й|ть|ти|[аяоеьйыи])$")
SUFFIXES = """
    изирова ирова изаци ическ тельн еств альн ионн ост ств еск аци ени ани ыва ива ова ева изм ист тел льн ичн онн
    енн анн ник щик чик ск ик ок ов ев ив ор н к а и е я ь
    """.split()  # noqa: SIM905
# Shorter roots are shared by chance.
SHORTEST_ROOT = 4
LISTED_WORDS = 150_000
LARGEST_FAMILY = 20


def irregular_forms() -> Iterator[list[str]]:
    for part in ("noun", "verb"):
        for line in (WORDNET / f"{part}.exc").read_text().splitlines():
            form, base = line.split()[:2]
            if (form + base).isalpha() and english.stem(form) != english.stem(base):
                yield [form, base]


def wordnet_entries(part: str) -> Iterator[list[str]]:
    return (line.split() for line in (WORDNET / part).read_text().splitlines() if not line.startswith(" "))


def english_synonyms() -> Iterator[tuple[str, str]]:
    for part in PARTS_OF_SPEECH:
        members = {row[0]: row[4 : 4 + 2 * int(row[3], 16) : 2] for row in wordnet_entries(f"data.{part}")}
        for row in wordnet_entries(f"index.{part}"):
            for sense in row[-int(row[2]) :][:COMMON_SENSES]:
                yield from ((row[0], re.sub(r"\(.*", "", member)) for member in members[sense])


def russian_synonyms() -> Iterator[tuple[str, str]]:
    head = ""
    for line in MYTHES.read_text(encoding="utf-8-sig").splitlines()[1:]:
        label, *words = line.split("|")
        if not label.startswith("("):
            head = label
        elif label in ("(синоним)", "(сходный термин)"):
            yield from ((head, word) for word in words)


def root(lemma: str) -> str:
    word = re.sub("ец$", "ц", lemma)
    if len(bare := ENDING.sub("", word)) >= SHORTEST_ROOT:
        word = bare
    while suffix := next((one for one in SUFFIXES if word[SHORTEST_ROOT:].endswith(one)), ""):
        word = word.removesuffix(suffix)
    return word


def russian_families() -> Iterator[tuple[str, str]]:
    """A paraphrase turns a verb into its noun or adjective far more often than it finds a true synonym."""
    listed = (word.replace("ё", "е") for word in wordfreq.top_n_list("ru", LISTED_WORDS, "large"))
    lemmas = dict.fromkeys(russian.lemmatise(word).lemma for word in listed if re.fullmatch("[а-я]{3,}", word))
    families = defaultdict(list)
    for lemma in filter(None, lemmas):
        families[root(lemma)].append(lemma)
    return (pair for family in families.values() for pair in combinations(family[:LARGEST_FAMILY], 2))


def thesaurus(pairs: Iterable[tuple[str, str]], language: Language) -> Iterator[list[str]]:
    related = defaultdict(set)
    for pair in pairs:
        if all(word.isalpha() and len(word) > 2 for word in pair):
            first, second = sorted(language.lemmatise(word.lower().replace("ё", "е")).lemma for word in pair)
            if first and first != second:
                related[first].add(second)
    return ([lemma, *sorted(related[lemma])] for lemma in sorted(related))


def write(name: str, rows: Iterable[list[str]]) -> None:
    text = "".join(" ".join(row) + "\n" for row in rows)
    (OUT / f"{name}.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    write("irregular-en", irregular_forms())
    write("synonyms-en", thesaurus(english_synonyms(), english.ENGLISH))
    write("synonyms-ru", thesaurus(russian_synonyms(), russian.RUSSIAN))
    write("families-ru", thesaurus(russian_families(), russian.RUSSIAN))
