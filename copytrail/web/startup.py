"""Configure Django from copytrail's settings, and bring the service's database up to date."""

import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dj_database_url
import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connections
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from copytrail.web.limits import MAX_UPLOADED_FILES
from copytrail.web.site import Site, is_out_of_room
from detection.errors import StorageError, UsageError
from detection.saving import replacing
from detection.settings import Configuration
from index.private import make_private_folder
from index.records import folded_name
from index.sqlite.database import require_recent_sqlite

_SQLITE_OPTIONS = {
    "timeout": 60,
    "transaction_mode": "IMMEDIATE",
    "init_command": "PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON",
}
_VALIDATORS = ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")


def set_up(configuration: Configuration, spare_database: Path | None = None) -> Site:
    """A process can do this once. `spare_database` is a SQLite file for a backup, under the alias `spare`."""
    require_recent_sqlite()  # even with PostgreSQL, the run history needs it
    site = Site(configuration)
    for folder in (configuration.home, site.folder, site.files):
        make_private_folder(folder)
    with FileLock(site.files / "startup.lock"), database_errors():
        spare = {"spare": _sqlite(spare_database)} if spare_database else {}
        settings.configure(DATABASES={"default": _database(site), **spare}, SECRET_KEY=_secret(site), **_settings(site))
        try:
            django.setup()
            migrate("default")
        except ImproperlyConfigured as error:
            raise UsageError(
                "PostgreSQL needs its driver: run `pip install '.[postgres]'` in copytrail's folder"
            ) from error
    return site


@contextmanager
def database_errors() -> Iterator[None]:
    """For a command, which gives one line in place of a traceback."""
    try:
        yield
    except DatabaseError as error:
        cause = str(error).strip().partition("\n")[0]
        remedy = "free some disk space" if is_out_of_room(error) else "see COPYTRAIL_DATABASE_URL, and the disk's room"
        raise StorageError(f"the service's database cannot be used ({cause}): {remedy}") from error


def migrate(alias: str) -> None:
    """The migrations are the database's version. One that this release does not know is a later release's."""
    executor = MigrationExecutor(connections[alias])
    loader = executor.loader
    if any(app == "web" for app, _ in loader.applied_migrations.keys() - loader.disk_migrations.keys()):
        raise StorageError("the service's data are from a later version of copytrail: upgrade this one")
    if executor.migration_plan(loader.graph.leaf_nodes()):
        call_command("migrate", database=alias, verbosity=0, skip_checks=True)


def _database(site: Site) -> dict[str, Any]:
    if not (url := site.configuration.database_url):
        return _sqlite(site.folder / "service.sqlite")
    if not url.startswith(("postgres://", "postgresql://")):
        raise UsageError("COPYTRAIL_DATABASE_URL must be an address such as postgresql://USER:PASSWORD@HOST/copytrail")
    try:
        return dict(dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True))
    except ValueError:
        raise UsageError("COPYTRAIL_DATABASE_URL is malformed: percent-encode its password") from None


def _sqlite(path: Path) -> dict[str, Any]:
    return {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": _SQLITE_OPTIONS, "CONN_MAX_AGE": None}


def _secret(site: Site) -> str:
    """It signs sessions and links. Deleting it signs everybody out."""
    if not (path := site.files / "secret").exists():
        with replacing(path, 0o600) as file:
            file.write(secrets.token_urlsafe(50).encode())
    return path.read_text(encoding="utf-8")


def _name_tried(request: Any, credentials: dict[str, str] | None) -> str:
    """Sign-in ignores letter case, and a directory ignores spacing, so the count of wrong passwords must too."""
    return folded_name((credentials or request.POST).get("username", ""))


def _in_one_line(record: logging.LogRecord) -> bool:
    """A full disk is no fault in the program, so it needs no traceback."""
    if record.exc_info and is_out_of_room(record.exc_info[1]):
        record.msg, record.args, record.exc_info = "The disk is full: %s", (record.exc_info[1],), None
    return True


def _settings(site: Site) -> dict[str, Any]:
    is_secure = site.public_url.startswith("https:")
    return {
        "SITE": site,
        "ALLOWED_HOSTS": ["127.0.0.1", "localhost", "[::1]", *filter(None, [site.public_host])],
        "CSRF_TRUSTED_ORIGINS": [*filter(None, [site.public_url])],
        "CSRF_COOKIE_SECURE": is_secure,
        "CSRF_COOKIE_HTTPONLY": True,
        "CSRF_FAILURE_VIEW": "copytrail.web.views.errors.forgery",
        "SESSION_COOKIE_SECURE": is_secure,
        "INSTALLED_APPS": [
            *(f"django.contrib.{name}" for name in ("auth", "contenttypes", "sessions", "messages", "staticfiles")),
            *("axes", "ninja", "copytrail.web"),
        ],
        "MIDDLEWARE": [
            "django.middleware.security.SecurityMiddleware",
            "whitenoise.middleware.WhiteNoiseMiddleware",
            "copytrail.web.middleware.protective_headers",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.locale.LocaleMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.auth.middleware.LoginRequiredMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "copytrail.web.access.Gate",
            "copytrail.web.audit.logging_requests",
            "axes.middleware.AxesMiddleware",
        ],
        "ROOT_URLCONF": "copytrail.web.urls",
        "TEMPLATES": [
            {
                "BACKEND": "django.template.backends.jinja2.Jinja2",
                "APP_DIRS": True,
                "OPTIONS": {
                    "environment": "copytrail.web.templating.environment",
                    "context_processors": ["copytrail.web.templating.context"],
                },
            },
            {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True},  # for the API's page
        ],
        "STATIC_URL": "/static/",
        "STATICFILES_DIRS": [("report", Path(__file__).parents[2] / "detection" / "report" / "assets")],
        "WHITENOISE_USE_FINDERS": True,
        "DEFAULT_AUTO_FIELD": "django.db.models.BigAutoField",
        "AUTH_USER_MODEL": "web.Examiner",
        "AUTHENTICATION_BACKENDS": [
            "axes.backends.AxesStandaloneBackend",
            "django.contrib.auth.backends.ModelBackend",
            *(["copytrail.web.sso.directory.DirectoryBackend"] if site.configuration.ldap_url else []),
        ],
        "AUTH_PASSWORD_VALIDATORS": [
            {"NAME": f"django.contrib.auth.password_validation.{name}Validator"} for name in _VALIDATORS
        ],
        "LOGIN_URL": "login",
        "LOGIN_REDIRECT_URL": "assignments",
        "LOGOUT_REDIRECT_URL": "login",
        "PASSWORD_RESET_TIMEOUT": 7 * 24 * 3600,
        # By name alone: behind a proxy, every client has one address.
        "AXES_LOCKOUT_PARAMETERS": ["username"],
        "SILENCED_SYSTEM_CHECKS": ["axes.W006"],
        "AXES_USERNAME_CALLABLE": _name_tried,
        "AXES_FAILURE_LIMIT": 5,
        "AXES_COOLOFF_TIME": 0.25,
        "AXES_RESET_ON_SUCCESS": True,
        "AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT": False,
        "AXES_DISABLE_ACCESS_LOG": True,
        "AXES_LOCKOUT_CALLABLE": "copytrail.web.views.errors.locked_out",
        # A message may hold a secret or a deleted student's name, so it stays out of the database.
        "MESSAGE_STORAGE": "django.contrib.messages.storage.cookie.CookieStorage",
        "DATA_UPLOAD_MAX_NUMBER_FILES": MAX_UPLOADED_FILES,
        "LANGUAGE_CODE": "en",
        "LANGUAGES": [("en", "English"), ("ru", "Русский"), ("zh-hans", "中文")],
        "LANGUAGE_COOKIE_AGE": 365 * 24 * 3600,
        "TIME_ZONE": "UTC",
        "LOGGING": {
            "version": 1,
            "disable_existing_loggers": False,
            "handlers": {"errors": {"class": "logging.StreamHandler", "level": "ERROR", "filters": [_in_one_line]}},
            "root": {"handlers": ["errors"], "level": "ERROR"},
            # A refused request is its sender's fault, and anybody could fill the log with them.
            "loggers": {"django.security": {"level": "CRITICAL"}},
        },
    }
