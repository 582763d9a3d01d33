"""What the process's exit code means, for `copytrail` and `scrapy crawl` alike."""

from enum import IntEnum


class ExitCode(IntEnum):
    """Finding borrowed text is not an error."""

    COMPLETE = 0
    FAILED = 1
    WRONG_USAGE = 2
    INCOMPLETE = 3
