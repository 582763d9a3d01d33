"""The health rules. `status`, the dashboard and the Prometheus alerts all report these, so they cannot disagree."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from crawler.monitoring.figures import Pages, added, figures
from crawler.monitoring.runs import Run, State
from crawler.monitoring.snapshot import Snapshot
from crawler.monitoring.wording import counted, duration, moment

# Fewer would let one examiner's mistyped file names mark a machine that only checks as broken.
CHECKS_JUDGED = 5
CHECKS = "checks"
INDEX = "index"

Verdicts = Iterator[tuple[str, str]]
"""(subject, what is wrong with it) for each subject that a rule judged; the second is empty if nothing is."""


@dataclass(frozen=True)
class Verdict:
    rule: str
    subject: str
    problem: str


def _index_down(snapshot: Snapshot) -> Verdicts:
    yield INDEX, snapshot.index.error


def _no_recent_success(snapshot: Snapshot) -> Verdicts:
    for record in snapshot.watched:
        waited = snapshot.now - (record.last_success or record.first_started)
        if waited <= record.job.overdue_after:
            yield record.job.name, ""
        elif record.last_success:
            yield record.job.name, f"last succeeded {duration(waited)} ago, at {moment(record.last_success)} UTC"
        else:
            yield record.job.name, f"has not succeeded since it first ran, {duration(waited)} ago"
    if not snapshot.runs:
        yield "history", f"no run is recorded in {snapshot.home}; is that the COPYTRAIL_HOME that runs use?"
    if checks := snapshot.ended.get("", ())[:CHECKS_JUDGED]:
        enough = len(checks) == CHECKS_JUDGED or (not snapshot.jobs and len(checks) == len(snapshot.runs))
        failing = enough and all(run.state is not State.COMPLETE for run in checks)
        yield CHECKS, f"none of the last {counted(len(checks), 'check')} was complete" if failing else ""


def _last_run_failed(snapshot: Snapshot) -> Verdicts:
    for record in snapshot.watched:
        for run in snapshot.ended.get(record.job.name, ())[:1]:
            problems = {
                State.FAILED: f"run {run.id} failed: {run.message or 'see its log'}",
                State.KILLED: f"run {run.id} was killed at {moment(run.updated)} UTC",
            }
            yield record.job.name, problems.get(run.state, "")


def _too_many_errors(snapshot: Snapshot) -> Verdicts:
    checks = figures(added(run.counts for run in snapshot.recent_runs if not run.job)).pages
    for subject, pages in (*_latest_pages(snapshot), (CHECKS, checks)):
        yield subject, pages.tell_errors() if pages.too_many_errors else ""


def _engine_blocked(snapshot: Snapshot) -> Verdicts:
    for engine in snapshot.engines:
        problem = f"{engine.state}; it answered {engine.latest.answered} of {engine.latest.asked} in its last run"
        yield engine.name, "" if engine.state == "ok" else problem


def _nothing_indexed(snapshot: Snapshot) -> Verdicts:
    yield INDEX, "the index is empty" if snapshot.index.documents == 0 and any(snapshot.ended) else ""
    for record in snapshot.watched:
        # A run that carries on a pass may be left only a few dead links, or nothing, by those before it.
        runs = [run for run in snapshot.ended.get(record.job.name, ()) if not _only_leftovers(run)]
        if runs and runs[0].state not in (State.FAILED, State.KILLED):
            problem = f"run {runs[0].id} neither indexed a page nor found one unchanged"
            yield record.job.name, "" if runs[0].figures.pages.held else problem


def _only_leftovers(run: Run) -> bool:
    return bool(run.counts.get("frontier/resumed")) and run.reason == "finished" and not run.figures.pages.held


def _latest_pages(snapshot: Snapshot) -> Iterator[tuple[str, Pages]]:
    for record in snapshot.watched:
        for run in snapshot.ended.get(record.job.name, ())[:1]:
            yield record.job.name, run.figures.pages


RULES: dict[str, Callable[[Snapshot], Verdicts]] = {
    "index_down": _index_down,
    "no_recent_success": _no_recent_success,
    "last_run_failed": _last_run_failed,
    "too_many_errors": _too_many_errors,
    "engine_blocked": _engine_blocked,
    "nothing_indexed": _nothing_indexed,
}


def verdicts(snapshot: Snapshot) -> list[Verdict]:
    return [Verdict(name, subject, problem) for name, rule in RULES.items() for subject, problem in rule(snapshot)]


def failures(snapshot: Snapshot) -> list[Verdict]:
    return [verdict for verdict in verdicts(snapshot) if verdict.problem]
