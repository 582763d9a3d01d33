"""What `copytrail status` prints: lines for a person, or JSON for a script."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from copytrail.monitoring.health import failures
from copytrail.monitoring.snapshot import RECENT, Snapshot
from copytrail.monitoring.wording import counted, duration, file_size, listed, moment, shares
from crawler.history.runs import Run, State

FORMAT = 1


def as_lines(snapshot: Snapshot, most_runs: int) -> Iterator[str]:
    failing = failures(snapshot)
    yield f"UNHEALTHY: {counted(len(failing), 'problem')}" if failing else "Healthy"
    told = [((one.rule, f"{one.subject}: {one.problem}"), ("", f"To mend it, {one.remedy}.")) for one in failing]
    yield from _table([("", *row) for rows in told for row in rows], "<<<")

    index = snapshot.index
    size = "no answer" if index.documents is None else counted(index.documents, "document")
    yield ""
    yield "Index: " + ", ".join(filter(None, (size, file_size(index.bytes) if index.bytes else "", index.location)))
    for record in snapshot.watched:
        success = f"{duration(snapshot.now - record.last_success)} ago" if record.last_success else "never"
        yield f"Job {record.job.name}: last success {success}"
    if snapshot.recent.pages.failed:
        yield f"Failed pages, last {duration(RECENT)}: {listed(snapshot.recent.pages.failed)}"
    if snapshot.recent.extractors:
        yield f"Extractors, last {duration(RECENT)}: {shares(snapshot.recent.extractors)}"

    if snapshot.engines:
        rows = [(f"Engine, last {duration(RECENT)}", "State", "Asked", "Answered", "Blocked", "Latency")]
        for engine in snapshot.engines:
            asked, answered, blocked = engine.recent.asked, engine.recent.answered, engine.recent.blocked
            latency = f"{engine.recent.latency:.2f} s"
            rows.append((engine.name, engine.state, f"{asked:,}", f"{answered:,}", f"{blocked:,}", latency))
        yield ""
        yield from _table(rows, "<<>>>>")

    if runs := snapshot.shown(most_runs):
        heads = ("Run", "Job", "State", "Started, UTC", "Took", "Fetched", "Indexed", "Unchanged", "Failed", "Reason")
        yield ""
        yield from _table([heads, *(_row(run, snapshot.state_of(run)) for run in runs)], "><<<>>>>><")


def as_json(snapshot: Snapshot, most_runs: int) -> dict[str, Any]:
    failing = failures(snapshot)
    return {
        "format": FORMAT,
        "healthy": not failing,
        "problems": [{"rule": f.rule, "subject": f.subject, "message": f.problem, "remedy": f.remedy} for f in failing],
        "index": asdict(snapshot.index),
        "jobs": [
            {
                "name": record.job.name,
                "last_success": _iso(record.last_success) if record.last_success else None,
                "overdue_after_seconds": record.job.overdue_after,
            }
            for record in snapshot.watched
        ],
        "engines": {engine.name: {"state": engine.state, **asdict(engine.recent)} for engine in snapshot.engines},
        "runs": [
            {
                "id": run.id,
                "spider": run.spider,
                "job": run.job or None,
                "pid": run.pid,
                "state": run.state,
                "frozen": run.is_frozen(snapshot.now),
                "finish_reason": run.reason or None,
                "message": run.message or None,
                "started": _iso(run.started),
                "updated": _iso(run.updated),
                **asdict(run.figures),
            }
            for run in snapshot.shown(most_runs)
        ],
    }


def _iso(seconds: float) -> str:
    return moment(seconds, "%Y-%m-%dT%H:%M:%SZ")


def _row(run: Run, state: str) -> Sequence[str]:
    pages = run.figures.pages
    numbers = [f"{number:,}" for number in (pages.fetched, pages.indexed, pages.unchanged, pages.lost)]
    reason = f"process {run.pid}" if run.state is State.RUNNING else run.message or run.reason
    return (str(run.id), run.job or run.spider, state, moment(run.started), duration(run.seconds), *numbers, reason)


def _table(rows: Sequence[Sequence[str]], alignments: str) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, alignments, widths, strict=True)
        yield "  ".join(f"{cell:{alignment}{width}}" for cell, alignment, width in cells).rstrip()
