"""What to ask the engines: chunks, keywords, and the planner that spends a query budget."""
