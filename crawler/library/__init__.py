"""What the commands that look after the index share: finding files, and deriving entries on all cores."""
