"""Jobs for worker processes that go wrong in every way that a parser can."""

import os
import re
import signal
import time
from pathlib import Path


def work(job, progress=None):
    match job:
        case Exception():
            raise job
        case "pid":
            return os.getpid()
        case "steps":
            progress(1)
            progress(2)
        case "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        case "hang":
            re.match(r"(a+)+$", "a" * 80 + "b")
        case "nap":
            time.sleep(1)
        case "raise":
            raise ValueError("on purpose")
        case "print":
            print("noise", flush=True)
        case Path():
            job.write_text(f"{os.getpid()}\n")
            time.sleep(600)
    return job


def within_allowance(job, more_seconds):
    """Do the job as a reader of an empty file would, whose own allowance is shorter than a nap."""
    from detection.readers import allowance

    allowance.SECONDS = 0.1
    with allowance.allowance(0):
        allowance.allow_more(more_seconds)
        return work(job)
