# Merge these into your own prometheus.yml, with alerts.yml beside it.
rule_files:
  - alerts.yml

scrape_configs:
  - job_name: copytrail # CopytrailMetricsMissing looks for this name
    scrape_interval: 1m
    static_configs:
      - targets: ["127.0.0.1:8470"]
