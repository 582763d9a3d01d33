"""`scrapy crawl` with copytrail's exit codes. The built-in one exits 0 whatever happened."""

import argparse

from scrapy.commands import crawl
from scrapy.exceptions import UsageError
from scrapy.spiderloader import get_spider_loader

from crawler.running import run_with_settings


class Command(crawl.Command):
    requires_crawler_process = False

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        spiders = get_spider_loader(self.settings)
        if len(args) != 1 or args[0] not in spiders.list():
            names = " or ".join(sorted(spiders.list()))
            raise UsageError(f"name one spider, {names}, and give its arguments as -a NAME=VALUE", print_help=False)
        self.exitcode = run_with_settings(spiders.load(args[0]), self.settings, opts.spargs)
