"""The health rules. `status`, the dashboard and the Prometheus alerts all report these, so they cannot disagree."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from copytrail.monitoring.snapshot import Snapshot
from copytrail.monitoring.wording import duration, moment
from crawler.history.causes import engine_cause, engine_remedy, page_remedy
from crawler.history.counts import Pages, added, figures
from crawler.history.phrases import phrase, term
from crawler.history.runs import INPUT_AT_FAULT, SILENT_AFTER, CrawlJobRecord, Run, State

# Fewer would let a bad hour on the web mark a machine that only checks as broken.
CHECKS_JUDGED = 5
QUEUE_STALLED_AFTER = 5 * 60
"""An idle worker takes a job within a second. This leaves room for a backup that holds the database."""
CHECKS, INDEX, SERVICE = (term("subject", name) for name in ("checks", "index", "service"))


class Finding(NamedTuple):
    """What a rule says of one subject. Doing as the remedy says makes the rule pass."""

    subject: str
    problem: str = ""
    remedy: str = ""


@dataclass(frozen=True)
class RuleResult:
    rule: str
    subject: str
    problem: str
    remedy: str


def _index_down(snapshot: Snapshot) -> Iterator[Finding]:
    error = snapshot.index.error
    yield Finding(INDEX, error and phrase("index_down", error=error), phrase("mend_index"))


def _database_down(snapshot: Snapshot) -> Iterator[Finding]:
    if service := snapshot.service:
        yield Finding(SERVICE, service.error and phrase("database_down", error=service.error), phrase("mend_database"))


def _no_worker(snapshot: Snapshot) -> Iterator[Finding]:
    """A service that is switched off, with nothing left to do, needs no worker."""
    if not (service := snapshot.service) or service.error:
        return
    if service.running_workers or not (service.waiting or service.running or service.is_serving):
        yield Finding(SERVICE)
    elif service.waiting:
        waited = duration(service.longest_wait(snapshot.now))
        yield Finding(
            SERVICE, phrase("no_worker_for_jobs", count=service.waiting, time=waited), phrase("mend_no_worker")
        )
    else:
        yield Finding(SERVICE, phrase("no_worker"), phrase("mend_no_worker"))


def _queue_stalled(snapshot: Snapshot) -> Iterator[Finding]:
    """A long queue is no fault while it moves. Workers that stand idle beside it are."""
    if not (service := snapshot.service) or service.error:
        return
    first_start = min((worker.started for worker in service.running_workers), default=snapshot.now)
    idle = min(service.longest_wait(snapshot.now), snapshot.now - max(service.last_taken, first_start))
    if service.running or idle <= QUEUE_STALLED_AFTER:
        yield Finding(SERVICE)
    else:
        yield Finding(
            SERVICE, phrase("queue_stalled", count=service.waiting, time=duration(idle)), phrase("mend_queue")
        )


def _no_recent_success(snapshot: Snapshot) -> Iterator[Finding]:
    for record in snapshot.watched:
        yield _overdue(record, snapshot)
    if checks := [run for run in snapshot.ended.get("", ()) if _tells_of_installation(run)][:CHECKS_JUDGED]:
        never_worked = len(checks) == len(snapshot.runs) and all(run.state is State.FAILED for run in checks)
        if (len(checks) == CHECKS_JUDGED or never_worked) and all(run.state is not State.COMPLETE for run in checks):
            code = "checks_failed" if len(checks) > 1 else "check_failed"
            yield Finding(CHECKS, phrase(code, count=len(checks), ending=_ending(checks[0])), phrase("mend_checks"))
        else:
            yield Finding(CHECKS)


def _overdue(record: CrawlJobRecord, snapshot: Snapshot) -> Finding:
    name, waited = record.job.name, snapshot.now - (record.last_success or record.first_started)
    if waited <= record.job.overdue_after:
        return Finding(name)
    if record.last_success:
        problem = phrase("last_succeeded", time=duration(waited), moment=moment(record.last_success))
    else:
        problem = phrase("never_succeeded", time=duration(waited))
    last = next((run for run in snapshot.runs if run.job == name), None)
    if last and last.state is State.RUNNING:
        return Finding(name, phrase("still_going", problem=problem, run=str(last.id)), phrase("mend_slow_job"))
    if last and last.state is not State.COMPLETE:
        problem = phrase("its_last_run", problem=problem, ending=_ending(last))
        return Finding(name, problem, _then_run_again(phrase("mend_cause")))
    return Finding(name, phrase("not_started", problem=problem), phrase("mend_timer", job=name))


def _tells_of_installation(check: Run) -> bool:
    """Not if a student's file or a person cut it short, nor if an engine did, which has a rule of its own."""
    by_engine = any(not replies.went_well for replies in check.figures.engines.values())
    by_person = check.state is State.CANCELLED or check.reason == "interrupted"
    has_other_cause = check.counts.get(INPUT_AT_FAULT) or by_person or by_engine
    return check.state in (State.COMPLETE, State.KILLED) or not has_other_cause


def _ending(run: Run) -> str:
    """An interrupted run's message is only its reason, which has a wording."""
    return term("reason", run.message) or phrase("ending", state=term("state", run.state))


def _then_run_again(remedy: str) -> str:
    return phrase("then_run_again", remedy=remedy)


def _last_run_failed(snapshot: Snapshot) -> Iterator[Finding]:
    for name, run in _last_runs(snapshot):
        if run.state is State.FAILED:
            problem = phrase("run_failed", run=str(run.id), message=run.message or phrase("see_log"))
            yield Finding(name, problem, _then_run_again(phrase("mend_cause")))
        elif run.state is State.KILLED:
            yield Finding(
                name, phrase("run_killed", run=str(run.id), moment=moment(run.updated)), phrase("mend_killed")
            )
        else:
            yield Finding(name)


def _run_frozen(snapshot: Snapshot) -> Iterator[Finding]:
    is_windows = sys.platform == "win32"
    for run in (run for run in snapshot.runs if run.state is State.RUNNING):
        subject = run.job or CHECKS
        end_it = phrase("mend_frozen", command=f"taskkill /F /PID {run.pid}" if is_windows else f"kill -9 {run.pid}")
        if not run.is_frozen(snapshot.now):
            yield Finding(subject)
        elif (silent := snapshot.now - run.beat) > SILENT_AFTER:
            remedy = end_it if is_windows else phrase("mend_stopped", process=str(run.pid), remedy=end_it)
            yield Finding(subject, phrase("run_silent", run=str(run.id), time=duration(silent)), remedy)
        else:
            stalled = duration(snapshot.now - run.updated)
            yield Finding(subject, phrase("run_stalled", run=str(run.id), time=stalled), end_it)


def _too_many_errors(snapshot: Snapshot) -> Iterator[Finding]:
    for name, run in _last_runs(snapshot):
        yield _errors(name, run.figures.pages, "then_run_again")
    # One check may meet a few bad sites, so they are judged together. The first that goes well clears the rule.
    checks = [run for run in snapshot.recent_runs if not run.job and run.figures.pages.tried]
    if checks and checks[0].figures.pages.too_many_errors:
        yield _errors(CHECKS, figures(added(run.counts for run in checks)).pages, "then_check_again")
    else:
        yield Finding(CHECKS)


def _errors(subject: str, pages: Pages, then: str) -> Finding:
    if not pages.too_many_errors:
        return Finding(subject)
    return Finding(subject, pages.describe_errors(), phrase(then, remedy=page_remedy(next(iter(pages.errors)))))


def _engine_blocked(snapshot: Snapshot) -> Iterator[Finding]:
    for engine in snapshot.engines:
        latest, name = engine.latest, engine.name
        if engine.state in ("ok", "dropped"):
            yield Finding(name)
        else:
            state, cause = term("state", engine.state), engine_cause(latest.cause)
            problem = phrase("engine_blocked", state=state, cause=cause, answered=latest.answered, asked=latest.asked)
            yield Finding(name, problem, phrase("then_try_engine", remedy=engine_remedy(name, latest.cause)))


def _nothing_indexed(snapshot: Snapshot) -> Iterator[Finding]:
    is_empty = snapshot.index.documents == 0 and any(snapshot.ended)
    yield Finding(INDEX, phrase("index_empty") if is_empty else "", phrase("mend_empty_index"))
    for record in snapshot.watched:
        # A run that carries on a pass may be left only a few dead links, or nothing, by those before it.
        runs = [run for run in snapshot.ended.get(record.job.name, ()) if not _only_leftovers(run)]
        if runs and runs[0].state not in (State.FAILED, State.KILLED):
            pages = runs[0].figures.pages
            problem: str = phrase("nothing_indexed", run=str(runs[0].id))
            remedy: str = phrase("mend_empty_list")
            if cause := next(iter(pages.failed), ""):
                problem, remedy = phrase("with_cause", problem=problem, cause=term("cause", cause)), page_remedy(cause)
            yield Finding(record.job.name, "" if pages.held else problem, _then_run_again(remedy))


def _only_leftovers(run: Run) -> bool:
    return bool(run.counts.get("frontier/resumed")) and run.reason == "finished" and not run.figures.pages.held


def _last_runs(snapshot: Snapshot) -> Iterator[tuple[str, Run]]:
    for record in snapshot.watched:
        for run in snapshot.ended.get(record.job.name, ())[:1]:
            yield record.job.name, run


RULES: dict[str, Callable[[Snapshot], Iterator[Finding]]] = {
    "index_down": _index_down,
    "database_down": _database_down,
    "no_worker": _no_worker,
    "queue_stalled": _queue_stalled,
    "no_recent_success": _no_recent_success,
    "last_run_failed": _last_run_failed,
    "run_frozen": _run_frozen,
    "too_many_errors": _too_many_errors,
    "engine_blocked": _engine_blocked,
    "nothing_indexed": _nothing_indexed,
}


def rule_results(snapshot: Snapshot) -> list[RuleResult]:
    return [RuleResult(name, *finding) for name, rule in RULES.items() for finding in rule(snapshot)]


def failures(snapshot: Snapshot) -> list[RuleResult]:
    return [result for result in rule_results(snapshot) if result.problem]
