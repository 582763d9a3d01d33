"""`copytrail remove` where a service shares the index: its works and its reports must lose the documents too."""

from collections.abc import Collection

from copytrail.web.startup import database_errors, set_up
from detection.errors import UsageError
from detection.settings import Configuration
from detection.urls import SUBMISSIONS, work_at
from index.records import folded_name


def remove_from_service(configuration: Configuration, urls: Collection[str], author: str, collection: str) -> int:
    """Returns the number of works that were deleted. It sets Django up, so it needs a process of its own.

    `author` and `collection` also choose works that the index lacks, such as one that could not be read.
    """
    set_up(configuration)
    from django.db import transaction

    from copytrail.web import erasure
    from copytrail.web.models import Template, Work

    author, collection = folded_name(author), folded_name(collection)
    urls, keys = set(urls), {*map(work_at, urls)}

    def is_named(work: Work) -> bool:
        names = map(folded_name, (work.author, *work.author.split(";")))
        return (not author or author in names) and collection in ("", folded_name(work.assignment.collection))

    with database_errors(), transaction.atomic():
        everything = Work.objects.select_related("assignment__owner")
        works = [work for work in everything if work.key in keys or ((author or collection) and is_named(work))]
        for work in works:
            if not (author or collection or {file.url for file in work.files.filter(is_indexed=True)} <= urls):
                raise UsageError(
                    f"that is only a part of a work in the service: name all of it, {SUBMISSIONS}/{work.key}"
                )
        if works:
            erasure.delete_works(works[0].assignment.owner, works)
        Template.objects.filter(url__in=[url for url in urls if url.startswith("template:")]).delete()
        erasure.finish_erasing(urls)
    return len(works)
