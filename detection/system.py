"""All that depends on the operating system. No other module may count on what only POSIX or only Windows has.

`make lint` holds the others to that, by checking their types as Windows would see them.
"""

import errno
import io
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

try:
    import resource
except ImportError:
    HAS_RESOURCE_LIMITS = False
else:
    HAS_RESOURCE_LIMITS = True

IS_WINDOWS = sys.platform == "win32"

OWN_PROCESS_GROUP: dict[str, Any] = (
    {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP} if IS_WINDOWS else {"process_group": 0}
)
"""Arguments for `Popen` that put a child out of reach of the terminal's Ctrl-C."""
EXITS_AT_A_LIMIT = [
    -getattr(signal, name) for name in ("SIGXCPU", "SIGABRT", "SIGTRAP", "SIGILL") if hasattr(signal, name)
]
"""How a process ends when its processor time has run out, or a library in it has been refused memory."""

PAUSES_WHILE_IN_USE = (0.05, 0.1, 0.25, 0.5, 1.0, 2.0)
_IN_USE = (5, 32)  # Windows' ERROR_ACCESS_DENIED and ERROR_SHARING_VIOLATION
_REFUSED_IN_NAMES = re.compile(r'[\x00-\x1f<>:"/\\|?*]|[. ]$')
_DEVICE = re.compile(r"(?:CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(?:COM|LPT)[0-9¹²³]) *(?=\.|$)", re.IGNORECASE)


def give_way() -> None:
    """Other processes get the processor first, and if memory runs out, Linux ends this one and not them."""
    if hasattr(os, "nice"):
        os.nice(5)
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_bytes(b"1000")


@contextmanager
def resource_limits(seconds: float, memory: float) -> Iterator[None]:
    """Allow the block so much processor time, and so many more bytes. It needs `HAS_RESOURCE_LIMITS`."""
    before = {kind: resource.getrlimit(kind) for kind in (resource.RLIMIT_CPU, resource.RLIMIT_DATA)}
    _set_limit(resource.RLIMIT_CORE, 0)
    _set_limit(resource.RLIMIT_CPU, time.process_time() + seconds + 1)
    with suppress(OSError):  # only Linux tells what is in use, or would enforce the limit
        in_use = int(Path("/proc/self/statm").read_bytes().split()[5]) * resource.getpagesize()
        _set_limit(resource.RLIMIT_DATA, in_use + memory)
    try:
        yield
    finally:
        for kind, limits in before.items():
            resource.setrlimit(kind, limits)


def raise_resource_limits(seconds: float, memory: float) -> None:
    for kind, more in ((resource.RLIMIT_CPU, seconds), (resource.RLIMIT_DATA, memory)):
        if (soft := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            _set_limit(kind, soft + more)


def _set_limit(kind: int, amount: float) -> None:
    hard = resource.getrlimit(kind)[1]
    resource.setrlimit(kind, (int(amount) if hard == resource.RLIM_INFINITY else min(int(amount), hard), hard))


def unnamed_file(folder: Path, mode: int) -> int | None:
    """A file that goes with its process, even if that is killed. Only Linux has them, and not on every file system."""
    with suppress(AttributeError, OSError):
        return os.open(folder, os.O_WRONLY | os.O_TMPFILE, mode) if os.path.isdir("/proc/self/fd") else None
    return None


def give_name(unnamed: int, path: Path) -> None:
    os.link(f"/proc/self/fd/{unnamed}", path, src_dir_fd=unnamed)  # only so does Python follow the link


def set_mode(descriptor: int, mode: int) -> None:
    """On Windows, a file has the permissions of its folder."""
    if hasattr(os, "fchmod") and not IS_WINDOWS:
        os.fchmod(descriptor, mode)


def once_closed(change: Callable[[], object]) -> None:
    """Replace or delete a file. Windows refuses while any process has it open, as a virus scanner does for a moment."""
    for pause in PAUSES_WHILE_IN_USE:
        try:
            change()
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
            name = error.filename2 or error.filename
            time.sleep(pause)
        else:
            return
    raise PermissionError(errno.EACCES, "it is open in another program, or read-only", name)


def allowed_name(name: str) -> str:
    """A file's name as this system can store it. To Windows, `a:b` is on a drive, and `nul.txt` is a device."""
    if not IS_WINDOWS:
        return name
    name = _REFUSED_IN_NAMES.sub("_", name)
    return f"_{name}" if _DEVICE.match(name) else name


def print_in_unicode() -> None:
    """Windows would write to a file or a pipe in its old code page, which lacks most scripts."""
    if IS_WINDOWS and "PYTHONIOENCODING" not in os.environ:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def is_broken_pipe(error: OSError) -> bool:
    """Whether a write failed because its reader has gone. Windows calls that an invalid argument."""
    return isinstance(error, BrokenPipeError) or (IS_WINDOWS and error.errno == errno.EINVAL)
