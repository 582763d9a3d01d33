"""Choose a job's frontier: the local file, or Redis when COPYTRAIL_REDIS_URL names a server."""

import socket

from crawler.configuration import Configuration
from crawler.crawls.frontier import Frontier
from crawler.crawls.local_frontier import LocalFrontier
from crawler.crawls.plan import CrawlPlan


def open_frontier(configuration: Configuration, plan: CrawlPlan, index: str) -> Frontier:
    """`index` is the index's place. It is part of the reach, so a job that moves to another fills it from the start."""
    if not (redis := configuration.text("COPYTRAIL_REDIS_URL")):
        return LocalFrontier(configuration.home, plan.job.name, f"{plan.reach}, {index}")
    from crawler.crawls.shared_frontier import SharedFrontier  # most runs need not wait for Redis's client

    # A worker with an index of its own would tick off pages that the others' index never gets. Machines may reach one
    # cluster by different addresses, so only the index's name is compared.
    name = index.rpartition("/")[2] if "://" in index else f"{socket.gethostname()}:{index}"
    return SharedFrontier(redis, plan.job.name, f"{plan.reach}, index {name}")
