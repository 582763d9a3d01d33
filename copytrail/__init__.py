"""copytrail finds where a text was copied from, and shows the evidence. docs/api.md describes these names."""

from copytrail.api import Library, compare
from copytrail.results import Added, Batch, Report
from detection.errors import CancelledError, CopytrailError, StorageError, UsageError
from detection.library.submissions import Failure
from detection.progress import Progress
from detection.readers.errors import UnreadableError

__all__ = [
    "Added", "Batch", "CancelledError", "CopytrailError", "Failure", "Library", "Progress", "Report", "StorageError",
    "UnreadableError", "UsageError", "compare",
]  # fmt: skip
