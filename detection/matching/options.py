"""What a user can choose about matching. Every other threshold is fixed, so that two checks are comparable."""

from dataclasses import dataclass
from pathlib import Path

from detection.errors import UsageError

METHODS = ("sentences", "units", "blocks")


@dataclass(frozen=True)
class MatchOptions:
    method: str = "sentences"
    max_missing: int | None = None
    """The plain µ of the sentence rule: how many of a sentence's words its source may lack."""
    thesauri: tuple[Path, ...] = ()
    """The user's own synonyms, beside the shipped ones."""
    unit_length: int = 13
    """The least number of characters in a unit of the `units` method."""
    block_characters: int = 6
    block_words: int = 4
    """The shortest matching block: in Chinese, and in scripts that use spaces."""
    semantic_model: str | None = None
    """A sentence model's name on Hugging Face, or its folder. It gives a second opinion on meaning."""

    @property
    def is_default(self) -> bool:
        """Otherwise it is a published method, which is to give its customary figures and so knows no exceptions."""
        return self.method == "sentences" and self.max_missing is None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UsageError(f"there is no method {self.method!r}: choose one of {', '.join(METHODS)}")
        if self.max_missing is not None and self.max_missing < 0:
            raise UsageError("max-missing counts words, so it cannot be negative")
        if self.max_missing is not None and self.method != "sentences":
            raise UsageError(f"max-missing belongs to the method 'sentences', not {self.method!r}")
        if self.semantic_model and not self.is_default:
            raise UsageError(
                "the sentence model belongs to the default method: unset COPYTRAIL_SEMANTIC to use another"
            )
        if min(self.unit_length, self.block_characters, self.block_words) < 1:
            raise UsageError("the lengths of units and blocks must be at least 1")
