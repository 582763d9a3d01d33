"""The service's addresses. One is for examiners alone, unless it is opened here or its view needs no login."""

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import include, path, register_converter
from django.urls.converters import IntConverter, StringConverter
from django.views.i18n import set_language

from copytrail.web.access import open_to
from copytrail.web.api import api
from copytrail.web.views import (
    accounts,
    administration,
    assignments,
    entering,
    errors,
    lti,
    platforms,
    protection,
    reports,
    students,
    works,
)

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
    path("reveal", assignments.reveal, name="reveal"),
    path("delete", assignments.delete, name="delete_assignment"),
]
of_work = [
    path("", works.work, name="work"),
    path("files/<number:number>", works.original, name="original"),
    path("received/<number:number>", works.received, name="received"),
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
of_student = [
    path("", students.assignments, name="my_assignments"),
    path("<key:key>/", students.hand_in, name="hand_in"),
    path("<key:key>/report", students.report, name="my_report"),
    path("receipts/<key:key>/", students.receipt, name="receipt"),
    path("receipts/<key:key>/files/<number:number>", students.received_file, name="my_file"),
]
of_lti = [
    path("login", lti.login, name="lti_login"),
    path("launch", lti.launch, name="lti_launch"),
    path("choose", lti.launch, name="lti_choose"),
    path("chosen", lti.chosen, name="lti_chosen"),
    path("keys", lti.keys, name="lti_keys"),
    path("register/<slug:secret>", lti.register, name="lti_register"),
]
urlpatterns = [
    *open_to("teachers", [path("", assignments.assignments, name="assignments")]),
    path("assignments/new", assignments.edit, name="new_assignment"),
    path("assignments/<number:number>/", include(open_to("teachers", of_assignment))),
    *open_to("teachers", [path("works/", works.search, name="search")]),
    path("works/<key:key>/", include(open_to("teachers", of_work))),
    path("my/", include(open_to("everybody", of_student))),
    path("shared/<slug:secret>/", reports.shared, name="shared"),
    path("shared/<slug:secret>/certificate.pdf", reports.shared_certificate, name="shared_certificate"),
    path("login", accounts.sign_in, name="login"),
    *open_to("everybody", [path("logout", LogoutView.as_view(), name="logout")]),
    path("enter/<slug:secret>", entering.enter, name="enter"),
    path("sso/", entering.to_provider, name="to_provider"),
    path("sso/return", entering.from_provider, name="from_provider"),
    path("lti/", include(of_lti)),
    path("language", login_not_required(set_language), name="language"),
    path("setup/<slug:token>", accounts.setup, name="setup"),
    path("password/<uidb64>/<token>/", accounts.set_password, name="set_password"),
    path("account/", accounts.account, name="account"),
    path("account/password", accounts.change_password, name="change_password"),
    path("account/revoke-token", accounts.revoke_token, name="revoke_token"),
    path("account/link", entering.link_to_provider, name="link_to_provider"),
    path("admin/platforms", platforms.platforms, name="platforms"),
    path("admin/platforms/<number:number>", platforms.platform, name="platform"),
    path("admin/retention", protection.periods, name="periods"),
    path("admin/retention/set", protection.set_period, name="set_period"),
    path("admin/people", protection.people, name="people"),
    path("admin/people/export", protection.export_person, name="export_person"),
    path("admin/people/erase", protection.erase_person, name="erase_person"),
    path("admin/log", protection.log, name="log"),
    path("admin/log.csv", protection.log_table, name="log_table"),
    path("admin/examiners", administration.examiners, name="examiners"),
    path("admin/library", administration.library, name="library"),
    path("admin/library/remove", administration.remove_document, name="remove_document"),
    path("admin/dashboard/", administration.dashboard, name="dashboard"),
    path("admin/dashboard/metrics", administration.dashboard, {"path": "metrics"}),
    path("api/v1/", api_urls),
]
