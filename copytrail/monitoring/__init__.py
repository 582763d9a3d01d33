"""What operations staff see of the run history: health rules, status, metrics and the dashboard."""
