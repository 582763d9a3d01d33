"""What a check says on standard error while it works."""

import asyncio
import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from tqdm import tqdm

from crawler.checks.hunt import Hunt
from crawler.cli.terminal import printable

Item = TypeVar("Item")

REDRAW = 0.2  # seconds


def tell(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def counted(works: Sequence[Item], doing: str) -> Iterable[Item]:
    """The works of a batch, with a bar on a terminal."""
    return works if len(works) < 2 else _bar(doing, "works", iterable=works)


async def run_with_progress(hunt: Hunt, name: str) -> None:
    """Name the engines before they are sent anything. The bar is drawn only on a terminal."""
    engines = ", ".join(hunt.searcher.engines)
    tell(f"{name}: fragments of the text go to {engines}, in at most {hunt.budget} queries")
    with _bar("Searching", "queries", total=hunt.budget) as bar:
        drawing = asyncio.ensure_future(_draw(bar, hunt))
        try:
            await hunt.run()
        finally:
            drawing.cancel()


def _bar(doing: str, unit: str, **source: Any) -> tqdm:
    """The size is given, because tqdm draws nothing on a terminal that reports none, as a container's may."""
    columns, rows = shutil.get_terminal_size()
    layout = "{desc} {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} {unit}{postfix} [{elapsed}]"
    return tqdm(
        desc=doing, unit=unit, bar_format=layout, disable=None, leave=False, ncols=columns - 1, nrows=rows, **source
    )


async def _draw(bar: tqdm, hunt: Hunt) -> None:
    while not bar.disable:
        pages = hunt.harvest.counts()
        bar.n = hunt.searcher.budget.spent
        bar.set_postfix_str(f"{pages.fetched + len(pages.failed)}/{pages.found} pages")
        await asyncio.sleep(REDRAW)
