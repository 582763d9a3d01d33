"""Write each work's report and a batch's overview, and say on standard output what they hold."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from crawler.checks.progress import counted
from crawler.checks.works import Submission
from crawler.cli.summary import summarise
from crawler.cli.terminal import printable
from detection.checking import Document
from detection.report.model import Report
from detection.report.writing import Work, write_overview, write_report


def publish(
    submissions: Sequence[Submission], report_on: Callable[[Document], Report], folder: Path, language: str | None
) -> list[str]:
    """Returns the problems of all the works. Nothing is printed until all is written: the reader may hang up."""
    works, summaries = [], []
    for submission in counted(submissions, "Matching"):
        if submission.document:
            report = report_on(submission.document)
            summaries.append(summarise(report, write_report(report, folder / submission.folder, language)))
            works.append(Work.checked(submission.name, submission.folder, report))
        else:
            summaries.append(f"{printable(submission.name)}: NOT CHECKED\n  ! {printable(submission.failure)}")
            works.append(Work.failed(submission.name, submission.failure))
    if submissions[0].folder:
        statuses = Counter(work.status for work in works)
        tally = ", ".join(
            f"{statuses[status]} {status}" for status in ("failed", "incomplete", "complete") if statuses[status]
        )
        summaries.append(f"Works: {tally}\nOverview: {printable(str(write_overview(works, folder, language)))}")
    print("\n\n".join(summaries), flush=True)
    return [problem for work in works for problem in work.problems]
