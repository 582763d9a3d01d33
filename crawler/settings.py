"""Scrapy's settings for both spiders. docs/settings.md describes those that a user may want to change."""

BOT_NAME = "copytrail"
SPIDER_MODULES = ["crawler.spiders"]
COMMANDS_MODULE = "copytrail.cli.scrapy_commands"

# A run speaks for itself. Scrapy's log is for faults in the program, unless -L or --logfile asks for more.
LOG_LEVEL = "ERROR"
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"
WARN_ON_GENERATOR_RETURN_VALUE = False

# Each of these would open a port.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

# Manners. The spider's `user_agent` names the program and its operator.
ROBOTSTXT_OBEY = True
COOKIES_ENABLED = True  # some sites redirect to themselves until they see their cookie; none outlives the run
CONCURRENT_REQUESTS = 64
CONCURRENT_REQUESTS_PER_DOMAIN = 2
DOWNLOAD_DELAY = 0.25
DOWNLOAD_SLOTS = {
    "engines": {"concurrency": 32, "delay": 0},  # each engine keeps a pace of its own
    "127.0.0.1": {"delay": 0},
    "localhost": {"delay": 0},
}
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8"}
SCHEDULER_MEMORY_QUEUE = "scrapy.squeues.FifoMemoryQueue"

# Limits.
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_TIMEOUT = 90  # seconds for a whole download: a 50 MB thesis at 5 Mbit/s
DOWNLOAD_MAXSIZE = 100 * 2**20  # before and after decompression
DOWNLOAD_WARNSIZE = DOWNLOAD_MAXSIZE
REDIRECT_MAX_TIMES = 10
METAREFRESH_MAXDELAY = 10  # a page that waits longer is there to be read, and only reloads itself
URLLENGTH_LIMIT = 0  # Scrapy would drop a long address in silence, and a Cyrillic letter takes 6 characters
RETRY_TIMES = 1
RETRY_HTTP_CODES = [408, 500, 502, 503, 504, 522, 524]
RETRY_EXCEPTIONS = ["crawler.fetching.errors.BrokenConnectionError"]
SCRAPER_SLOT_MAX_ACTIVE_SIZE = 200 * 2**20  # downloads pause while this much waits for extraction

CONCURRENT_ITEMS = 1  # a response gives one item, and Scrapy starts this many tasks for each

DOWNLOADER = "crawler.fetching.private_api.SiteDownloader"
DOWNLOAD_HANDLERS = {
    "http": "crawler.fetching.handler.GuardedDownloadHandler",
    "https": "crawler.fetching.handler.GuardedDownloadHandler",
    **dict.fromkeys(("data", "file", "ftp", "s3")),
}
DOWNLOADER_MIDDLEWARES = {
    "crawler.middlewares.guard.AddressGuardMiddleware": 10,
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
    "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": None,
    "crawler.middlewares.conditional_get.ConditionalGetMiddleware": 60,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "crawler.middlewares.robots.RobotsTxtMiddleware": 100,
    "crawler.middlewares.throttle.ThrottleMiddleware": 560,
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    "crawler.middlewares.meta_refresh.RefreshMiddleware": 580,
    "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": None,
    "crawler.fetching.private_api.ProxyMiddleware": 750,
}
EXTENSIONS = {"crawler.extensions.StatsRecorder": 500}
ITEM_PIPELINES = {
    "crawler.pipelines.extraction.ExtractionPipeline": 100,
    "crawler.pipelines.indexing.IndexingPipeline": 200,
}
