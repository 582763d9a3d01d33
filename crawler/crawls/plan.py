"""A crawl's arguments, checked. They arrive as text, from `-a NAME=VALUE` or from the flags of `copytrail crawl`."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from w3lib.url import url_query_cleaner, url_query_parameter

from crawler.crawls.addresses import Domains, typed_address
from crawler.fetching.addresses import site_of
from crawler.history.runs import DAY, HOUR, OVERDUE_AFTER, CrawlJob
from detection.errors import UsageError
from detection.settings import parse_integer

# name: (placeholder, help)
ARGUMENTS = {
    "topics": ("FILE", "search for each line of this file, and fetch the results"),
    "urls": ("FILE", "fetch the address on each line of this file"),
    "sitemap": ("URL", "fetch the pages of this sitemap, sitemap index, robots.txt, or RSS or Atom feed"),
    "oai": ("URL", "fetch the full text of each record of this OAI-PMH repository (DSpace, EPrints, OJS)"),
    "sets": ("A,B", "harvest only these sets of the repository"),
    "engines": ("A,B", "the search engines to use for --topics"),
    "depth": ("N", "follow links this many steps from those pages (default: 0)"),
    "domains": ("A,B", "fetch only from these domains; `any` lets links lead anywhere (default: links stay on site)"),
    "max_pages": ("N", "stop after this many pages; the next run goes on from there"),
    "max_time": ("TIME", "stop after this long, such as 90s, 45m or 6h; the next run goes on from there"),
    "job": ("NAME", "name a crawl that runs on a schedule, so that `status` watches it"),
    "overdue": ("TIME", "how long the job may go without a success before `status` fails (default: 36h)"),
}
_OAI_ARGUMENTS = ("verb", "metadataPrefix", "set", "from", "until", "identifier", "resumptionToken")
_UNITS = {"": 1, "s": 1, "m": 60, "min": 60, "h": HOUR, "d": DAY}
_DURATION = re.compile(r"(\d{1,9}(?:\.\d+)?) *(s|m|min|h|d|)")
_JOB_NAME = re.compile(r"\w[\w.-]{0,63}")


@dataclass(frozen=True)
class CrawlPlan:
    job: CrawlJob
    topics: Path | None
    urls: Path | None
    sitemap: str | None
    oai: str | None
    sets: tuple[str, ...]
    engines: str | None
    depth: int
    domains: Domains
    max_pages: int | None
    max_time: float | None

    @classmethod
    def parse(cls, arguments: Mapping[str, object]) -> "CrawlPlan":
        if unknown := sorted(set(arguments) - set(ARGUMENTS)):
            raise UsageError(f"the corpus spider has no argument {unknown[0]}; it takes {', '.join(ARGUMENTS)}")
        given = {name: text for name, value in arguments.items() if value is not None and (text := str(value).strip())}
        if not given.keys() & {"topics", "urls", "sitemap", "oai"}:
            raise UsageError("say where the crawl starts: give topics or urls (a file), or sitemap or oai (an address)")
        topics, urls = (Path(given[n]).expanduser().absolute() if n in given else None for n in ("topics", "urls"))
        sitemap, (oai, sets) = _address(given, "sitemap"), _repository(given)
        if "job" in given and not _JOB_NAME.fullmatch(given["job"]):
            raise UsageError(f"job is {given['job']!r}: use up to 64 letters, digits, dots, hyphens and underscores")
        name = given.get("job") or _made_up_name(topics, urls, *filter(None, (oai, *sets)), sitemap=sitemap)
        return cls(
            job=CrawlJob(name, "job" in given, _duration(given, "overdue") or OVERDUE_AFTER),
            topics=topics,
            urls=urls,
            sitemap=sitemap,
            oai=oai,
            sets=sets,
            engines=given.get("engines"),
            depth=parse_integer("depth", given.get("depth", 0)),
            domains=Domains.parse(given.get("domains", "")),
            max_pages=parse_integer("max_pages", given["max_pages"], 1) if "max_pages" in given else None,
            max_time=_duration(given, "max_time"),
        )

    @property
    def reach(self) -> str:
        """What decides which links count. A pass that began with another reach cannot be carried on."""
        return f"depth {self.depth}, domains {'any' if self.domains.anywhere else ','.join(self.domains.names) or '-'}"


def _address(given: Mapping[str, str], name: str) -> str | None:
    url = typed_address(given[name]) if name in given else None
    if name in given and url is None:
        raise UsageError(f"{name} is {given[name]!r}: it must be an http(s) address")
    return url


def _repository(given: Mapping[str, str]) -> tuple[str | None, tuple[str, ...]]:
    """Its base address and the sets. An address that was copied from a browser has a request in it, and maybe a set."""
    sets = given.get("sets", "").replace(",", " ").split()
    if not (url := _address(given, "oai")):
        if sets:
            raise UsageError("sets needs a repository: give its address in oai")
        return None, ()
    sets = sets or url_query_parameter(url, "set", "").split()
    return url_query_cleaner(url, _OAI_ARGUMENTS, remove=True), tuple(dict.fromkeys(sets))


def _made_up_name(topics: Path | None, urls: Path | None, *repository: str, sitemap: str | None) -> str:
    """A job's default name: the same for the same files and addresses, from whichever folder they are named."""
    file = topics or urls
    hint = (
        re.sub(r"[^\w.-]+", "-", file.stem if file else site_of(sitemap or next(iter(repository), "")))[:40].strip(".-")
        or "crawl"
    )
    starts = [str(path.resolve()) if path else None for path in (topics, urls)]
    return f"{hint}-{hashlib.sha256(ascii([*starts, sitemap, *repository]).encode()).hexdigest()[:6]}"


def _duration(given: Mapping[str, str], name: str) -> float | None:
    if name not in given:
        return None
    parts = _DURATION.fullmatch(given[name].lower())
    if not parts or not float(parts[1]):
        raise UsageError(f"{name} is {given[name]!r}: it must be a time above zero, such as 90s, 45m, 6h or 8d")
    return float(parts[1]) * _UNITS[parts[2]]
