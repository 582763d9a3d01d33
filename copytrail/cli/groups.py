"""`copytrail groups`: show groups of similar documents."""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict

from copytrail.cli.exit_codes import ExitCode
from copytrail.cli.terminal import ProgressBar, say
from copytrail.monitoring.wording import counted
from detection.groups.overview import Named, Overview, describe
from detection.groups.updating import updated_groups
from detection.library.reindexing import upgrade
from detection.settings import Configuration


def add_groups_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Groups are kept in the index, so a later run deals only with what has changed."
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--afresh", action="store_true", help="forget the stored groups and start over")


def run_groups(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    with configuration.open_corpus(create=False) as corpus, ProgressBar() as bar:
        upgrade(corpus, bar)
        with updated_groups(corpus, afresh=arguments.afresh, progress=bar) as grouping:
            overview = describe(corpus, grouping)
    if arguments.json:
        json.dump({"format": 1, **vars(overview)}, sys.stdout, indent=2, default=asdict)
        print()
    else:
        say(*_lines(overview))
    return ExitCode.COMPLETE


def _lines(overview: Overview) -> Iterator[str]:
    for number, group in enumerate(overview.groups, 1):
        yield f"Group {number} ({len(group.members) + 1:,} documents): {', '.join(group.terms)}"
        yield f"  leader  {_name(group.leader)}"
        yield from (f"  {member.similarity:6.2f}  {_name(member)}" for member in group.members)
        yield ""
    for heading, documents in (("Unique", overview.unique), ("Without a portrait", overview.without_portrait)):
        if documents:
            yield f"{heading} ({counted(len(documents), 'document')})"
            yield from (f"  {_name(document)}" for document in documents)
            yield ""
    grouped = counted(sum(len(group.members) + 1 for group in overview.groups), "document")
    yield (
        f"{grouped} in {counted(len(overview.groups), 'group')}, {len(overview.unique):,} unique,"
        f" {len(overview.without_portrait):,} without a portrait."
    )


def _name(document: Named) -> str:
    return f"{document.url}  ({document.title})" if document.title else document.url
