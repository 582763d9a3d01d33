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
          description: "Start `copytrail dashboard`. If Prometheus gets 403, give it --allow-host."

      - alert: CopytrailIndexDown
        expr: copytrail_health_failing{rule="index_down"} == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "The index cannot be used"
          description: "`copytrail status` on {{ $labels.instance }}, or its dashboard, gives the cause and the remedy."

      - alert: CopytrailDatabaseDown
        expr: copytrail_health_failing{rule="database_down"} == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "The web service's database cannot be read"
          description: "`copytrail status` on {{ $labels.instance }}, or its dashboard, gives the cause and the remedy."

      - alert: CopytrailNoWorker
        expr: copytrail_health_failing{rule="no_worker"} == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "No worker of the web service is running, so nothing is checked"
          description: "`copytrail status` on {{ $labels.instance }}, or its dashboard, gives the cause and the remedy."

      - alert: CopytrailQueueStalled
        expr: copytrail_health_failing{rule="queue_stalled"} == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Jobs wait, and the web service's workers take none"
          description: "`copytrail status` on {{ $labels.instance }}, or its dashboard, gives the cause and the remedy."

      - alert: CopytrailNoRecentSuccess
        expr: copytrail_health_failing{rule="no_recent_success"} == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.subject }} has no recent success"
          description: "`copytrail status` on {{ $labels.instance }}, or its dashboard, gives the cause and the remedy."

      - alert: CopytrailLastRunFailed
        expr: copytrail_health_failing{rule="last_run_failed"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The last run of {{ $labels.subject }} failed or was killed"
          description: "`copytrail status` on {{ $labels.instance }}, or its dashboard, gives the cause and the remedy."

      - alert: CopytrailRunFrozen
        expr: copytrail_health_failing{rule="run_frozen"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "A run of {{ $labels.subject }} is frozen"
          description: "`copytrail status` on {{ $labels.instance }}, or its dashboard, gives the cause and the remedy."

      - alert: CopytrailTooManyErrors
        expr: copytrail_health_failing{rule="too_many_errors"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Over a fifth of the pages of {{ $labels.subject }} failed"
          description: "`copytrail status` on {{ $labels.instance }}, or its dashboard, gives the cause and the remedy."

      - alert: CopytrailEngineBlocked
        expr: copytrail_health_failing{rule="engine_blocked"} == 1
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "The engine {{ $labels.subject }} is blocked or failing"
          description: "`copytrail status` on {{ $labels.instance }}, or its dashboard, gives the cause and the remedy."

      - alert: CopytrailNothingIndexed
        expr: copytrail_health_failing{rule="nothing_indexed"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Nothing was indexed ({{ $labels.subject }})"
          description: "`copytrail status` on {{ $labels.instance }}, or its dashboard, gives the cause and the remedy."
