"""The web service: pages and a REST API on Django, and a queue of checks. `startup.set_up` comes before any model."""
