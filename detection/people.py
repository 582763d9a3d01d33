"""Whether two authors are one person. A guess must neither accuse nor excuse, so a mere likeness is `unconfirmed`."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import permutations, product, zip_longest
from typing import Literal, NamedTuple, Self

from detection.provenance import GIVEN_ID, SELF_DECLARED
from index.records import Provenance, folded_name, parted_names

Identity = Literal["same", "unconfirmed", "different"]

PERSON = "person:"
"""The id of a person's record in the web service. One person may have two records, in two courses."""
MOODLE, MOODLE_GROUP = "moodle:", "moodle-group:"
"""Moodle numbers its participants afresh for each assignment."""
CANVAS, BLACKBOARD = "canvas:", "blackboard:"
STABLE_IDS = (GIVEN_ID, CANVAS, BLACKBOARD)
"""The kinds of id that a person keeps from one course to the next."""
SAME_AS = " = "
"""Parts the spellings of one name, as in a library's catalogue: `Ли Вэй = Li Wei`."""
LONGEST_REORDERED = 4
"""Words of a name whose every order is tried against a name without spaces, such as Canvas gives."""

_NUMBER = re.compile(r" \(([^()]*\d[^()]*)\)$")
_WORD = re.compile(r"[^\W_]+")


class Author(NamedTuple):
    """One of a document's authors."""

    name: str
    ids: tuple[str, ...] = ()
    collection: str = ""
    course: str = ""

    def id(self, *kinds: str) -> str:
        """Its id of the first of these kinds that it has, or nothing."""
        return next((one for kind in kinds for one in self.ids if one.startswith(kind)), "")

    @property
    def key(self) -> str:
        """What an examiner's answer about this author is filed under. The name cannot be read from it."""
        known_by = self.id(*STABLE_IDS) or f"{folded_name(bare_name(self.name) if self.ids else self.name)} {self.ids}"
        return self.id(PERSON) or hashlib.sha256(known_by.encode(errors="replace")).hexdigest()[:32]


@lru_cache(maxsize=4096)
def authors_of(provenance: Provenance) -> tuple[Author, ...]:
    """Those that somebody has vouched for."""
    names = [] if provenance.author_id == SELF_DECLARED else parted_names(provenance.author)
    places = folded_name(provenance.collection), folded_name(provenance.course)
    pairs = zip_longest(names, provenance.author_id.split(";")[: len(names)], fillvalue="")
    return tuple(Author(name, tuple(ids.split()), *places) for name, ids in pairs)


def named(authors: Iterable[Author]) -> Provenance:
    """The reverse of `authors_of`, for the names and the ids."""
    authors = list(authors)
    ids = "; ".join(" ".join(one.ids) for one in authors)
    return Provenance("; ".join(one.name for one in authors), ids if ids.strip("; ") else "")


@dataclass(frozen=True)
class People:
    """What examiners have answered about who is who. Authors go by their keys."""

    first_keys: Mapping[str, str] = field(default_factory=dict)
    """For each key, one that stands for all that were confirmed to be the same person."""
    apart: frozenset[frozenset[str]] = frozenset()

    @classmethod
    def of(cls, answers: Iterable[tuple[str, str, bool]]) -> Self:
        """Each answer is two keys, and whether they are one person."""
        answers = list(answers)
        groups: dict[str, set[str]] = {}
        for one, other, is_same in answers:
            if is_same:
                group = groups.get(one, {one}) | groups.get(other, {other})
                groups.update(dict.fromkeys(group, group))
        firsts = {key: min(group) for key, group in groups.items()}
        apart = ((firsts.get(one, one), firsts.get(other, other)) for one, other, is_same in answers if not is_same)
        return cls(firsts, frozenset(map(frozenset, apart)))

    def identity(self, one: Author, other: Author) -> Identity:
        """The first rule that applies decides. Of a name with several spellings, any one will do."""
        rules: tuple[Callable[[Author, Author], Identity | None], ...] = (
            _by_stable_id,
            _by_moodle_number,
            self._by_answer,
            _by_typed_number,
            _by_name,
        )
        verdict = next(filter(None, (rule(one, other) for rule in rules)), None)
        return verdict or ("unconfirmed" if are_alike(one.name, other.name) else "different")

    def pairs(self, one: Provenance, other: Provenance, identity: Identity) -> Iterator[tuple[Author, Author]]:
        """The pairs of an author of each that have this identity."""
        return (pair for pair in product(authors_of(one), authors_of(other)) if self.identity(*pair) == identity)

    def share_an_author(self, one: Provenance, other: Provenance) -> bool | None:
        """Whether that is proved. None if the authors of either are unknown."""
        return any(self.pairs(one, other, "same")) if authors_of(one) and authors_of(other) else None

    def are_one_work(self, one: Provenance, other: Provenance) -> bool:
        """Whether two texts are proved to be versions of one work: the same people's, for the same assignment."""
        if one.work and one.work == other.work:
            return True
        same = list(self.pairs(one, other, "same"))
        numbers = ({ours.id(MOODLE), theirs.id(MOODLE)} - {""} for ours, theirs in same)
        return (
            bool(same)
            and {ours for ours, _ in same} == set(authors_of(one))
            and {theirs for _, theirs in same} == set(authors_of(other))
            and folded_name(one.collection) == folded_name(other.collection)
            and not _differ(one.course, other.course)
            and all(len(some) < 2 for some in numbers)
        )

    def answer_on(self, keys: tuple[str, str]) -> Identity | None:
        firsts = frozenset(self.first_keys.get(key, key) for key in keys)
        return "same" if len(firsts) == 1 else "different" if firsts in self.apart else None

    def _by_answer(self, one: Author, other: Author) -> Identity | None:
        if one.id(PERSON) and one.id(PERSON) == other.id(PERSON):
            return "same"
        has_answers = self.first_keys or self.apart
        return self.answer_on((one.key, other.key)) if has_answers and one.key != other.key else None


def _by_stable_id(one: Author, other: Author) -> Identity | None:
    for kind in STABLE_IDS:
        if one.id(kind) and other.id(kind):
            return "same" if one.id(kind) == other.id(kind) else "different"
    return None


def _by_moodle_number(one: Author, other: Author) -> Identity | None:
    """It means something only within one assignment. Since that may not be named, the name must bear the number out.

    Namesakes in one download have their numbers in their names.
    """
    ours, theirs = one.id(MOODLE, MOODLE_GROUP), other.id(MOODLE, MOODLE_GROUP)
    if not (ours and theirs) or _differ(one.collection, other.collection) or _differ(one.course, other.course):
        return None
    if ours.partition(":")[2] == theirs.partition(":")[2]:
        are_in_one_class = one.collection and other.collection
        return "same" if are_alike(one.name, other.name) else "unconfirmed" if are_in_one_class else None
    are_in_one_download = not (one.collection or other.collection) and all(
        _NUMBER.search(it.name) for it in (one, other)
    )
    return "different" if (one.collection and other.collection) or are_in_one_download else None


def _by_typed_number(one: Author, other: Author) -> Identity | None:
    """`Li Wei (1)` and `Li Wei (2)` were told apart by whoever typed them."""
    numbers = {found[1] for each in (one, other) if not each.ids and (found := _NUMBER.search(each.name))}
    return "different" if len(numbers) == 2 else None


def _by_name(one: Author, other: Author) -> Identity | None:
    """A name proves identity if the operator gave both, or within one course. A group's name is no person's."""
    if spellings(one.name).isdisjoint(spellings(other.name)) or one.id(MOODLE_GROUP) or other.id(MOODLE_GROUP):
        return None
    if all(id_.startswith((GIVEN_ID, BLACKBOARD)) for id_ in (*one.ids, *other.ids)):  # Blackboard's names are ids
        return "same"
    if one.id(PERSON) and other.id(PERSON):  # the service has gone by the name already, and could not be sure
        return None
    is_in_one_class = one.collection == other.collection != "" and not _differ(one.course, other.course)
    return "same" if is_in_one_class or one.course == other.course != "" else None


def may_be_one_work(one: Provenance, other: Provenance) -> bool:
    """Whether nothing that is known of two texts at one path sets them apart."""
    is_elsewhere = _differ(one.collection, other.collection) or _differ(one.course, other.course)
    has_one_name = folded_name(one.author) == folded_name(other.author) and any(
        People().pairs(one, other, "unconfirmed")
    )
    return not is_elsewhere and (has_one_name or People().share_an_author(one, other) is not False)


def work_key(provenance: Provenance) -> str:
    """What one work's files and versions have in common, or nothing if that is unknown."""
    keys = sorted(author.key for author in authors_of(provenance))
    places = folded_name(provenance.collection), folded_name(provenance.course)
    return provenance.work or ("\n".join((*keys, *places)) if keys else "")


def bare_name(name: str) -> str:
    """Without the number that tells it from a namesake's."""
    return _NUMBER.sub("", name)


def are_namesakes(one: str, other: str) -> bool:
    return folded_name(bare_name(one)) == folded_name(bare_name(other))


def are_alike(one: str, other: str) -> bool:
    """Whether one person could be called both: in another order, with initials, or without a middle name or spaces."""
    return any(_are_spelt_alike(*pair) for pair in product(one.split(SAME_AS), other.split(SAME_AS)))


def spellings(name: str) -> set[str]:
    """Folded, for comparing."""
    return set(map(folded_name, name.split(SAME_AS)))


def _are_spelt_alike(one: str, other: str) -> bool:
    fewer, more = sorted(map(_words, (one, other)), key=len)
    if len(fewer) < 2:
        return len(more) <= LONGEST_REORDERED and "".join(fewer) in map("".join, permutations(more))
    shared = set(fewer) & set(more)
    abridged = {word for word, other in product(fewer, set(more) - shared) if _abridges(word, other)}
    return any(len(word) > 1 for word in shared) and set(fewer) == shared | abridged


def _abridges(word: str, other: str) -> bool:
    return word.isalpha() and (word == other[0] or other == word[0])


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(folded_name(bare_name(name))))


def _differ(one: str, other: str) -> bool:
    """Of two names of a collection or of a course, either of which may be unknown."""
    return bool(one and other) and folded_name(one) != folded_name(other)
