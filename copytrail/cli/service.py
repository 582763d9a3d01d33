"""The web service's commands: `serve`, `worker`, `token`, `password`, `backup` and `restore`.

Django's models can be imported only after `set_up`, so each command imports what it needs then.
"""

import argparse
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import connections

from copytrail.cli.exit_codes import ExitCode
from copytrail.cli.terminal import ProgressBar, say
from copytrail.options import user_path
from copytrail.web.site import DEFAULT_PORT, Site
from copytrail.web.startup import database_errors, set_up
from detection.errors import CopytrailError, UsageError
from detection.scratch import scratch_folder
from detection.settings import Configuration
from index.private import make_private_folder


def add_serve_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument(
        "--port", type=int, default=DEFAULT_PORT, help="the port, or 0 for any free one (default: %(default)s)"
    )
    parser.add_argument("--no-worker", action="store_true", help="leave the checks to `copytrail worker`")


def run_serve(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    if not 0 <= arguments.port <= 65535:
        raise UsageError(f"--port must be from 0 to 65535, not {arguments.port}")
    site = _ready(configuration)
    from copytrail.web.accounts import setup_path
    from copytrail.web.server import address_of, listen
    from copytrail.web.sso import require_sound_settings
    from copytrail.web.worker import QueueWorker

    require_sound_settings(configuration)
    server = listen(arguments.host, arguments.port)
    site.note_listening(*address_of(server))
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        settings.FILE_UPLOAD_TEMP_DIR = stack.enter_context(scratch_folder(configuration.home))
        if not arguments.no_worker:
            stack.enter_context(QueueWorker(site))
        say(f"copytrail is at {site.link('/')}")
        if path := setup_path():
            say(f"Open this one-time link to make the administrator: {site.link(path)}")
        server.run()
    return ExitCode.COMPLETE


def add_worker_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It needs the server's settings. On another machine, see docs/service.md."


def run_worker(_: argparse.Namespace, configuration: Configuration) -> ExitCode:
    site = _ready(configuration)
    from copytrail.web.worker import QueueWorker

    with QueueWorker(site), suppress(KeyboardInterrupt):
        say("The worker is waiting for checks.")
        while True:  # on Windows, Ctrl-C ends a sleep, but no wait for an event
            time.sleep(3600)
    return ExitCode.COMPLETE


def add_token_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the examiner's account, which is made if there is none")


def run_token(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    set_up(configuration)
    from copytrail.web import accounts
    from copytrail.web.models import ApiToken

    examiner = accounts.find(arguments.name) or accounts.create(arguments.name)
    if not examiner.is_active:
        raise CopytrailError(f"the account {examiner.username} is disabled: an administrator can enable it")
    say(ApiToken.issue(examiner=examiner))
    return ExitCode.COMPLETE


def add_password_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the account, whose present password stops working")


def run_password(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    site = set_up(configuration)
    from copytrail.web import accounts

    if not (examiner := accounts.find(arguments.name)):
        raise CopytrailError(f"there is no account {arguments.name!r} in {site.folder}: check COPYTRAIL_HOME")
    say(site.link(accounts.password_path(examiner)))
    return ExitCode.COMPLETE


def add_backup_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the backup, a ZIP file")


add_restore_flags = add_backup_flags


def run_backup(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    path = user_path(arguments.file)
    if not Site(configuration).has_run:
        raise CopytrailError(f"no service has run in {configuration.home}: check COPYTRAIL_HOME and COPYTRAIL_FILES")
    with _scratch(configuration) as scratch, ProgressBar() as bar:
        site = set_up(configuration, scratch / "service.sqlite")
        from copytrail.web.backup import back_up

        back_up(site, path, scratch, bar)
    say(f"The service is backed up in {path}.")
    return ExitCode.COMPLETE


def run_restore(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    with _scratch(configuration) as scratch, ProgressBar() as bar:
        site = set_up(configuration, scratch / "service.sqlite")
        from copytrail.web.backup import restore

        problems = restore(site, user_path(arguments.file), scratch, bar)
    say(*(f"copytrail: {problem}" for problem in problems), error=True)
    say(f"The service is restored in {configuration.home}.")
    return ExitCode.INCOMPLETE if problems else ExitCode.COMPLETE


def _ready(configuration: Configuration) -> Site:
    """A bad setting or an index that is down is one line now, and not a failure of every check."""
    site = set_up(configuration)
    from copytrail.web.erasure import sweep
    from copytrail.web.works import offered_engines

    sweep()
    offered_engines()
    configuration.open_corpus().close()
    return site


@contextmanager
def _scratch(configuration: Configuration) -> Iterator[Path]:
    """In the home, since the whole index may not fit in the temporary folder."""
    make_private_folder(configuration.home)
    with scratch_folder(configuration.home) as folder, database_errors():
        try:
            yield folder
        finally:
            connections.close_all()  # Windows would not delete the spare database while it is open
