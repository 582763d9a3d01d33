"""What a check says on standard error while it works."""

import asyncio
import sys

from tqdm import tqdm

from crawler.checks.hunt import Hunt
from crawler.cli.terminal import printable

REDRAW = 0.2  # seconds


def tell(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


async def run_with_progress(hunt: Hunt, name: str) -> None:
    """Name the engines before they are sent anything. The bar is drawn only on a terminal."""
    engines = ", ".join(hunt.searcher.engines)
    tell(f"{name}: fragments of the text go to {engines}, in at most {hunt.budget} queries")
    layout = "{percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} queries{postfix} [{elapsed}]"
    with tqdm(total=hunt.budget, bar_format=layout, disable=None, leave=False, dynamic_ncols=True) as bar:
        drawing = asyncio.ensure_future(_draw(bar, hunt))
        try:
            await hunt.run()
        finally:
            drawing.cancel()


async def _draw(bar: tqdm, hunt: Hunt) -> None:
    while not bar.disable:
        pages = hunt.harvest.counts()
        bar.n = hunt.searcher.budget.spent
        bar.set_postfix_str(f"{pages.fetched + len(pages.failed)}/{pages.found} pages")
        await asyncio.sleep(REDRAW)
