"""The service's addresses."""

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import include, path, register_converter
from django.urls.converters import IntConverter, StringConverter
from django.views.i18n import set_language

from copytrail.web.api import api
from copytrail.web.views import accounts, administration, assignments, errors, reports, works

handler400, handler403, handler404, handler500 = errors.bad_request, errors.forbidden, errors.not_found, errors.fault


class KeyConverter(StringConverter):
    regex = "[0-9a-f]{32}"


class NumberConverter(IntConverter):
    regex = "[0-9]{1,15}"


register_converter(KeyConverter, "key")
register_converter(NumberConverter, "number")

api_urls = api.urls
for route in api_urls[0]:  # a token stands in for the login, and a cookie is never accepted
    route.callback = login_not_required(route.callback)

of_assignment = [
    path("", assignments.assignment, name="assignment"),
    path("settings", assignments.edit, name="settings"),
    path("upload", assignments.upload, name="upload"),
    path("check", assignments.check_all, name="check_all"),
    path("cancel", assignments.cancel_all, name="cancel_all"),
    path("undo-upload", assignments.undo_upload, name="undo_upload"),
    path("answer", assignments.answer, name="answer"),
    path("withdraw-answer", assignments.withdraw_answer, name="withdraw_answer"),
    path("works.csv", assignments.table, name="table"),
    path("remove-template", assignments.remove_template, name="remove_template"),
    path("delete", assignments.delete, name="delete_assignment"),
]
of_work = [
    path("", works.work, name="work"),
    path("files/<number:number>", works.original, name="original"),
    path("check", works.check_again, name="check_again"),
    path("cancel", works.cancel, name="cancel"),
    path("author", works.correct_author, name="correct_author"),
    path("min-words", works.set_min_words, name="min_words"),
    path("version", works.new_version, name="new_version"),
    path("refile", works.refile, name="refile"),
    path("undo-version", works.undo_version, name="undo_version"),
    path("link", works.make_link, name="make_link"),
    path("revoke-link", works.revoke_link, name="revoke_link"),
    path("delete", works.delete, name="delete_work"),
    path("report", reports.report, name="report"),
    path("review", reports.review, name="review"),
    path("report.html", reports.saved_report, name="saved_report"),
    path("certificate.pdf", reports.certificate, name="certificate"),
]
urlpatterns = [
    path("", assignments.assignments, name="assignments"),
    path("assignments/new", assignments.edit, name="new_assignment"),
    path("assignments/<number:number>/", include(of_assignment)),
    path("works/", works.search, name="search"),
    path("works/<key:key>/", include(of_work)),
    path("shared/<slug:secret>/", reports.shared, name="shared"),
    path("shared/<slug:secret>/certificate.pdf", reports.shared_certificate, name="shared_certificate"),
    path("login", accounts.sign_in, name="login"),
    path("logout", LogoutView.as_view(), name="logout"),
    path("language", login_not_required(set_language), name="language"),
    path("setup/<slug:token>", accounts.setup, name="setup"),
    path("password/<uidb64>/<token>/", accounts.set_password, name="set_password"),
    path("account/", accounts.account, name="account"),
    path("account/password", accounts.change_password, name="change_password"),
    path("account/revoke-token", accounts.revoke_token, name="revoke_token"),
    path("admin/examiners", administration.examiners, name="examiners"),
    path("admin/library", administration.library, name="library"),
    path("admin/library/remove", administration.remove_document, name="remove_document"),
    path("admin/dashboard/", administration.dashboard, name="dashboard"),
    path("admin/dashboard/metrics", administration.dashboard, {"path": "metrics"}),
    path("api/v1/", api_urls),
]
