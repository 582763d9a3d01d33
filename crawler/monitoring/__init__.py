"""What operations staff see: the run history, the health rules, the metrics and the dashboard."""
