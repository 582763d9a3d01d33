"""Count what a command did with each document, name what went wrong, and sum up."""

import sys
from collections import Counter

from tqdm import tqdm

from crawler.cli.terminal import printable
from crawler.exit_codes import ExitCode
from detection.corpus import Corpus

PASSED_OVER = "passed over"


class Tally:
    def __init__(self, *, verbose: bool = False) -> None:
        self._verbose = verbose
        self._outcomes: Counter[str] = Counter()
        self._troubled = False

    def done(self, outcome: str, url: str) -> None:
        """Call it only once the index holds the result."""
        self._outcomes[outcome] += 1
        if self._verbose:
            tqdm.write(f"{outcome}\t{printable(url)}", sys.stdout)
            sys.stdout.flush()

    def warn(self, *problems: str) -> None:
        for problem in problems:
            self._troubled = True
            tqdm.write(f"copytrail: {printable(problem)}", sys.stderr)

    def pass_over(self, problem: str) -> None:
        self._outcomes[PASSED_OVER] += 1
        self.warn(problem)

    def finish(self, corpus: Corpus) -> ExitCode:
        outcomes = sorted(self._outcomes, key=lambda outcome: outcome == PASSED_OVER)
        counts = ", ".join(f"{self._outcomes[outcome]:,} {outcome}" for outcome in outcomes) or "Nothing to do"
        print(f"{counts}. The index {printable(corpus.place)} holds {counted(len(corpus), 'document')}.")
        if not self._troubled:
            return ExitCode.COMPLETE
        return ExitCode.INCOMPLETE if self._outcomes.keys() - {PASSED_OVER} else ExitCode.FAILED


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
