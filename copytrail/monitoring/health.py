"""The health rules. `status`, the dashboard and the Prometheus alerts all report these, so they cannot disagree."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from copytrail.monitoring.snapshot import Snapshot
from copytrail.monitoring.wording import counted, duration, moment
from crawler.history.counts import Pages, added, figures
from crawler.history.runs import Run, State

# Fewer would let one examiner's mistyped file names mark a machine that only checks as broken.
CHECKS_JUDGED = 5
CHECKS = "checks"
INDEX = "index"

RuleResults = Iterator[tuple[str, str]]
"""(subject, what is wrong with it) for each subject that a rule judged; the second is empty if nothing is."""


@dataclass(frozen=True)
class RuleResult:
    rule: str
    subject: str
    problem: str


def _index_down(snapshot: Snapshot) -> RuleResults:
    yield INDEX, snapshot.index.error


def _no_recent_success(snapshot: Snapshot) -> RuleResults:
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


def _last_run_failed(snapshot: Snapshot) -> RuleResults:
    for record in snapshot.watched:
        for run in snapshot.ended.get(record.job.name, ())[:1]:
            problems = {
                State.FAILED: f"run {run.id} failed: {run.message or 'see its log'}",
                State.KILLED: f"run {run.id} was killed at {moment(run.updated)} UTC",
            }
            yield record.job.name, problems.get(run.state, "")


def _too_many_errors(snapshot: Snapshot) -> RuleResults:
    checks = figures(added(run.counts for run in snapshot.recent_runs if not run.job)).pages
    for subject, pages in (*_latest_pages(snapshot), (CHECKS, checks)):
        yield subject, pages.describe_errors() if pages.too_many_errors else ""


def _engine_blocked(snapshot: Snapshot) -> RuleResults:
    for engine in snapshot.engines:
        problem = f"{engine.state}; it answered {engine.latest.answered} of {engine.latest.asked} in its last run"
        yield engine.name, "" if engine.state == "ok" else problem


def _nothing_indexed(snapshot: Snapshot) -> RuleResults:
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


RULES: dict[str, Callable[[Snapshot], RuleResults]] = {
    "index_down": _index_down,
    "no_recent_success": _no_recent_success,
    "last_run_failed": _last_run_failed,
    "too_many_errors": _too_many_errors,
    "engine_blocked": _engine_blocked,
    "nothing_indexed": _nothing_indexed,
}


def rule_results(snapshot: Snapshot) -> list[RuleResult]:
    return [RuleResult(name, subject, problem) for name, rule in RULES.items() for subject, problem in rule(snapshot)]


def failures(snapshot: Snapshot) -> list[RuleResult]:
    return [result for result in rule_results(snapshot) if result.problem]
