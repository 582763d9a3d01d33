"""Source retrieval for a check: the plan that the check spider takes, its search loop, and what it returns."""
