"""The `copytrail` command."""
