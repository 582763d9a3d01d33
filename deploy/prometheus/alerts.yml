# One alert for each health rule of `copytrail status`, and one for the silence of the metrics themselves.
groups:
  - name: copytrail
    rules:
      - alert: CopytrailMetricsMissing
        expr: up{job="copytrail"} == 0 or absent(up{job="copytrail"})
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: "The copytrail dashboard does not answer, so no other alert can fire"
          runbook: docs/alerts.md#copytrailmetricsmissing

      - alert: CopytrailIndexDown
        expr: copytrail_health_failing{rule="index_down"} == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "The index cannot be used"
          runbook: docs/alerts.md#copytrailindexdown

      - alert: CopytrailNoRecentSuccess
        expr: copytrail_health_failing{rule="no_recent_success"} == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.subject }} has no recent success"
          runbook: docs/alerts.md#copytrailnorecentsuccess

      - alert: CopytrailLastRunFailed
        expr: copytrail_health_failing{rule="last_run_failed"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The last run of {{ $labels.subject }} failed or was killed"
          runbook: docs/alerts.md#copytraillastrunfailed

      - alert: CopytrailTooManyErrors
        expr: copytrail_health_failing{rule="too_many_errors"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Over a fifth of the pages of {{ $labels.subject }} failed"
          runbook: docs/alerts.md#copytrailtoomanyerrors

      - alert: CopytrailEngineBlocked
        expr: copytrail_health_failing{rule="engine_blocked"} == 1
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "The engine {{ $labels.subject }} is blocked or failing"
          runbook: docs/alerts.md#copytrailengineblocked

      - alert: CopytrailNothingIndexed
        expr: copytrail_health_failing{rule="nothing_indexed"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Nothing was indexed ({{ $labels.subject }})"
          runbook: docs/alerts.md#copytrailnothingindexed
