"""Where one installation of the service keeps its things, and where it is reached. It loads without Django."""

import errno
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from ipaddress import ip_address
from pathlib import Path

from yarl import URL

from detection.errors import UsageError
from detection.saving import replacing
from detection.settings import Configuration
from detection.system import once_closed
from detection.urls import is_web_address

DEFAULT_PORT = 8480
AREAS = ("uploads", "originals")
"""Under the files' folder: what awaits a worker, and the students' files."""


@dataclass(frozen=True)
class Site:
    configuration: Configuration

    @cached_property
    def folder(self) -> Path:
        """For this machine alone: the embedded database."""
        return self.configuration.home / "service"

    @cached_property
    def files(self) -> Path:
        """For all the service's machines. The database names what is in it by relative paths."""
        chosen = self.configuration.files
        return Path(chosen).expanduser().absolute() if chosen else self.folder / "files"

    @cached_property
    def public_url(self) -> str:
        """As a browser sends it: in lower case and Punycode, without a default port or a closing slash.

        It is empty if the service is reached only on loopback.
        """
        if not (given := self.configuration.public_url.rstrip("/")):
            return ""
        with suppress(ValueError):
            if is_web_address(given) and str(url := URL(given)) == str(url.origin()):
                return str(url)
        raise UsageError("COPYTRAIL_PUBLIC_URL must be an address with no path, such as https://copytrail.example.edu")

    @property
    def public_host(self) -> str:
        """As Django compares it with a request's: an IPv6 address in brackets, and a name without a closing dot."""
        return (URL(self.public_url).host_subcomponent or "").rstrip(".")

    @property
    def has_run(self) -> bool:
        return (self.files / "secret").exists()

    def note_listening(self, host: str, port: int) -> None:
        """Remember where the server is on this machine, for the links that other commands print."""
        with replacing(self.folder / "address") as file:
            file.write(f"http://{'[::1]' if host in ('::', '::1') else '127.0.0.1'}:{port}".encode())

    def link(self, path: str) -> str:
        noted = self.folder / "address"
        local = noted.read_text(encoding="utf-8") if noted.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"
        return (self.public_url or local) + path

    def discard(self, paths: Iterable[str]) -> None:
        """Delete files and folders of the areas, if they are there. A path may end in `*`."""
        for path in [found for one in paths for found in (self.files.glob(one) if "*" in one else [self.files / one])]:
            if path.is_dir():
                with suppress(FileNotFoundError):  # another process is at it too
                    once_closed(partial(shutil.rmtree, path))
            else:
                once_closed(partial(path.unlink, missing_ok=True))


def is_loopback(address: str) -> bool:
    host = URL(address).host or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def is_protected(address: str) -> bool:
    """Whether keys and tokens may travel to and from a web address: by HTTPS, or without leaving this machine."""
    with suppress(ValueError):
        return is_web_address(address) and (URL(address).scheme == "https" or is_loopback(address))
    return False


def save(path: Path, chunks: Iterable[bytes]) -> None:
    """Write a new file so that it outlasts a power cut, as the row that will name it does."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.writelines(chunks)
        file.flush()
        os.fsync(file.fileno())


def is_out_of_room(error: BaseException | None) -> bool:
    """Whether a full disk or a spent quota caused the error. The databases say so only in words."""
    while error:
        is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        if is_full or any(words in str(error) for words in ("disk is full", "No space left on device")):
            return True
        error = error.__cause__ or error.__context__
    return False
