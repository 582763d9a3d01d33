"""From passages to a verdict: exclusions, quotations, shares, and the report as JSON and HTML."""
