"""The templates that a collection remembers, so that a late work is judged as the others were."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from detection.corpus.corpus import Corpus
from detection.corpus.records import make_record
from detection.document import Document
from detection.judging.judgement import Judgement
from detection.judging.rules import Rules
from detection.source import Source
from detection.text.extracted import ExtractedText
from index.records import Provenance, Record, label

SCHEME = "template:"
COMMON_TEXT = "common-text.txt"


def with_templates(corpus: Corpus, work: Document, rules: Rules) -> Rules:
    """The rules, with the templates of the work's collection."""
    given = {template.analysed.text for template in rules.templates}
    stored = corpus.labelled_sources("templates", work.provenance.collection)
    return replace(rules, templates=(*rules.templates, *(one for one in stored if one.analysed.text not in given)))


class Templates:
    """What one check has to leave with its works' collections."""

    def __init__(self, works: Sequence[Document], rules: Rules) -> None:
        self._collections = sorted({work.provenance.collection for work in works} - {""})
        self._rules = rules
        self._common: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def take_common_text(self, report: Judgement) -> None:
        document = report.document
        for start, end, *_ in report.common if self._rules.common_is_template else ():
            self._common[document.provenance.collection].setdefault(document.text[start:end])

    def remember(self, corpus: Corpus) -> int:
        """Store them, and return how many are new."""
        records = [
            template_record(collection, PurePath(template.url).name, template.analysed.text, template)
            for collection in self._collections
            for template in self._rules.templates
        ]
        records += [
            template_record(one, COMMON_TEXT, "\n\n".join(self._common[one]))
            for one in self._collections
            if self._common[one]
        ]
        return corpus.add(records).count("new")


def template_record(collection: str, name: str, text: str, file: Source | None = None) -> Record:
    digest = hashlib.sha256((label("templates", collection) + text).encode(errors="replace")).hexdigest()[:8]
    provenance = Provenance(collection=collection, is_template=True)
    extracted = ExtractedText(
        text, name, pictures=file.pictures if file else (), properties=file.properties if file else None
    )
    return make_record(f"{SCHEME}{digest}/{name}", extracted, provenance=provenance)
