"""Pictures that two works share: their fingerprints, the keys that propose a pair, and the comparison that decides."""
