"""Exit codes, for `copytrail` and `scrapy crawl` alike, and how an error becomes one line and one of them."""

import io
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum

from copytrail.cli.terminal import discard, say
from detection.errors import EXPECTED_ERRORS, UsageError, as_copytrail_error


class ExitCode(IntEnum):
    """How a command ended. Finding borrowed text is not an error."""

    COMPLETE = 0
    FAILED = 1
    WRONG_USAGE = 2
    INCOMPLETE = 3
    INTERRUPTED = 130  # what shells report for Ctrl-C


@contextmanager
def if_interrupted(note: Callable[[], str]) -> Iterator[None]:
    """Has `run_command` print this note, if the user stops the command here."""
    try:
        yield
    except KeyboardInterrupt as interruption:
        interruption.add_note(note())
        raise


def run_command(command: Callable[[], ExitCode]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal or a pipe may not take every script
        sys.stdout.reconfigure(errors="backslashreplace")
    on_sigterm = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return command()
    except BrokenPipeError:
        discard(sys.stdout)  # the reader of a list or an export has gone
        return ExitCode.FAILED
    except EXPECTED_ERRORS as error:
        say(f"copytrail: {error}", error=True)
        return ExitCode.WRONG_USAGE if isinstance(as_copytrail_error(error), UsageError) else ExitCode.FAILED
    except KeyboardInterrupt as interruption:  # its notes say what was left undone
        say(". ".join(["copytrail: interrupted", *getattr(interruption, "__notes__", ())]), error=True)
        return ExitCode.INTERRUPTED
    except Exception as error:  # noqa: BLE001 - a fault in the program
        traceback.print_exc()
        say(f"copytrail: internal error ({error!r}); please report it, with the traceback", error=True)
        return ExitCode.FAILED
    finally:
        signal.signal(signal.SIGTERM, on_sigterm)
