"""The health rules. `status`, the dashboard and the Prometheus alerts all report these, so they cannot disagree."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from copytrail.monitoring.snapshot import Snapshot
from copytrail.monitoring.wording import counted, duration, moment
from crawler.history.causes import engine_cause, engine_remedy, page_remedy
from crawler.history.counts import Pages, added, figures
from crawler.history.runs import INPUT_AT_FAULT, SILENT_AFTER, CrawlJobRecord, Run, State

# Fewer would let a bad hour on the web mark a machine that only checks as broken.
CHECKS_JUDGED = 5
CHECKS = "checks"
INDEX = "index"
RUN_AGAIN = "then run the job again"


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
    remedy = (
        "check COPYTRAIL_INDEX and its server, or the disk and the owner of COPYTRAIL_HOME; `copytrail doctor` tests it"
    )
    yield Finding(INDEX, snapshot.index.error, remedy)


def _no_recent_success(snapshot: Snapshot) -> Iterator[Finding]:
    for record in snapshot.watched:
        yield _overdue(record, snapshot)
    if not (snapshot.runs or snapshot.was_filled):
        remedy = "run a check, a crawl or `copytrail add`; if you have, set COPYTRAIL_HOME to the folder that they use"
        yield Finding("history", f"no run is recorded in {snapshot.home}", remedy)
    if checks := [run for run in snapshot.ended.get("", ()) if _tells_of_installation(run)][:CHECKS_JUDGED]:
        never_worked = len(checks) == len(snapshot.runs) and all(run.state is State.FAILED for run in checks)
        if (len(checks) == CHECKS_JUDGED or never_worked) and all(run.state is not State.COMPLETE for run in checks):
            problem = f"none of the last {counted(len(checks), 'check')} was complete; the latest: {_ending(checks[0])}"
            yield Finding(CHECKS, problem, "mend that and whatever `copytrail doctor` finds, then repeat the check")
        else:
            yield Finding(CHECKS)


def _overdue(record: CrawlJobRecord, snapshot: Snapshot) -> Finding:
    name, waited = record.job.name, snapshot.now - (record.last_success or record.first_started)
    if waited <= record.job.overdue_after:
        return Finding(name)
    if record.last_success:
        problem = f"last succeeded {duration(waited)} ago, at {moment(record.last_success)} UTC"
    else:
        problem = f"has not succeeded since it first ran, {duration(waited)} ago"
    last = next((run for run in snapshot.runs if run.job == name), None)
    if last and last.state is State.RUNNING:
        return Finding(name, f"{problem}; run {last.id} is still going", "give it --max-time, or a longer --overdue")
    if last and last.state is not State.COMPLETE:
        return Finding(name, f"{problem}; its last run: {_ending(last)}", f"mend that, {RUN_AGAIN}")
    remedy = f"see its timer's journal and run it, or retire it with `copytrail status --forget {name}`"
    return Finding(name, f"{problem}, and has not started since", remedy)


def _tells_of_installation(check: Run) -> bool:
    """Not if a student's file or the examiner cut it short, nor if an engine did, which has a rule of its own."""
    by_engine = any(replies.closed for replies in check.figures.engines.values())
    has_other_cause = check.counts.get(INPUT_AT_FAULT) or check.reason == "interrupted" or by_engine
    return check.state is State.COMPLETE or not has_other_cause


def _ending(run: Run) -> str:
    return run.message or f"it was {run.state}"


def _last_run_failed(snapshot: Snapshot) -> Iterator[Finding]:
    for name, run in _last_runs(snapshot):
        if run.state is State.FAILED:
            yield Finding(name, f"run {run.id} failed: {run.message or 'see its log'}", f"mend that, {RUN_AGAIN}")
        elif run.state is State.KILLED:
            remedy = (
                "run the job again, and it goes on from there; if the system killed it for its memory"
                " (see `journalctl -k`), lower COPYTRAIL_WORKERS or CONCURRENT_REQUESTS"
            )
            yield Finding(name, f"run {run.id} was killed at {moment(run.updated)} UTC", remedy)
        else:
            yield Finding(name)


def _run_frozen(snapshot: Snapshot) -> Iterator[Finding]:
    for run in (run for run in snapshot.runs if run.state is State.RUNNING):
        subject, again = (
            run.job or CHECKS,
            f"end it with `kill -9 {run.pid}` and start it again; what it stored is safe",
        )
        if not run.is_frozen(snapshot.now):
            yield Finding(subject)
        elif (silent := snapshot.now - run.beat) > SILENT_AFTER:
            problem = f"the process of run {run.id} has shown no life for {duration(silent)}"
            yield Finding(subject, problem, f"resume it with `kill -CONT {run.pid}`, or {again}")
        else:
            yield Finding(subject, f"run {run.id} has got no further for {duration(snapshot.now - run.updated)}", again)


def _too_many_errors(snapshot: Snapshot) -> Iterator[Finding]:
    for name, run in _last_runs(snapshot):
        yield _errors(name, run.figures.pages, RUN_AGAIN)
    # One check may meet a few bad sites, so they are judged together. The first that goes well clears the rule.
    checks = [run for run in snapshot.recent_runs if not run.job and run.figures.pages.tried]
    if checks and checks[0].figures.pages.too_many_errors:
        yield _errors(CHECKS, figures(added(run.counts for run in checks)).pages, "then repeat a check")
    else:
        yield Finding(CHECKS)


def _errors(subject: str, pages: Pages, then: str) -> Finding:
    if not pages.too_many_errors:
        return Finding(subject)
    return Finding(subject, pages.describe_errors(), f"{page_remedy(next(iter(pages.errors)))}, {then}")


def _engine_blocked(snapshot: Snapshot) -> Iterator[Finding]:
    for engine in snapshot.engines:
        latest, name = engine.latest, engine.name
        if engine.state in ("ok", "dropped"):
            yield Finding(name)
        else:
            problem = (
                f"{engine.state}: {engine_cause(latest.cause)}; it answered {latest.answered} of {latest.asked}"
                " in its last run"
            )
            remedy = f"{engine_remedy(name, latest.cause)}; then run `copytrail doctor --engines`, or repeat the check"
            yield Finding(name, problem, remedy)


def _nothing_indexed(snapshot: Snapshot) -> Iterator[Finding]:
    is_empty = snapshot.index.documents == 0 and any(snapshot.ended)
    remedy = "give `status` and the dashboard the COPYTRAIL_INDEX that the crawls use, or run the job again"
    yield Finding(INDEX, "the index is empty" if is_empty else "", remedy)
    for record in snapshot.watched:
        # A run that carries on a pass may be left only a few dead links, or nothing, by those before it.
        runs = [run for run in snapshot.ended.get(record.job.name, ()) if not _only_leftovers(run)]
        if runs and runs[0].state not in (State.FAILED, State.KILLED):
            pages = runs[0].figures.pages
            cause = next(iter(pages.failed), "")
            problem = f"run {runs[0].id} neither indexed a page nor found one unchanged" + (
                f" ({cause})" if cause else ""
            )
            remedy = page_remedy(cause) if cause else "fill its list, or widen --domains or --max-time"
            yield Finding(record.job.name, "" if pages.held else problem, f"{remedy}, {RUN_AGAIN}")


def _only_leftovers(run: Run) -> bool:
    return bool(run.counts.get("frontier/resumed")) and run.reason == "finished" and not run.figures.pages.held


def _last_runs(snapshot: Snapshot) -> Iterator[tuple[str, Run]]:
    for record in snapshot.watched:
        for run in snapshot.ended.get(record.job.name, ())[:1]:
            yield record.job.name, run


RULES: dict[str, Callable[[Snapshot], Iterator[Finding]]] = {
    "index_down": _index_down,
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
