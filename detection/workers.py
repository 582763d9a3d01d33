"""Worker processes, each of which can crash or hang at the cost of one job.

The pools of the standard library, and those built on them, either fork a process that has threads or run the
caller's script again in each worker. Neither suits a library that is called from scripts and notebooks.
"""

import contextlib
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
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from importlib import import_module
from typing import IO, Any, Generic, TypeVar

from detection.errors import CopytrailError
from detection.progress import ProgressCallback

MOST_WORKERS = 8  # by default: each holds the language models, and more would wait for downloads or for the index
JOBS_PER_WORKER = 10_000  # then it is replaced, so that what parsers cache or leak does not add up over a long crawl

Job = TypeVar("Job")
Result = TypeVar("Result")


class JobError(Exception):
    """The job raised, or its worker died. The message ends with the cause."""


class JobTimeoutError(JobError):
    """The job ran out of time, and its worker was ended."""


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Worker(Generic[Result]):
    """A child process that calls one module-level function, a job at a time. It prints nothing, and dies with us."""

    def __init__(self, function: Callable[..., Result], seconds_per_job: float = 0) -> None:
        self.jobs = 0
        self._seconds = seconds_per_job
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, function.__module__, function.__name__, str(seconds_per_job)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Scrapyd puts the project on the path at run time. NumPy would start a thread a core in each worker.
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
            process_group=0,  # out of reach of the terminal's Ctrl-C
        )

    def run(self, job: object, progress: ProgressCallback | None = None) -> Result:
        """The function's result. With `progress`, the function gets a callback as its second argument."""
        if not self.jobs and (greeting := self._receive())[0] != "ready":
            self.close()
            raise CopytrailError(f"a worker process cannot start ({greeting[1]}): free some memory, or install anew")
        self.jobs += 1
        began = time.monotonic()
        with contextlib.suppress(OSError, ValueError):  # a dead worker shows in the reply
            _send(self.process.stdin, job, progress is not None)
        while (reply := self._receive())[0] == "progress" and progress:
            progress(reply[1])
        if reply[0] == "died" and 0 < self._seconds <= time.monotonic() - began:
            raise JobTimeoutError(f"it took over {self._seconds:g} s")
        if reply[0] != "result":
            raise JobError(reply[1])
        result: Result = reply[1]
        return result

    def close(self) -> None:
        self.process.kill()
        with contextlib.suppress(OSError), self.process:  # closes its pipes and waits for it
            pass

    def _receive(self) -> Any:
        try:
            return pickle.load(self.process.stdout)  # type: ignore[arg-type]
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.close()
            return "died", f"the worker died with code {self.process.returncode}"


class WorkerPool(Generic[Job, Result]):
    """Up to `size` workers for one function. They start when there is work for them."""

    def __init__(self, function: Callable[[Job], Result], size: int, seconds_per_job: float) -> None:
        self._start = partial(Worker, function, seconds_per_job)
        self._threads = ThreadPoolExecutor(size, "worker")  # a thread feeds each process, whatever the caller is at
        self._workers: dict[int, Worker[Result]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, job: Job) -> Future[Result]:
        return self._threads.submit(lambda: self._own_worker().run(job))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers.values():
                worker.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            worker.close()

    def _own_worker(self) -> Worker[Result]:
        with self._lock:
            if self._closed:
                raise JobError("the pool is closed")
            worker = self._workers.get(threading.get_ident())
            if worker is None or worker.process.poll() is not None or worker.jobs >= JOBS_PER_WORKER:
                if worker:
                    worker.close()
                worker = self._workers[threading.get_ident()] = self._start()
            return worker


def _send(pipe: IO[bytes] | None, *message: object) -> None:
    assert pipe is not None
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _serve(module: str, name: str, seconds: str) -> None:
    """The worker's side."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a service manager signals us all, and the parent decides
    # The system itself ends a job that is out of time, even one that is stuck in a library with the interpreter locked.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, (signal.SIGALRM,))
    reply = partial(_send, os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # a library that prints must not write among the results
    try:
        function = getattr(import_module(module), name)
    except Exception as error:  # noqa: BLE001 - told to the parent
        return reply("error", repr(error))
    jobs: queue.SimpleQueue[tuple[object, bool]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    reply("ready")
    while True:
        job, with_progress = jobs.get()
        signal.setitimer(signal.ITIMER_REAL, float(seconds))
        try:
            answer = "result", function(job, partial(reply, "progress")) if with_progress else function(job)
        except Exception:  # noqa: BLE001 - told to the parent
            answer = "error", traceback.format_exc()
        signal.setitimer(signal.ITIMER_REAL, 0)
        reply(*answer)


def _listen(jobs: queue.SimpleQueue[tuple[object, bool]]) -> None:
    """Queue the jobs. The pipe closes when the parent goes, even by `kill -9`, and the worker then goes too."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
