"""A check, from files to reports. The commands, the spider, the API and the service all run this one function."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from copytrail.one_thread import one_thread
from copytrail.options import Options
from crawler.history.recording import recorded_run
from crawler.search.matched import RememberingMatcher
from crawler.search.plan import SearchPlan, WebSearch
from crawler.web_search import SearchWeb
from detection.corpus.corpus import Corpus
from detection.document import Document
from detection.errors import UsageError
from detection.judging.caveats import NOTHING_SEARCHED
from detection.judging.judge import judge
from detection.judging.judgement import Judgement
from detection.judging.rules import Rules
from detection.library.collections import stored_files
from detection.library.gathering import Gatherer
from detection.library.inspecting import Inspection
from detection.library.own_works import rules_for_each
from detection.library.recognising import recognised
from detection.library.reindexing import upgrade
from detection.library.storing import keep
from detection.library.submissions import Failure, Submission, read_submissions
from detection.library.templates import Templates, with_templates
from detection.library.works import gather_works
from detection.messages import Message
from detection.progress import Progress, ProgressCallback
from detection.settings import Configuration


@one_thread()
def check(
    paths: Sequence[Path],
    options: Options,
    configuration: Configuration,
    *,
    search_web: SearchWeb,
    deliver: Callable[[Judgement | Failure], object],
    progress: ProgressCallback,
    kept: Document | None = None,
) -> None:
    """Check the files against the web, the index and each other, and hand each work's result to `deliver` in turn.

    With no paths, the collection that the options name is checked again from the index, or else the one `kept`
    work, which the caller has read and stored.
    """
    with recorded_run(configuration.home, "check", None, progress) as run, configuration.open_corpus() as corpus:
        progress = run.progress
        upgrade(corpus, progress)

        # 1. Read the files, and gather them into works. One that cannot be read is a failure, and the others go on.
        run.input_at_fault = True
        submissions = [kept] if kept else _read_works(paths, options, corpus, progress)
        works = [submission for submission in submissions if isinstance(submission, Document)]
        rules_of_works, notices = rules_for_each(works, options.rules)
        rules_of_works = [with_templates(corpus, *pair) for pair in zip(works, rules_of_works, strict=True)]

        # 2. Search the web, and fetch the results into the index. Only this step needs Scrapy.
        run.input_at_fault = False
        plan = SearchPlan(works, options.matching, rules_of_works, configuration, run.id)
        searches = search_web(plan, progress) if configuration.searches_web else [WebSearch()] * len(works)
        prepared = zip(searches, rules_of_works, strict=True)

        templates = Templates(works, options.rules)
        gatherer = Gatherer(corpus, works, is_kept=bool(kept))
        for done, work in enumerate(submissions):
            if isinstance(work, Failure):
                run.problem = run.problem or work.problem
                deliver(work)
                continue
            web, rules = _with_own_pages(*next(prepared), corpus)

            # 3. Gather the candidates: the user's own files, the web's results, the work's class, and the index's.
            pages = filter(None, map(corpus.source, [*web.pages, *(snippet.url for snippet in web.snippets)]))
            stored, cohort, crowded = gatherer.gather(work, rules)
            inspection = Inspection(work)
            candidates = inspection.passing(chain(rules.files, pages, web.snippets, stored))

            # 4. Match the work against each of them, unless the search has done so.
            report_step = partial(progress, Progress("matching", done, len(submissions)))  # so that it can be cancelled
            report_step()
            matches = RememberingMatcher(work.analysed, options.matching, web.matched).match(candidates, report_step)

            # 5. Judge what the matches count as.
            problems = [*web.problems, *corpus.problems()]
            if not (web.coverage.queries.answered or _any_source_counts(work, works, rules, corpus)):
                problems.append(NOTHING_SEARCHED)
            coverage = replace(web.coverage, indexed=len(corpus), classmates=cohort.size - 1)
            judgement = judge(
                work,
                matches,
                rules,
                problems,
                coverage,
                notices=notices,
                cohort=cohort,
                crowded=crowded,
                beyond_text=inspection.findings(),
            )

            run.reason, run.problem = web.finish_reason, run.problem or next(iter(judgement.problems), "")
            templates.take_common_text(judgement)
            deliver(judgement)

        run.input_at_fault = not (any(search.problems for search in searches) or corpus.problems())
        if remembered := templates.remember(corpus):
            progress(Progress("indexing", message=f"Templates remembered for the collection: {remembered}"))
        if options.keep and paths:
            keep(corpus, works)
            progress(Progress("indexing", message=f"Works kept in the library: {len(works)}"))
        run.documents = len(corpus)


def _read_works(
    paths: Sequence[Path], options: Options, corpus: Corpus, progress: ProgressCallback
) -> list[Submission]:
    given = options.provenance
    files: Sequence[Submission]
    if paths:
        files = recognised(corpus, read_submissions(paths, progress, given, options.author_list))
    elif given.author or given.date or not given.collection:
        raise UsageError(
            "name the documents; or, to check stored works again, give --collection but no --author or --date"
        )
    else:
        files = stored_files(corpus, given.collection)
    remembered = (corpus.labelled_sources("templates", name) for name in {file.provenance.collection for file in files})
    return gather_works(files, [*options.rules.templates, *chain.from_iterable(remembered)])


def _with_own_pages(web: WebSearch, rules: Rules, corpus: Corpus) -> tuple[WebSearch, Rules]:
    """The search and the rules with the author's own pages, under the addresses that they redirect to."""
    pages, notes = [], list(web.coverage.notes)
    for url in rules.own_urls:
        page = web.own_pages.get(url)
        if stored := corpus.metadata(page.final_url if page else url):
            pages.append(stored.url)
        else:
            cause = page.detail if page else Message("no_engine")
            notes.append(Message("own_not_fetched", url=url, cause=cause))
    web = replace(web, pages=[*pages, *web.pages], coverage=replace(web.coverage, notes=tuple(notes)))
    return web, replace(rules, own_urls=(*rules.own_urls, *pages))


def _any_source_counts(document: Document, works: Sequence[Document], rules: Rules, corpus: Corpus) -> bool:
    """Whether the document was compared with anything that could have shown borrowing."""
    classmates = (file.as_source() for work in works if work is not document for file in work.checked_files)
    if any(rules.surely_counts(document, source) for source in chain(rules.others, classmates)):
        return True
    stored = map(corpus.source, (metadata.url for metadata in corpus.all_metadata()))
    return any(source and rules.standing(source, document) == "ordinary" for source in stored)
