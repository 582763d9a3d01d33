"""The queue: whose turn it is, and the bell that wakes a worker."""
