"""All that copytrail knows of one language. To add one, fill in a `Language` and name it in `__init__.py`."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Script = Literal["latin", "cyrillic", "han", "other"]


class LemmaInfo(NamedTuple):
    """What a word is matched by. A function word has no lemma."""

    lemma: str = ""
    alternate: str = ""
    """The lemma of a second reading, if there is one."""
    rarity: float = 0.0


class Headings(NamedTuple):
    """Patterns for headings, as they are in lower case and without numbering, spaces or punctuation."""

    bibliography: tuple[str, ...] = ()
    contents: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    chapter: tuple[str, ...] = ()
    appendix: tuple[str, ...] = ()
    """The words with which such a heading begins."""
    closing: tuple[str, ...] = ()
    """How any other heading that may follow a bibliography begins."""
    main: tuple[str, ...] = ()
    """Those that rank with the chapters, such as the introduction."""
    standard: tuple[str, ...] = ()
    """The others that a department prescribes, such as a laboratory report's."""


class Boilerplate(NamedTuple):
    """Patterns for the pages that every work must have. They are searched for in text in lower case."""

    institution: tuple[str, ...] = ()
    work: tuple[str, ...] = ()
    degree: tuple[str, ...] = ()
    """What a work is submitted for. It marks a title page even where it stands in a whole sentence."""
    author: tuple[str, ...] = ()
    supervisor: tuple[str, ...] = ()
    topic: tuple[str, ...] = ()
    """What a title page says of each."""
    declaration: tuple[str, ...] = ()
    licence: tuple[str, ...] = ()
    """The formula by which each form is known."""
    hints: tuple[str, ...] = ()
    """Strings of which each formula holds one. Most paragraphs are spared the patterns."""
    form_words: tuple[str, ...] = ()
    """What the other sentences of those two forms speak of."""
    task: tuple[str, ...] = ()
    task_fields: tuple[str, ...] = ()
    """How a task form's heading begins, and what its fields are called."""
    statement_labels: tuple[str, ...] = ()
    """How acknowledgements, and statements on funding, ethics or the like, begin."""
    thanks: tuple[str, ...] = ()
    thanks_hints: tuple[str, ...] = ()
    thanks_words: tuple[str, ...] = ()
    """The formulas that they have without a label, a string from each, and what their sentences speak of."""
    journal: tuple[str, ...] = ()
    """What an article's head says of where it appeared."""
    imprint_labels: tuple[str, ...] = ()
    abstract_labels: tuple[str, ...] = ()
    keyword_labels: tuple[str, ...] = ()
    caption_labels: tuple[str, ...] = ()
    """The words with which a line of each kind begins. An imprint's give dates, addresses and how to cite the work."""
    official_names: tuple[str, ...] = ()
    """Of laws and institutions, where capital letters do not show how far they reach."""
    academic_words: str = ""
    """Not patterns, but the words with which any work states its aims and results. They show no borrowing."""


class BlockPagePhrases(NamedTuple):
    """Patterns for what sites say in place of a page."""

    labels: tuple[str, ...] = ()
    """The whole of a title or a heading."""
    notices: tuple[str, ...] = ()
    """Said to the visitor. An article about such pages names them, or puts these words in quotation marks."""
    waiting: tuple[str, ...] = ()
    """Shown until a script brings the text."""


class Translation(NamedTuple):
    """How a language's words take the lemmas of another's, so that the two match each other."""

    into: str
    word: Callable[[str], str]
    prepare: Callable[[Collection[str]], None]
    """Sees all of a text's new words first, since a translator is slow to start."""
    is_installed: Callable[[], bool]


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    """ISO 639-1, by which the identifier, the word frequencies and the engines know it too."""
    names: Mapping[str, str]
    """Its name in each language of the report's interface."""
    script: Script
    lemmatise: Callable[[str], LemmaInfo]
    """Takes a word with its spelling folded: in lower case, and without accents or apostrophes."""
    common_words: tuple[str, str]
    """To test an engine with: a word that even a small intranet holds, and one that unrelated results would lack."""
    country: str = ""
    """ISO 3166-1 in lower case: where engines are to search."""
    alphabet: str = ""
    """In lower case. Cyrillic languages are told apart by it."""
    lemmas_are_words: bool = False
    """Its lemmas can be shown and searched for, as stems cannot."""
    abbreviations: frozenset[str] = frozenset()
    """Words whose full stop does not end a sentence, even before a capital or a number."""
    encodings: tuple[str, ...] = ()
    """What it is saved in, besides Unicode. Each is one more way to misread a short text."""
    tesseract: str = ""
    """The models that read it, as `tesseract -l` takes them, its own first."""
    thesauri: tuple[str, ...] = ()
    """Tables of synonyms in `data/`."""
    headings: Headings = field(default_factory=Headings)
    boilerplate: Boilerplate = field(default_factory=Boilerplate)
    ibid: tuple[str, ...] = ()
    """Patterns, in lower case, for a citation that points to the one before."""
    block_pages: BlockPagePhrases = field(default_factory=BlockPagePhrases)
    translation: Translation | None = None

    @property
    def read_as(self) -> str:
        """The code of the language whose lemmas its words take: its own, unless it is translated."""
        return self.translation.into if self.translation else self.code
