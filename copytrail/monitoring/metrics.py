"""The history in Prometheus's text format. A crawl job's label is `crawl`, as Prometheus keeps `job` for itself."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from copytrail.monitoring.health import rule_results
from copytrail.monitoring.service import ServiceState
from copytrail.monitoring.snapshot import Snapshot
from crawler.history.counts import REPLIES, Counts, added, figures
from crawler.history.runs import State

SPIDERS = ("check", "corpus")

Samples = Mapping[tuple[str, ...], float]


def exposition(snapshot: Snapshot, totals: Mapping[str, Counts]) -> bytes:
    return generate_latest(_Collector(snapshot, totals))


@dataclass(frozen=True)
class _Collector:
    snapshot: Snapshot
    totals: Mapping[str, Counts]

    def collect(self) -> Iterator[Metric]:
        yield from _gauges(self.snapshot)
        if self.snapshot.service:
            yield from _service_gauges(self.snapshot.service, self.snapshot.now)
        yield from _counters({spider: self.totals.get(spider, {}) for spider in SPIDERS})


def _gauges(snapshot: Snapshot) -> Iterator[Metric]:
    failing: dict[tuple[str, ...], float] = {}
    for result in rule_results(snapshot):
        key = (result.rule, result.subject)
        failing[key] = max(failing.get(key, 0), bool(result.problem))
    yield _gauge("health_failing", "1 where a health rule fails.", "rule subject", failing)

    index = snapshot.index
    yield _gauge("index_up", "1 if the index answers.", "", {(): not index.error})
    if index.documents is not None:
        yield _gauge("index_documents", "Documents in the index.", "", {(): index.documents})
    if index.bytes is not None:
        yield _gauge("index_size_bytes", "The index's size on disk.", "", {(): index.bytes})

    running = [run.spider for run in snapshot.runs if run.state is State.RUNNING]
    yield _gauge("runs_running", "Runs under way.", "spider", {(name,): running.count(name) for name in SPIDERS})
    yield _gauge(
        "crawl_last_success_timestamp_seconds",
        "When a watched job last ended complete; 0 if it never has.",
        "crawl",
        {(record.job.name,): record.last_success or 0 for record in snapshot.watched},
    )
    yield _gauge(
        "crawl_last_duration_seconds",
        "How long a watched job's last run took.",
        "crawl",
        {(r.job.name,): run.seconds for r in snapshot.watched for run in snapshot.ended.get(r.job.name, ())[:1]},
    )


def _service_gauges(service: ServiceState, now: float) -> Iterator[Metric]:
    yield _gauge("database_up", "1 if the web service's database answers.", "", {(): not service.error})
    if service.error:
        return
    jobs: Samples = {("waiting",): service.waiting, ("running",): service.running}
    yield _gauge("queue_jobs", "The web service's jobs.", "state", jobs)
    oldest = "How long the oldest waiting job has waited; 0 if none waits."
    yield _gauge("queue_oldest_job_age_seconds", oldest, "", {(): service.longest_wait(now)})
    states = [worker.state for worker in service.workers]
    workers: Samples = {(state,): states.count(state) for state in ("running", "silent")}
    yield _gauge("workers", "The web service's workers, on all machines.", "state", workers)


def _counters(totals: Mapping[str, Counts]) -> Iterator[Metric]:
    ends = [state for state in State if state is not State.RUNNING]
    runs: Samples = {(name, end): counts.get(f"runs/{end}", 0) for name, counts in totals.items() for end in ends}
    yield _counter("runs", "Runs that have ended.", "spider state", runs)

    pages = {name: figures(counts).pages for name, counts in totals.items()}
    for kind, meaning in (("fetched", "downloaded"), ("indexed", "new or changed"), ("unchanged", "already held")):
        yield _counter(f"pages_{kind}", f"Pages {meaning}.", "spider", {(s,): getattr(pages[s], kind) for s in pages})
    failed: Samples = {(name, cause): n for name in pages for cause, n in pages[name].failed.items()}
    yield _counter("pages_failed", "Pages not indexed, by cause.", "spider cause", failed)

    both = figures(added(totals.values()))
    replies: Samples = {(name, kind): getattr(both.engines[name], kind) for name in both.engines for kind in REPLIES}
    yield _counter("engine_replies", "Queries, by the engine's reply.", "engine reply", replies)
    waits: Samples = {(name,): engine.seconds for name, engine in both.engines.items()}
    yield _counter("engine_latency_seconds", "Time spent waiting for an engine.", "engine", waits)
    extracted: Samples = {(name,): n for name, n in both.extractors.items()}
    yield _counter("pages_extracted", "Pages, by what found their text.", "extractor", extracted)


def _family(
    kind: type[GaugeMetricFamily | CounterMetricFamily], name: str, meaning: str, labels: str, samples: Samples
) -> Metric:
    family = kind(f"copytrail_{name}", meaning, labels=labels.split())
    for values, value in samples.items():
        family.add_metric(values, float(value))
    return family


_gauge, _counter = partial(_family, GaugeMetricFamily), partial(_family, CounterMetricFamily)
