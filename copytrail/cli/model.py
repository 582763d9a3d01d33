"""`copytrail model`: get the sentence model ready, and copy it for a machine that is offline."""

import argparse

from copytrail.cli.exit_codes import ExitCode
from copytrail.cli.terminal import say
from copytrail.options import user_path
from detection.meaning.sentence_model import DEFAULT_MODEL, sentence_model
from detection.settings import Configuration


def add_model_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It takes the model that COPYTRAIL_SEMANTIC names, or else the default one."
    text = "also copy the model into this folder, for a machine that is offline"
    parser.add_argument("folder", nargs="?", metavar="FOLDER", help=text)


def run_model(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    name = configuration.semantic_model or DEFAULT_MODEL
    say(f"Getting {name}", error=True)
    model = sentence_model(name)
    setting = "on" if name == DEFAULT_MODEL else name
    if arguments.folder is not None:
        model.files.copy_to(folder := user_path(arguments.folder))
        setting = str(folder.resolve())
    say(f"Ready. Set COPYTRAIL_SEMANTIC={setting}, and checks will ask it for a second opinion.")
    return ExitCode.COMPLETE
