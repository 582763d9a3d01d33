"""The service's database. It holds the state of every check, so the workers may lose what they like.

platform ─ course ─ assignment ─ work ─ version ─ file
              └───┬────┘          ├─ report ─ excerpt
              enrolment           ├─ receipt ─ received file
                  │               └─ authorship
               account ──────────────── person ┘
"""

from copytrail.web.models.accounts import ApiToken, Examiner, Examiners, Ticket, new_key
from copytrail.web.models.courses import Assignment, Course, Enrolment, ErasedSubmission, Template, numbered, unnumbered
from copytrail.web.models.jobs import Job, LibraryUpload, Worker
from copytrail.web.models.platforms import Invitation, Platform, PlatformToken, Registration, SigningKey, SpentNonce
from copytrail.web.models.protection import Event, Policy
from copytrail.web.models.works import (
    Answer,
    Authorship,
    Excerpt,
    File,
    IdempotencyKey,
    LapsedDecision,
    Link,
    Overlap,
    Person,
    Question,
    Receipt,
    ReceivedFile,
    Report,
    Upload,
    Version,
    Work,
)

__all__ = [
    "Answer", "ApiToken", "Assignment", "Authorship", "Course", "Enrolment", "ErasedSubmission", "Event", "Examiner",
    "Examiners", "Excerpt", "File", "IdempotencyKey", "Invitation", "Job", "LapsedDecision", "LibraryUpload", "Link",
    "Overlap", "Person", "Platform", "PlatformToken", "Policy", "Question", "Receipt", "ReceivedFile", "Registration",
    "Report", "SigningKey", "SpentNonce", "Template", "Ticket", "Upload", "Version", "Work", "Worker", "new_key",
    "numbered", "unnumbered",
]  # fmt: skip
