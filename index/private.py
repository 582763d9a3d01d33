"""Folders and files that hold people's texts, made so that other accounts cannot read them."""

import stat
from contextlib import suppress
from pathlib import Path


def make_private_folder(folder: Path) -> None:
    """Make the folder for its owner alone. One that exists keeps its mode."""
    folder.mkdir(0o700, parents=True, exist_ok=True)


def private_file_mode(folder: Path) -> int:
    """The mode for a new file: its owner's alone, or its group's too where the folder was set up for a group."""
    is_shared = folder.stat().st_mode & (stat.S_IWGRP | stat.S_IWOTH) == stat.S_IWGRP
    return 0o660 if is_shared else 0o600


def tighten(folder: Path) -> None:
    """Close a folder that copytrail made, but left open, to other accounts. A link leads to the user's own."""
    with suppress(OSError):
        if not folder.is_symlink() and folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
