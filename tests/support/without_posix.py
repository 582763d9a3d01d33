"""Take away what Windows lacks, in a process and in all its children.

Only the project's modules lose it. Libraries keep it, since on Windows they have other code to run instead.
"""

import builtins
import sys
import types
import warnings
from functools import cache
from pathlib import Path

PACKAGES = ("copytrail", "crawler", "detection", "index")
MODULES = {"fcntl", "grp", "posix", "pty", "pwd", "resource", "syslog", "termios", "tty"}
NAMES = {
    "os": """O_CLOEXEC O_DIRECTORY O_NOFOLLOW O_NONBLOCK O_TMPFILE chown fchmod fchown fdatasync fork getegid geteuid
        getgid getloadavg getpgid getpriority getuid killpg lockf mkfifo nice pread pwrite register_at_fork
        sched_getaffinity setpgid setpriority setsid statvfs sysconf uname wait wait4""",
    "signal": """ITIMER_REAL SIGALRM SIGBUS SIGCHLD SIGCONT SIGHUP SIGKILL SIGPIPE SIGQUIT SIGSTOP SIGTRAP SIGUSR1
        SIGUSR2 SIGXCPU SIG_BLOCK SIG_UNBLOCK alarm pause pthread_kill pthread_sigmask setitimer""",
    "select": "epoll poll",
    "socket": "AF_UNIX SO_REUSEPORT",
    "time": "clock_gettime tzset",
}


def variables(folder):
    """For the environment of the first process. Python runs `sitecustomize` at the start of each."""
    folder.mkdir()
    (folder / "sitecustomize.py").write_bytes(Path(__file__).read_bytes())
    return {"PYTHONPATH": str(folder), "PYTHONWARNDEFAULTENCODING": "1"}


@cache
def _reduced(name):
    module, absent = types.ModuleType(name), NAMES[name].split()
    vars(module).update({key: value for key, value in vars(sys.modules[name]).items() if key not in absent})
    return module


def _import(name, globals=None, locals=None, fromlist=(), level=0, real=builtins.__import__):
    is_ours = ((globals or {}).get("__package__") or "").partition(".")[0] in PACKAGES
    if is_ours and name in MODULES:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    module = real(name, globals, locals, fromlist, level)
    return _reduced(name) if is_ours and name in NAMES else module


if __name__ == "sitecustomize":
    builtins.__import__ = _import
    # Text is not UTF-8 by default on Windows.
    warnings.filterwarnings("ignore", category=EncodingWarning)
    warnings.filterwarnings("error", category=EncodingWarning, module=rf"({'|'.join(PACKAGES)})\.")
