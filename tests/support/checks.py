"""Run whole checks in a process of their own, with every engine pointed at loopback."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from detection.settings import ENGINES
from examples.demo import COPYTRAIL
from examples.search_server import SearchServer

ROOT = Path(__file__).resolve().parents[2]
SCRAPY = [sys.executable, "-m", "scrapy"]

KEEPERS = (
    "Rock stations were staffed by three men, who divided the night into watches of four hours and saw nobody else "
    "for two months at a stretch. Relief boats were often held back by winter gales, so every tower kept a sealed "
    "reserve of biscuit, salted beef and lamp oil. The logbook recorded the wind, the barometer and each passing "
    "vessel, and inspectors arrived without warning to read it."
)
BEES = (
    "A returning forager dances on the vertical comb, and the angle of her waggle tells her sisters the bearing of "
    "the flowers from the sun. Longer runs mean a more distant meadow, while the scent clinging to her hairs names "
    "the blossom. Scouts use the same dance in spring to argue about hollow trees until the whole swarm agrees."
)
GLACIERS = (
    "Snow that survives the summer is slowly pressed into grains of firn, and after decades into dense blue ice. "
    "Under its own weight the glacier creeps downhill, plucking boulders from the valley floor and grinding them "
    "into flour. Meltwater carries that flour away, which gives alpine lakes their milky turquoise colour."
)
BREAD = (
    "A sourdough starter is a stable colony of wild yeasts and lactic bacteria living in a paste of rye and water. "
    "The acids that they release strengthen the crumb and keep mould away for a week or longer. Bakers who want a "
    "milder loaf feed the starter twice daily and proof the dough somewhere warm."
)


class Run(NamedTuple):
    code: int
    out: str
    err: str


def environment(home, engine_url=None, **settings):
    """The engine is SearXNG at `engine_url`, or none."""
    values = {"HOME": home, "ENGINES": "searxng" if engine_url else "none", "ALLOW_PRIVATE_HOSTS": 1}
    for name in ENGINES if engine_url else ():
        values |= {f"{name.upper()}_URL": engine_url, f"{name.upper()}_DELAY": 0}
    values |= {"ARXIV_URL": engine_url} if engine_url else {}
    others = {name: value for name, value in os.environ.items() if not name.startswith("COPYTRAIL_")}
    ours = {f"COPYTRAIL_{name}": str(value) for name, value in (values | settings).items()}
    return others | ours | {"no_proxy": "127.0.0.1"}


def patched(*lines):
    """The command, after some Python that shortens a wait or lowers a limit."""
    return [sys.executable, "-c", "; ".join([*lines, "from copytrail.cli.main import main; raise SystemExit(main())"])]


def start(command, env, cwd=ROOT):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(list(map(str, command)), env=env, cwd=cwd, text=True, start_new_session=True, **pipes)


def finish(process):
    try:
        out, err = process.communicate(timeout=350)
    finally:
        process.kill()
    assert "Traceback" not in err, err
    return Run(process.returncode, out, err)


def check(*words, env, cwd=ROOT):
    return finish(start([*COPYTRAIL, "check", *words], env, cwd))


def crawl_check(env, *options, **arguments):
    pairs = [word for name, value in arguments.items() for word in ("-a", f"{name}={value}")]
    return finish(start([*SCRAPY, "crawl", "check", *pairs, *options], env))


def report_in(folder):
    return json.loads((folder / "report.json").read_text(encoding="utf-8"))


def as_far_as(old, new):
    """The new value without the fields that have been added since."""
    if isinstance(old, dict):
        return {key: as_far_as(value, new[key]) for key, value in old.items()}
    return [as_far_as(*pair) for pair in zip(old, new, strict=True)] if isinstance(old, list) else new


def urls_of(report):
    """The sources, with their mirrors."""
    return {url for source in report["sources"] for url in (source["url"], *source["mirrors"])}


def write(path, *paragraphs):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n\n".join(paragraphs), encoding="utf-8")
    return path


class FailingServer(SearchServer):
    """It searches honestly for its first `answers` queries, and then always gives the same reply."""

    def __init__(self, texts, answers, status, body=b""):
        super().__init__(texts)
        self._answers, self._reply = answers, (status, body)

    def answer(self, query, page):
        honest = super().answer(query, page)
        return honest if len(self.queries) <= self._answers else self._reply
