"""A check, from files to reports. The commands, `scrapy crawl check` and the Python API all run this one function."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from copytrail.options import Options
from crawler.configuration import Configuration
from crawler.history.recording import recorded_run
from crawler.search.job import SearchJob, WebSearch
from crawler.web_search import SearchWeb
from detection.corpus.corpus import Corpus
from detection.corpus.records import make_record
from detection.corpus.versions import told_apart
from detection.document import Document
from detection.judging.caveats import NOTHING_SEARCHED
from detection.judging.judge import judge
from detection.judging.judgement import Judgement
from detection.judging.rules import Rules
from detection.library.reindexing import upgrade
from detection.library.storing import store
from detection.library.submissions import Failure, read_submissions
from detection.matching.matcher import Matcher, Matches
from detection.progress import Progress, ProgressCallback
from detection.source import Source


def check(
    paths: Sequence[Path],
    options: Options,
    configuration: Configuration,
    *,
    search_web: SearchWeb,
    deliver: Callable[[Judgement | Failure], object],
    progress: ProgressCallback,
) -> None:
    """Check the files against the web, the index and each other, and hand each result to `deliver` in turn."""
    with recorded_run(configuration.home, "check", None, progress) as run, configuration.open_corpus() as corpus:
        upgrade(corpus, progress)

        # 1. Read. A file of a batch that cannot be read is a failure, and the others go on.
        submissions = read_submissions(paths, progress)
        documents = [submission for submission in submissions if isinstance(submission, Document)]

        # 2. Search the web, and fetch the results into the index. Only this step needs Scrapy.
        job = SearchJob(documents, options.matching, options.rules, configuration, run.id)
        searches = iter(search_web(job, progress) if configuration.searches_web else [WebSearch()] * len(documents))

        for done, document in enumerate(submissions):
            if isinstance(document, Failure):
                run.problem = run.problem or document.problem
                deliver(document)
                continue
            web, rules = _with_own_pages(next(searches), options.rules, corpus)

            # 3. Gather the candidates: the user's own files, the rest of the batch, the web's results, the index's.
            classmates = [other.as_source() for other in documents if other is not document]
            pages = filter(None, map(corpus.source, [*web.pages, *(snippet.url for snippet in web.snippets)]))
            stored = corpus.candidates(document.analysed, partial(rules.surely_counts, document))
            stored = told_apart(stored, [document.as_source(), *rules.files, *classmates])
            candidates = chain(rules.files, classmates, pages, web.snippets, stored)

            # 4. Match the document against each of them.
            step = Progress("matching", done, len(submissions))
            matches = Matcher(document.analysed, options.matching).match(_reporting(candidates, step, progress))

            # 5. Judge what the matches count as.
            problems = [*web.problems, *corpus.problems()]
            if not (web.coverage.queries.answered or _any_source_counts(document, rules, matches, corpus)):
                problems.append(NOTHING_SEARCHED)
            judgement = judge(document, matches, rules, problems, replace(web.coverage, indexed=len(corpus)))

            run.reason, run.problem = web.finish_reason, run.problem or next(iter(judgement.problems), "")
            deliver(judgement)

        if options.keep:
            store(corpus, [make_record(document.url, document.extracted) for document in documents])
            progress(Progress("indexing", message=f"Works kept in the library: {len(documents)}"))
        run.documents = len(corpus)


def _with_own_pages(web: WebSearch, rules: Rules, corpus: Corpus) -> tuple[WebSearch, Rules]:
    """The search and the rules with the author's own pages, under the addresses that they redirect to."""
    pages, notes = [], list(web.coverage.notes)
    for url in rules.own_urls:
        page = web.own_pages.get(url)
        if stored := corpus.metadata(page.final_url if page else url):
            pages.append(stored.url)
        else:
            cause = page.detail if page else "with no engine, nothing is downloaded"
            notes.append(f"The author's own work at {url} was not fetched, and may show as borrowed: {cause}")
    web = replace(web, pages=[*pages, *web.pages], coverage=replace(web.coverage, notes=tuple(notes)))
    return web, replace(rules, own_urls=(*rules.own_urls, *pages))


def _any_source_counts(document: Document, rules: Rules, matches: Matches, corpus: Corpus) -> bool:
    """Whether the document was compared with anything that could have shown borrowing."""
    if any(rules.surely_counts(document, url) for url in matches.tried):
        return True
    stored = map(corpus.source, (metadata.url for metadata in corpus.all_metadata()))
    return any(source and rules.standing(source, document) == "ordinary" for source in stored)


def _reporting(sources: Iterable[Source], step: Progress, progress: ProgressCallback) -> Iterator[Source]:
    """The sources, with a report of progress between any two, so that a long match can be cancelled."""
    progress(step)
    for source in sources:
        yield source
        progress(step)
