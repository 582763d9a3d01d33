"""Signing in, setting a password, and one's own API tokens."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login, views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import BaseUserCreationForm
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.crypto import constant_time_compare

from copytrail.web import accounts
from copytrail.web.campus import BACKEND
from copytrail.web.models import ApiToken, Examiner, Platform
from copytrail.web.views.common import ask_first, show_once, typed_number
from detection.report.wording import shown_time


class SignIn(views.LoginView):
    template_name = "form.html"

    def get_context_data(self, **given: Any) -> dict[str, Any]:
        configuration = settings.SITE.configuration
        return super().get_context_data(**given) | {
            "purpose": "sign_in",
            "has_provider": bool(configuration.oidc_issuer),
            "has_directory": bool(configuration.ldap_url),
            "has_platforms": Platform.objects.exists(),
            "refusal": getattr(self.request, "refusal", ""),
        }


sign_in = SignIn.as_view()
set_password = views.PasswordResetConfirmView.as_view(
    template_name="form.html",
    extra_context={"purpose": "set_password"},
    post_reset_login=True,
    post_reset_login_backend=BACKEND,
    success_url=reverse_lazy("assignments"),
)
change_password = views.PasswordChangeView.as_view(
    template_name="form.html", extra_context={"purpose": "change_password"}, success_url=reverse_lazy("account")
)


class AdministratorForm(BaseUserCreationForm):
    class Meta(BaseUserCreationForm.Meta):
        model = Examiner


@login_not_required
@transaction.atomic
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not constant_time_compare(request.path, accounts.setup_path() or ""):
        raise Http404
    # `copytrail token` may have made an account of that name already.
    known = accounts.find(request.POST.get("username", ""))
    form = AdministratorForm(request.POST or None, instance=known)
    if not form.is_valid():
        return render(request, "form.html", {"form": form, "purpose": "make_administrator"})
    form.instance.is_staff = form.instance.is_examiner = True
    login(request, form.save(), BACKEND)
    return redirect("assignments")


def account(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        show_once(request, "token_shown_once", ApiToken.issue(examiner=request.user))
        return redirect("account")
    values = {
        "tokens": request.user.tokens.order_by("pk"),
        "has_provider": bool(settings.SITE.configuration.oidc_issuer),
    }
    return render(request, "account.html", values)


def revoke_token(request: HttpRequest) -> HttpResponse:
    tokens = request.user.tokens.filter(pk=typed_number(request, "token"))
    if request.method == "POST":
        tokens.delete()
    elif token := tokens.first():
        return ask_first(request, "revoke_token", shown_time(token.created), reverse("account"), token=token.pk)
    return redirect("account")
