"""The user's rules for a check, such as own work, templates and exclusions, and what a source counts as under them."""

from dataclasses import dataclass, field
from pathlib import PurePath
from urllib.parse import unquote, urlsplit

from detection.corpus.versions import is_revision, is_same_work, path_of
from detection.document import Document
from detection.people import People
from detection.source import Source
from detection.urls import has_web_scheme, is_path
from detection.verdicts import Standing
from index.records import DocumentMetadata, Provenance


@dataclass(frozen=True)
class Rules:
    own: tuple[Source, ...] = ()
    """The author's earlier work, from files. Like the templates, they are matched without any search."""
    own_urls: tuple[str, ...] = ()
    """The addresses of the author's earlier work on the web. The caller fetches these pages."""
    templates: tuple[Source, ...] = ()
    excluded: tuple[str, ...] = ()
    """Addresses, domains, and absolute paths of files or folders."""
    exclude_own_address: bool = True
    others: tuple[Source, ...] = ()
    """Files that were given as a classmate's own work. For this author they are ordinary sources."""
    leave_out: tuple[str, ...] = ()
    """The sections to leave out, each named by its kind or by the first words of its title."""
    common_is_template: bool = False
    min_words: int = 0
    """A passage with fewer matched words is listed, and does not count."""
    people: People = field(default_factory=People)

    @property
    def files(self) -> tuple[Source, ...]:
        return self.templates + self.own + self.others

    def standing(self, source: Source, document: Document) -> Standing:
        """What the source counts as. At the document's own path, only the document or a revision is excused."""
        here = self._files_at(source.url, document)
        if any(is_same_work(source, file.as_source()) for file in here):
            return "own_address"
        standing = self.standing_of(source.url, source.provenance, document.provenance)
        is_unknown = self.people.share_an_author(source.provenance, document.provenance) is None
        may_be_revision = standing == "ordinary" and is_unknown
        if may_be_revision and any(is_revision(source.analysed, file.analysed) for file in here):
            return "own_address"
        return standing

    def standing_of(self, url: str, theirs: Provenance = Provenance(), ours: Provenance = Provenance()) -> Standing:
        """What an address counts as: by the user's rules if one names it, and otherwise by comparing the authors."""
        if any(url == template.url for template in self.templates) or theirs.is_template:
            return "template"
        if self.names_as_own(url):
            return "own"
        if any(covers(pattern, url) or covers(pattern, path_of(url)) for pattern in self.excluded):
            return "excluded_source"
        if self.people.are_one_work(theirs, ours):
            return "draft"
        return "own" if self.people.share_an_author(theirs, ours) else "ordinary"

    def names_as_own(self, url: str) -> bool:
        return any(url == work.url for work in self.own) or any(covers(address, url) for address in self.own_urls)

    def surely_counts(self, document: Document, source: Source | DocumentMetadata) -> bool:
        """Whether its address and its author alone show that a source is an ordinary one."""
        standing = self.standing_of(source.url, source.provenance, document.provenance)
        return standing == "ordinary" and not self._files_at(source.url, document)

    def _files_at(self, url: str, document: Document) -> list[Document]:
        files = document.files if self.exclude_own_address else ()
        return [file for file in files if path_of(url) in (path_of(file.url), file.former_url)]


def covers(pattern: str, url: str) -> bool:
    """Whether the pattern covers the address: a domain covers its subdomains, and a path covers what lies under it.

    The scheme, `www.`, a closing slash, a fragment and percent-encoding make no difference.
    """
    if is_path(pattern) or not has_web_scheme(url):
        return is_path(pattern) and PurePath(url).is_relative_to(pattern)
    try:
        host, port, path, query = web_parts(pattern)
        its_host, its_port, its_path, its_query = web_parts(url)
    except ValueError:
        return pattern == url
    if port not in (None, its_port):
        return False
    if query:
        return (host, path, query) == (its_host, its_path, its_query)
    if path:
        return host == its_host and f"{its_path}/".startswith(f"{path}/")
    return f".{its_host}".endswith(f".{host}")


def web_parts(address: str) -> tuple[str, int | None, str, str]:
    """Host, port, path and query. Raises ValueError for what is neither an address nor a domain."""
    parts = urlsplit(address if has_web_scheme(address) else f"//{address}")
    host = (parts.hostname or "").removeprefix("*").strip(".").removeprefix("www.")
    if not host or " " in host:
        raise ValueError(address)
    return host.encode("idna").decode(), parts.port, unquote(parts.path).rstrip("/"), unquote(parts.query)
