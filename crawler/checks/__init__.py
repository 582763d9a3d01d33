"""The parts of a check that the check spider joins: the works, the hunt for their sources, and its harvest."""
