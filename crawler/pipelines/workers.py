"""Worker processes, each of which can crash or hang at the cost of one job.

The standard library's pool fails every job when one worker dies, and cannot end a job that hangs.
"""

import asyncio
import contextlib
import faulthandler
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import IO, Any, Generic, TypeVar, cast

from index.errors import CopytrailError

JOBS_PER_WORKER = 10_000  # then it is replaced, so that what parsers cache or leak does not add up over a long crawl

Job = TypeVar("Job")
Result = TypeVar("Result")


class JobError(Exception):
    """The job raised, or took its worker down."""


class JobTimeoutError(JobError):
    pass


class WorkerPool(Generic[Job, Result]):
    """Calls one module-level function in up to `size` processes, which start when there is work for them."""

    def __init__(self, function: Callable[[Job], Result], size: int, seconds_per_job: float) -> None:
        self._arguments = [function.__module__, function.__name__, str(seconds_per_job)]
        self._seconds = seconds_per_job
        self._threads = ThreadPoolExecutor(size, "worker")  # a thread feeds each process, whatever the reactor is at
        self._own = threading.local()
        self._processes: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        self._closed = False

    async def run(self, job: Job) -> Result:
        return await asyncio.wrap_future(self._threads.submit(self._run, job))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._processes:
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in list(self._processes):
            self._bury(process)

    def _run(self, job: Job) -> Result:
        process = getattr(self._own, "process", None)
        if process is None or process.poll() is not None or self._own.jobs >= JOBS_PER_WORKER:
            if process:
                self._bury(process)
            process = self._own.process = self._start()
            self._own.jobs = 0
        self._own.jobs += 1
        began = time.monotonic()
        try:
            _send(process.stdin, job)
            succeeded, result = _receive(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._bury(process)
            if time.monotonic() - began >= self._seconds:
                raise JobTimeoutError from None
            raise JobError(f"the worker died with code {process.returncode}") from None
        if not succeeded:
            raise JobError(result)
        return cast("Result", result)

    def _start(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise JobError("the pool is closed")
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, *self._arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                # Scrapyd puts the project on the path at run time. NumPy would start a thread a core in each worker.
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
                process_group=0,  # out of reach of the terminal's Ctrl-C
            )
            self._processes.add(process)
        try:
            ready, reason = _receive(process.stdout)
        except EOFError:
            ready, reason = False, f"exit code {process.wait()}"
        if not ready:
            self._bury(process)
            raise CopytrailError(f"a worker process cannot start ({reason}): free some memory, or install anew")
        return process

    def _bury(self, process: subprocess.Popen[bytes]) -> None:
        with self._lock:
            self._processes.discard(process)
        process.kill()
        with contextlib.suppress(OSError), process:  # closes its pipes and waits for it
            pass


def _send(pipe: IO[bytes] | None, value: object) -> None:
    assert pipe is not None
    pipe.write(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _receive(pipe: IO[bytes] | None) -> Any:
    assert pipe is not None
    return pickle.load(pipe)


def _serve(module: str, name: str, seconds: str) -> None:
    """The worker's side."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a service manager signals us all, and the parent decides
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library that prints must not write among the results
    try:
        function = getattr(import_module(module), name)
    except Exception as error:  # noqa: BLE001 - told to the parent
        _send(results, (False, repr(error)))
        return
    jobs: queue.SimpleQueue[object] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    _send(results, (True, None))
    while True:
        job = jobs.get()
        # Its watchdog is a C thread, so it also ends a job that is stuck in a library with the interpreter locked.
        faulthandler.dump_traceback_later(float(seconds), exit=True)
        try:
            answer = True, function(job)
        except Exception:  # noqa: BLE001 - told to the parent
            answer = False, traceback.format_exc()
        faulthandler.cancel_dump_traceback_later()
        _send(results, answer)


def _listen(jobs: queue.SimpleQueue[object]) -> None:
    """The pipe closes when the parent goes, even by `kill -9`, and then so does the worker, in mid-job too."""
    try:
        while True:
            jobs.put(_receive(sys.stdin.buffer))
    finally:
        os._exit(0)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
