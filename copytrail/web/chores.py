"""What a worker does by the clock. Several workers may do each at once, and doing one twice changes nothing."""

from datetime import timedelta

from axes.models import AccessAttempt
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import F, Max, Q
from django.utils import timezone

from copytrail.web import retention, works
from copytrail.web.limits import INVITATION_LIFE, TICKET_LIFE
from copytrail.web.models import Assignment, Enrolment, ErasedSubmission, Invitation, Link, SpentNonce, Ticket

SHORT_MEMORY = timedelta(days=1)
"""For spent nonces and wrong passwords. Neither matters for more than minutes."""
ERASURE_TOLD = timedelta(days=90)
"""For which a platform may be away and still learn that a work was erased."""


def check_again_when_due() -> None:
    """Whoever handed in first was checked before the others came. Once all are read, those reports are made again."""
    due = Assignment.objects.filter(due__lte=timezone.now()).exclude(rechecked_for=F("due"))
    for assignment in due.exclude(jobs__kind__in=("unpack", "read")):
        with transaction.atomic():
            is_ours = due.filter(pk=assignment.pk).update(rechecked_for=F("due"))
            if is_ours and (last := assignment.works.aggregate(last=Max("read_at"))["last"]):
                stale = Q(job=None, checked_at__lt=last) | Q(job__started__lt=last)
                works.renew(assignment.works.filter(stale).exclude(state__in=("failed", "cancelled")))


def drop_expired() -> None:
    """Sessions, links and roles that no longer let anybody in, and records that have served their purpose."""
    now = timezone.now()
    for rows in (
        Session.objects.filter(expire_date__lt=now),
        Link.objects.filter(expires__lt=now),
        Enrolment.objects.filter(until__lt=now),
        Ticket.objects.filter(created__lt=now - TICKET_LIFE),
        Invitation.objects.filter(created__lt=now - INVITATION_LIFE),
        SpentNonce.objects.filter(created__lt=now - SHORT_MEMORY),
        AccessAttempt.objects.filter(attempt_time__lt=now - SHORT_MEMORY),
        ErasedSubmission.objects.filter(changed__lt=now - ERASURE_TOLD),
    ):
        if rows.exists():  # so that an idle service takes no lock
            rows.delete()


CHORES = {
    "check works again that are due": check_again_when_due,
    "erase what has been kept long enough": retention.enforce,
    "drop what has expired": drop_expired,
}
