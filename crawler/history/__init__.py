"""The run history: what each check and crawl did, recorded as it goes."""
