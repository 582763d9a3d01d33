"""Source retrieval for a check: the job that the check spider takes, its search loop, and what it returns."""
