"""The one way to run Python in child processes, each of which can crash or hang at the cost of one call.

`call_in_child` calls a function once, and a `WorkerPool` keeps its processes for further calls. The function must be
defined at the top of a module, and its arguments and its result must be picklable.

The pools of the standard library, and those built on them, either fork a process that has threads or run the
caller's script again in each worker. Neither suits a library that is called from scripts and notebooks.
"""

import contextlib
import math
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from importlib import import_module
from io import BufferedReader
from typing import IO, Any, Generic, Self, TypeVar, cast

from detection.errors import EXPECTED_ERRORS, CopytrailError, as_copytrail_error
from detection.progress import ProgressCallback
from detection.system import OWN_PROCESS_GROUP
from detection.time_limits import LAST_WORDS, send_last_words_to, time_limit

MOST_WORKERS = 8  # by default: each holds the language models, and more would wait for downloads or for the index
CALLS_PER_WORKER = 10_000  # then it is replaced, so that what parsers cache or leak does not add up over a long crawl

Result = TypeVar("Result")


class WorkerError(Exception):
    """The function raised, or its process died. The message is the traceback, if there is one."""

    def __init__(self, message: str, expected: CopytrailError | None = None, exit_code: int | None = None) -> None:
        """`expected` is what the function raised, if a user can act on it."""
        super().__init__(message)
        self.expected, self.exit_code = expected, exit_code
        self.last_line = message.strip().rpartition("\n")[2]


class WorkerTimeoutError(WorkerError):
    """The call ran out of time, and its process was ended."""


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def call_in_child(
    function: Callable[..., Result], *arguments: object, progress: ProgressCallback | None = None
) -> Result:
    """Call the function once in a new process, and return its result. Every failure is a `CopytrailError`."""
    with WorkerPool(function, 1) as pool:
        try:
            return pool.call(*arguments, progress=progress)
        except WorkerError as error:
            raise error.expected or CopytrailError(f"a worker process failed; please report it: {error}") from None


class Worker(Generic[Result]):
    """A child process that calls one function, a call at a time. It prints nothing, and dies with its parent."""

    def __init__(self, function: Callable[..., Result], seconds_per_call: float) -> None:
        self.calls = 0
        self._seconds = seconds_per_call
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, function.__module__, function.__name__, str(seconds_per_call)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Scrapyd puts the project on the path at run time. NumPy would start a thread a core in each worker.
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
            **OWN_PROCESS_GROUP,
        )

    def call(self, *arguments: object, progress: ProgressCallback | None = None) -> Result:
        """With `progress`, the function gets a callback as its last argument. Raising in `progress` ends the call."""
        if not self.calls and (greeting := self._receive())[0] != "ready":
            self.close()
            raise CopytrailError(f"a worker process cannot start ({greeting[1]}): free some memory, or install anew")
        self.calls += 1
        began = time.monotonic()
        try:
            with contextlib.suppress(OSError, ValueError):  # a dead worker shows in the reply
                _send(self.process.stdin, arguments, progress is not None)
            while (reply := self._receive())[0] == "progress" and progress:
                progress(reply[1])
        except BaseException:
            self.close()  # or the next caller would get this call's result
            raise
        match reply:
            case "result", result:
                return cast(Result, result)
            case "late", _:  # by the pool's limit, or by a shorter one that the function set itself
                seconds = min(round(time.monotonic() - began, 1), self._seconds or math.inf)
                raise WorkerTimeoutError(f"it took over {seconds:g} s")
            case "died", cause:
                raise WorkerError(cause, exit_code=self.process.returncode)
            case "error", _, None:
                self.close()  # an unexpected error may have left a library in any state
        raise WorkerError(*reply[1:])

    @property
    def is_usable(self) -> bool:
        return self.process.poll() is None and self.calls < CALLS_PER_WORKER

    def kill(self) -> None:
        """End the process from any thread. A call that is under way then fails."""
        self.process.kill()
        self.process.wait()

    def close(self) -> None:
        self.kill()
        with contextlib.suppress(OSError), self.process:  # closes its pipes
            pass

    def _receive(self) -> Any:
        replies = cast(BufferedReader, self.process.stdout)
        try:
            if replies.peek(1)[:1] == LAST_WORDS[:1]:  # no pickle begins so
                self.close()
                return "late", "it ran out of time"
            return pickle.load(replies)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.close()
            return "died", f"the worker died with code {self.process.returncode}"


class WorkerPool(Generic[Result]):
    """Workers for one function, which any thread may use. They start when they are needed, and `size` of them stay."""

    def __init__(self, function: Callable[..., Result], size: int, seconds_per_call: float = 0) -> None:
        self._start, self._size = partial(Worker, function, seconds_per_call), size
        self._threads = ThreadPoolExecutor(size, "worker")  # a thread feeds each process, whatever the caller is at
        self._idle: list[Worker[Result]] = []
        self._busy: set[Worker[Result]] = set()
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(self, *arguments: object, progress: ProgressCallback | None = None) -> Result:
        """Call the function at once, and wait for its result. Raises `WorkerError`."""
        with self.borrowed() as worker:
            return worker.call(*arguments, progress=progress)

    def submit(self, *arguments: object) -> Future[Result]:
        """Queue a call. Up to `size` of these run at once."""
        return self._threads.submit(self.call, *arguments)

    @contextlib.contextmanager
    def borrowed(self) -> Iterator[Worker[Result]]:
        """A worker for the caller alone, who may kill it."""
        with self._lock:
            if self._closed:
                raise WorkerError("the pool is closed")
            while self._idle and not self._idle[-1].is_usable:
                self._idle.pop().close()
            self._busy.add(worker := self._idle.pop() if self._idle else self._start())
        try:
            yield worker
        finally:
            with self._lock:
                self._busy.remove(worker)
                if worker.is_usable and len(self._idle) < self._size:
                    self._idle.append(worker)
                else:
                    worker.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.kill()  # whoever borrowed it is reading its pipe, and closes it
            while self._idle:
                self._idle.pop().close()
        self._threads.shutdown(cancel_futures=True)


def _send(pipe: IO[bytes] | None, *message: object) -> None:
    assert pipe is not None
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _serve(module: str, name: str, seconds: str) -> None:
    """The worker's side."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a service manager signals us all, and the parent decides
    # The pipes are moved away from the standard streams. A library that prints must not write among the results, and
    # on Windows one that looks at standard input while it loads would wait for the thread that is reading it.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    send_last_words_to(replies.fileno())
    reply = partial(_send, replies)
    try:
        function = getattr(import_module(module), name)
    except Exception as error:  # noqa: BLE001 - told to the parent
        return reply("error", repr(error))
    calls: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, calls), daemon=True).start()
    reply("ready")
    while True:
        arguments, with_progress = calls.get()
        try:
            with time_limit(float(seconds)) if float(seconds) else contextlib.nullcontext():
                answer: Any = "result", function(*arguments, *([partial(reply, "progress")] if with_progress else []))
        except Exception as error:  # noqa: BLE001 - told to the parent
            expected = as_copytrail_error(error) if isinstance(error, EXPECTED_ERRORS) else None
            answer = "error", traceback.format_exc(), expected
        reply(*answer)


def _listen(requests: IO[bytes], calls: queue.SimpleQueue[Any]) -> None:
    """Queue the calls. The pipe closes when the parent goes, even by `kill -9`, and the worker then goes too."""
    try:
        while True:
            calls.put(pickle.load(requests))
    finally:
        os._exit(0)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
