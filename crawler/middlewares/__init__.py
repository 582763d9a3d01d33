"""Downloader middlewares: the address guard, robots.txt, conditional requests and throttling."""
