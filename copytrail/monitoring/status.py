"""What `copytrail status` prints: lines for a person, or JSON for a script."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from copytrail.monitoring.health import failures
from copytrail.monitoring.service import ServiceState
from copytrail.monitoring.snapshot import RECENT, Snapshot
from copytrail.monitoring.wording import ago, counted, duration, file_size, listed, moment, shares
from crawler.history.phrases import phrase
from crawler.history.runs import Run, State

FORMAT = 1


def as_lines(snapshot: Snapshot, most_runs: int) -> Iterator[str]:
    failing = failures(snapshot)
    yield f"UNHEALTHY: {counted(len(failing), 'problem')}" if failing else "Healthy"
    told = [
        ((one.rule, f"{one.subject}: {one.problem}"), ("", phrase("to_mend", remedy=one.remedy))) for one in failing
    ]
    yield from _table([("", *row) for rows in told for row in rows], "<<<")
    if snapshot.is_new:
        yield phrase("nothing_yet", home=snapshot.home)

    index = snapshot.index
    size = "no answer" if index.documents is None else counted(index.documents, "document")
    yield ""
    yield "Index: " + ", ".join(filter(None, (size, file_size(index.bytes) if index.bytes else "", index.location)))
    for record in snapshot.watched:
        success = ago(snapshot.now - record.last_success) if record.last_success else "never"
        yield f"Job {record.job.name}: last success {success}"
    if snapshot.recent.pages.failed:
        yield f"Failed pages, last {duration(RECENT)}: {listed(snapshot.recent.pages.failed)}"
    if snapshot.recent.extractors:
        yield f"Extractors, last {duration(RECENT)}: {shares(snapshot.recent.extractors)}"

    if snapshot.service:
        yield ""
        yield from _service_lines(snapshot.service, snapshot.now)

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
        "service": _service_json(snapshot.service, snapshot.now) if snapshot.service else None,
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


def _service_lines(service: ServiceState, now: float) -> Iterator[str]:
    if service.error:
        yield "Queue: no answer"
        return
    oldest = f"; the oldest has waited {duration(service.longest_wait(now))}" if service.waiting else ""
    yield f"Queue: {service.waiting:,} waiting, {service.running:,} running{oldest}"
    yield f"Workers: {len(service.running_workers) or 'none'} running"
    rows = [(w.host, str(w.pid), w.state, f"{w.jobs} of {w.size}", ago(now - w.seen)) for w in service.workers]
    if rows:
        yield from _table([("Machine", "Process", "State", "Jobs", "Last seen"), *rows], "<><><")


def _service_json(service: ServiceState, now: float) -> dict[str, Any]:
    known = {
        "waiting": service.waiting,
        "running": service.running,
        "oldest_job_age_seconds": round(service.longest_wait(now), 1),
        "workers": [
            {
                "host": worker.host,
                "pid": worker.pid,
                "state": worker.state,
                "jobs": worker.jobs,
                "size": worker.size,
                "started": _iso(worker.started),
                "seen": _iso(worker.seen),
            }
            for worker in service.workers
        ],
    }
    return {**(dict.fromkeys(known) if service.error else known), "error": service.error}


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
