"""Give each work its people and its versions, and take its report from the folder of pages into the database.

It stands apart from the changes to the tables, since PostgreSQL cannot have both in one transaction.
"""

from pathlib import PurePosixPath
from typing import Any

from django.conf import settings
from django.db import migrations

from copytrail.web.migrations._report_pages import stored_judgement
from detection.library.platforms import is_group_name
from detection.people import bare_name
from detection.report.wording import shown_time
from detection.urls import work_at
from index.records import folded_name, parted_names


def fill(apps: Any, editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model("web", model).objects.using(editor.connection.alias)

    people: dict[object, Any] = {}
    keys = set(rows("Work").values_list("pk", flat=True))
    rows("Job").filter(kind="check").update(kind="read")
    for work in rows("Work").select_related("assignment").order_by("created"):
        files = list(work.files.order_by("pk"))
        origin = _add_authors(work, files, people, rows)
        _add_versions(work, files, origin)
        _add_report(work, keys, rows)
        work.save()
    for assignment in rows("Assignment").exclude(works=None):
        rows("Job").create(kind="label", examiner_id=assignment.owner_id, assignment=assignment)
        paths = [f"reports/{key}" for key in assignment.works.values_list("pk", flat=True)]
        rows("Job").create(kind="erase", examiner_id=assignment.owner_id, arguments={"paths": paths, "urls": []})


def _add_authors(work: Any, files: list[Any], people: dict[object, Any], rows: Any) -> str:
    """Returns the origin of its versions. There were no courses, so only ids and one examiner's typing link works."""
    kind, _, number = work.author_id.partition(":")
    spelling = folded_name(bare_name(work.author))
    stable = work.author_id if kind == "canvas" else ""
    if work.author and files[0].handed_in:  # only Blackboard gave that
        stable = f"blackboard:{spelling.replace(' ', '')}"
    moodle = (f"moodle-group:{number}" if is_group_name(work.author) else work.author_id) if kind == "moodle" else ""
    for name in [work.author] if stable or moodle else parted_names(work.author):
        known_by = stable or (work.key if moodle else (work.assignment.owner_id, folded_name(name)))
        if known_by not in people:
            people[known_by] = rows("Person").create(platform_id=stable)
        work.authorships.create(
            person=people[known_by],
            name=name,
            spelling=folded_name(bare_name(name)),
            platform_spelling=spelling if stable or moodle else "",
            platform_number=moodle,
        )
    if stable or moodle:
        return stable or f"{moodle} {spelling}"
    if work.author:
        # A file that came with a class has a number in its path. Its author is from a list, or was corrected.
        return "unknown" if "-" in files[0].path else f"name:{folded_name(work.author)}"
    top, *within = PurePosixPath(files[0].name).with_suffix("").parts
    return f"path:{'/'.join(within) or top}"


def _add_versions(work: Any, files: list[Any], origin: str) -> None:
    for file in files:
        file.handed_in = file.handed_in[:11] + file.handed_in[11:].replace("-", ":")
        uploaded = f"{file.created:%Y-%m-%d %H:%M}"
        given = work.date if file.version == work.version and work.date != uploaded[:10] else ""
        file.moment = file.handed_in or given or uploaded
        file.handed_in = file.handed_in or uploaded
        file.save()
    for number in sorted({file.version for file in files}):
        its = [file for file in files if file.version == number]
        # A version that was uploaded by hand says nothing of what the class's download holds.
        is_by_hand = number > 1 and not origin.startswith("name:") and "-" not in its[0].path
        version = work.versions.create(
            number=number,
            change="replaced" if number > 1 else "new",
            origin="" if is_by_hand else origin,
            marks=sorted(file.sha256 or file.name for file in its),
        )
        version.files.set(its)
    work.versions_made = work.version
    work.first_moment = min(file.moment for file in files)
    work.moment = max(file.moment for file in files if file.version == work.version)


def _add_report(work: Any, keys: set[str], rows: Any) -> None:
    folder = settings.SITE.files / "reports" / work.key / work.check_key
    has_report = bool(work.check_key) and (folder / "basis.json").exists()
    review: dict[str, dict[int, Any]] = {"passages": {}, "sources": {}, "switches": {}}
    for old in work.decisions.select_related("by").order_by("pk"):
        values = old.values | {"by": old.by.username, "at": shown_time(old.at)}
        if old.kind != "switches":
            values = {"dismissed": False, "note": ""} | values
        if not (values.get("dismissed") or values.get("note") or "leftOut" in values):
            continue
        if has_report and old.number is not None:
            review[old.kind][old.number] = values
        else:  # it does not tell which text was seen, so it can only be shown
            work.lapsed.create(
                decision={"kind": old.kind, "about": [], "places": [], "values": values, "is_remainder": False}
            )
    if has_report:
        body, excerpts, switches = stored_judgement(
            folder, work.problems, lambda url: not work_at(url) or work_at(url) in keys
        )
        review["switches"] = {at: one for at, one in review["switches"].items() if one["leftOut"] != switches[at]}
        report = rows("Report").create(work=work, key=work.check_key, judgement=body, review=review)
        for source, content in excerpts.items():
            report.excerpts.create(source=source, content=content)
        work.checked_version = work.version
    elif work.check_key:  # it was being checked again while a backup was made
        work.state, work.shares = "queued", None
        rows("Job").create(kind="read", examiner_id=work.assignment.owner_id, assignment=work.assignment, work=work)


class Migration(migrations.Migration):
    dependencies = [("web", "0002_people_and_reports")]

    operations = [migrations.RunPython(fill)]
