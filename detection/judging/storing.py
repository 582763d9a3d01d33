"""Store a judgement as bytes. Whatever names or quotes a source is stored separately, so that it can be erased."""

import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import msgspec

from detection.errors import StorageError
from detection.judging.coverage import Reference
from detection.judging.findings import source_id
from detection.judging.judgement import Doubt, Hint, Judgement, ReportedPicture, ReportedSource, no_review
from detection.messages import every_wording, stored_message
from index.records import Provenance

FORMAT = 1


class StoredJudgement(NamedTuple):
    body: bytes
    excerpts: Mapping[str, bytes]
    """The name and text of each source and mirror, by its id. Any of them may be deleted."""


@dataclass(frozen=True)
class _Excerpts:
    url: str
    title: str = ""
    provenance: Provenance = Provenance()
    doubt: Doubt = ""
    texts: tuple[str, ...] = ()
    """The source's text for each of its passages, in order."""
    previews: tuple[bytes, ...] = ()
    """The source's copy of each of its shared pictures, in order."""
    hints: tuple[Hint, ...] = ()


@dataclass(frozen=True)
class _Body:
    judgement: Judgement
    wordings: dict[str, dict[str, str]]
    """Each message in every language, keyed by its English text. A later version may no longer know its code."""


def dumps(report: Judgement) -> StoredJudgement:
    """The judgement as bytes. Its review is left out, since that changes more often and is stored separately."""
    texts = defaultdict(list)
    for passage in report.passages:
        texts[passage.source].append(passage.source_text)
    previews = defaultdict(list)
    for copy in (copy for picture in report.pictures for copy in picture.copies):
        previews[copy.source].append(copy.preview)
    excerpts = {source_id(url): _Excerpts(url) for source in report.sources for url in source.mirrors}
    excerpts |= {
        one.id: _Excerpts(
            one.url, one.title, one.provenance, one.doubt, tuple(texts[one.id]), tuple(previews[one.id]), one.hints
        )
        for one in report.sources
    }
    bare = replace(
        report,
        sources=tuple(replace(unnamed(one), mirrors=tuple(map(source_id, one.mirrors))) for one in report.sources),
        passages=tuple(replace(passage, source_text="") for passage in report.passages),
        pictures=with_previews(report, lambda _: b""),
        review=no_review(),
    )
    wordings: dict[str, dict[str, str]] = {}

    def english(message: str) -> str:
        wordings[plain := "".join(message)] = every_wording(message)
        return plain

    body = {"format": FORMAT, "judgement": msgspec.to_builtins(bare, enc_hook=english), "wordings": wordings}
    return StoredJudgement(packed(body), {id_: packed(msgspec.to_builtins(one)) for id_, one in excerpts.items()})


def loads(stored: StoredJudgement) -> Judgement:
    """Rebuild a judgement. A source whose excerpts were deleted is marked as erased, and still counts."""
    plain = msgspec.json.decode(zlib.decompress(stored.body))
    if plain["format"] > FORMAT:
        raise StorageError("this report is from a later version of copytrail: upgrade this one")
    body = msgspec.convert(plain, _Body)
    known = {id_: msgspec.json.decode(zlib.decompress(one), type=_Excerpts) for id_, one in stored.excerpts.items()}
    texts = {id_: iter(one.texts) for id_, one in known.items()}

    def named(source: ReportedSource) -> ReportedSource:
        source = replace(source, mirrors=tuple(known[id_].url for id_ in source.mirrors if id_ in known))
        if not (its := known.get(source.id)):
            return replace(source, concealed="erased")
        return replace(
            source, url=its.url, title=its.title, provenance=its.provenance, doubt=its.doubt, hints=its.hints
        )

    report = _with_messages(body.judgement, body.wordings)
    passages = (replace(one, source_text=next(texts.get(one.source, iter(())), "")) for one in report.passages)
    previews = {id_: iter(one.previews) for id_, one in known.items()}
    pictures = with_previews(report, lambda source: next(previews.get(source, iter(())), b""))
    return replace(report, sources=tuple(map(named, report.sources)), passages=tuple(passages), pictures=pictures)


def with_previews(report: Judgement, preview_from: Callable[[str], bytes]) -> tuple[ReportedPicture, ...]:
    """The report's pictures, with each copy's preview replaced by `preview_from(the id of its source)`."""
    return tuple(
        replace(picture, copies=tuple(replace(copy, preview=preview_from(copy.source)) for copy in picture.copies))
        for picture in report.pictures
    )


def unnamed(source: ReportedSource) -> ReportedSource:
    """The source without anything that identifies it to a reader.

    Its date stays, to show who had the text first. So does its work's key, by which decisions are carried over.
    """
    known = Provenance(date=source.provenance.date, time=source.provenance.time, work=source.provenance.work)
    return replace(source, url="", title="", provenance=known, doubt="", hints=())


def packed(plain: Any) -> bytes:
    return zlib.compress(json.dumps(plain, ensure_ascii=False, separators=(",", ":")).encode(errors="replace"), 4)


def _with_messages(report: Judgement, wordings: Mapping[str, Mapping[str, str]]) -> Judgement:
    def said(text: str) -> str:
        return stored_message(wordings[text]) if text in wordings else text

    def worded(reference: Reference) -> Reference:
        return replace(reference, links=tuple(replace(link, cause=said(link.cause)) for link in reference.links))

    if coverage := report.coverage:
        failed = tuple(replace(page, cause=said(page.cause)) for page in coverage.pages.failed)
        coverage = replace(
            coverage,
            pages=replace(coverage.pages, failed=failed),
            engines=tuple(replace(engine, note=said(engine.note)) for engine in coverage.engines),
            notes=tuple(map(said, coverage.notes)),
            references=coverage.references and tuple(map(worded, coverage.references)),
        )
    problems, remarks = tuple(map(said, report.problems)), tuple(map(said, report.remarks))
    return replace(report, problems=problems, remarks=remarks, coverage=coverage)
