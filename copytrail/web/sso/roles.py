"""An account and its role, from what a provider says at a sign-in."""

from collections.abc import Callable

from django.conf import settings
from django.db import transaction

from copytrail.web import campus
from copytrail.web.models import Examiner
from copytrail.web.uploads import RefusalError


def admit(realm: str, user: campus.User, is_in: Callable[[str], bool]) -> Examiner:
    """`is_in` tells whether the user is in a group. A local account that was linked keeps its role."""
    configuration = settings.SITE.configuration

    def is_in_any(groups: str) -> bool:
        return any(is_in(group) for group in map(str.strip, groups.split(";")) if group)

    is_administrator = is_in_any(configuration.administrator_groups)
    is_examiner = is_administrator or is_in_any(configuration.examiner_groups)
    is_let_in = is_examiner or not configuration.student_groups or is_in_any(configuration.student_groups)
    with transaction.atomic():
        is_known = Examiner.objects.filter(realm=realm, subject=user.subject).exists()
        account = campus.account_of(realm, user) if is_let_in or is_known else None
        if account and not account.is_local:
            account.is_staff, account.is_examiner = is_administrator, is_examiner
            account.save(update_fields=["is_staff", "is_examiner"])
            if not is_examiner:
                account.tokens.all().delete()
    if not (account and (is_let_in or account.is_local)):
        raise RefusalError("no_role", 403)
    campus.require_active(account)
    return account
