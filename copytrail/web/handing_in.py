"""What a student may do in an assignment, and the receipt for what they hand in."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from django.core.files.uploadedfile import UploadedFile

from copytrail.web import submissions, uploads
from copytrail.web.limits import MAX_RECEIPTS
from copytrail.web.models import Assignment, Examiner, Receipt, ReceivedFile, Work
from copytrail.web.uploads import RefusalError


@dataclass(frozen=True)
class Desk:
    """One student's place in one assignment, at one moment. The page and the request that follows it both ask here."""

    assignment: Assignment
    work: Work | None
    at: datetime

    @classmethod
    def of(cls, account: Examiner, assignment: Assignment, at: datetime) -> Self:
        return cls(assignment, Work.handed_in_by(account).filter(assignment=assignment).first(), at)

    @property
    def has_handed_in(self) -> bool:
        return bool(self.work and self.work.handed_in_at)

    @property
    def is_overdue(self) -> bool:
        return self.assignment.is_late(self.at)

    @property
    def is_report_due(self) -> bool:
        return self.assignment.shows_report and (self.is_overdue or not self.assignment.due)

    @property
    def obstacle(self) -> str:
        """The code of what stands in the way of handing in, or nothing.

        A work whose report the student may see cannot be replaced, or the limit on drafts would mean nothing.
        """
        if not self.assignment.is_open or (self.is_overdue and not self.assignment.accepts_late):
            return "hand_in_closed"
        if (
            self.work
            and self.has_handed_in
            and (self.is_overdue or (self.is_report_due and self.work.state != "failed"))
        ):
            return "handed_in_already"
        return "too_many_receipts" if self.work and self.work.receipts.count() >= MAX_RECEIPTS else ""

    @property
    def drafts_used(self) -> int:
        """A draft that could not be read does not count."""
        return max(0, self.work.drafts_used - (self.work.state == "failed")) if self.work else 0

    @property
    def drafts_left(self) -> int:
        is_full = self.work and self.work.receipts.count() >= MAX_RECEIPTS - 1  # the last is for the work itself
        return (
            0 if self.has_handed_in or self.is_overdue or is_full else max(0, self.assignment.drafts - self.drafts_used)
        )

    @property
    def may_see_result(self) -> bool:
        return bool(self.work) and (self.is_report_due if self.has_handed_in else self.assignment.drafts > 0)

    @property
    def has_report(self) -> bool:
        return self.may_see_result and self.work is not None and self.work.checked_version == self.work.version


def hand_in(
    account: Examiner, assignment: Assignment, files: Sequence[UploadedFile], at: datetime, *, is_draft: bool
) -> Receipt:
    """The receipt exists only once the files are on disk. The same files again get the same receipt."""
    if files and not any(file.size for file in files):  # it must not replace a work, or use up the only chance
        raise RefusalError("empty_files")
    with uploads.files_of_submission(files, at, keep_received=True) as (stored, received):
        desk = Desk.of(account, submissions.locked(assignment), at)
        last = desk.work.receipts.order_by("at").last() if desk.work else None
        if last and last.is_draft == is_draft and _marks(last.files.all()) == _marks(received):
            return last
        if refused := desk.obstacle or ("no_drafts_left" if is_draft and not desk.drafts_left else ""):
            raise RefusalError(refused, 409)
        submission = desk.work.submission if desk.work else f"account:{account.pk}"
        work = submissions.take(desk.assignment, submission, {account: ""}, stored, at, is_draft=is_draft)
        if is_draft:
            Work.objects.filter(pk=work.pk).update(drafts_used=desk.drafts_used + 1)
        receipt = work.receipts.create(account=account, at=at, is_draft=is_draft)
        for file in received:
            file.receipt = receipt
        ReceivedFile.objects.bulk_create(received)
    return receipt


def _marks(files: Sequence[ReceivedFile]) -> list[tuple[str, str]]:
    return sorted((file.name, file.sha256) for file in files)
