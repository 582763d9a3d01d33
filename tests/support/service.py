"""The web service as `copytrail serve` runs it, and clients that use it over HTTP as a browser and a program do."""

import io
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
import zlib
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlencode

import requests
from lxml import html
from pypdfium2 import PdfDocument

from examples.demo import COPYTRAIL
from tests.support.checks import environment
from tests.support.crawls import until
from tests.support.prose import text
from tests.support.requirements import program

PASSWORD = "a lamp on the rock"
STATE, BORROWED, OWN, PEERS, DATE = 1, 2, 4, 5, 6
ENDED = ("complete", "incomplete", "failed", "cancelled")
_ROUTES = """
from copytrail.web.startup import set_up
from detection.settings import Configuration
from django.urls import get_resolver
set_up(Configuration.load())
def show(patterns, start):
    for one in patterns:
        route = start + str(one.pattern)
        show(one.url_patterns, route) if hasattr(one, "url_patterns") else print(route)
show(get_resolver().url_patterns, "/")
"""


class Service:
    """`settings` are COPYTRAIL_*, without the prefix. `command` stands in for `copytrail`."""

    def __init__(self, home, engine_url=None, command=COPYTRAIL, **settings):
        self.home, self.command = Path(home), command
        self.env = environment(home, engine_url, **settings)
        self.port, self.processes = 0, []
        self.log = tempfile.TemporaryFile("w+")  # noqa: SIM115 - closed with the service

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        with self.log:
            self.log.seek(0)
            assert "Traceback" not in (errors := self.log.read()), errors

    def start(self, *words):
        words = [*self.command, *map(str, words)]
        self.processes.append(subprocess.Popen(words, env=self.env, stdout=subprocess.PIPE, stderr=self.log, text=True))
        return self.processes[-1]

    def serve(self, *words):
        self.server = self.start("serve", "--port", self.port, *words)
        self.url = re.search(r"http\S+(?=/$)", self.server.stdout.readline())[0]
        self.port = int(self.url.rpartition(":")[2])
        return self

    def kill(self):
        while self.processes:
            with self.processes.pop() as process:
                process.kill()

    def run(self, *words):
        return subprocess.run([*self.command, *map(str, words)], env=self.env, capture_output=True, text=True)

    def routes(self):
        return subprocess.check_output([sys.executable, "-c", _ROUTES], env=self.env, text=True).split()

    def setup_link(self):
        return self.server.stdout.readline().split()[-1]

    def administrator(self, name="admin"):
        self.admin, self.spent_link = Client(self.url), self.setup_link()
        self.admin.post(self.spent_link, username=name, password1=PASSWORD, password2=PASSWORD).raise_for_status()
        return self.admin

    def examiner(self, name):
        link = secret_in(self.admin.post("/admin/examiners", action="invite", name=name))
        client = Client(self.url)
        client.post(client.get(link).url, new_password1=PASSWORD, new_password2=PASSWORD).raise_for_status()
        return client

    def holds(self, text):
        """The files of the home in which the text stands, and the tables that hold it compressed."""
        found = [path for path in self.home.rglob("*") if text.encode() in _bytes_of(path)]
        with closing(sqlite3.connect(self.home / "service/service.sqlite")) as database:
            for table, column in (("web_report", "judgement"), ("web_excerpt", "content")):
                rows = database.execute(f"SELECT {column} FROM {table}")
                found += [Path(table) for (packed,) in rows if text.encode() in zlib.decompress(packed)]
        return found


def _bytes_of(path):
    try:
        return path.read_bytes()
    except (IsADirectoryError, FileNotFoundError):
        return b""


class Client:
    """It keeps cookies and sends the forgery token, as a browser does. With a `token`, it is a program."""

    def __init__(self, url, token=None):
        self.url, self.session = url, requests.Session()
        self.session.trust_env = False
        self.session.headers.update({"Authorization": f"Bearer {token}"} if token else {})

    def request(self, method, path, **options):
        return self.session.request(method, path if "://" in path else self.url + path, timeout=120, **options)

    def get(self, path, **parameters):
        return self.request("GET", path, params=parameters)

    def forgery_token(self):
        if "csrftoken" not in self.session.cookies:
            self.get("/login")
        return {"X-CSRFToken": self.session.cookies["csrftoken"]}

    def post(self, path, files=None, field="files", **fields):
        parts = [(field, one) for one in (files or {}).items()]
        return self.request("POST", path, data=fields, files=parts, headers=self.forgery_token())

    def program(self):
        return Client(self.url, secret_in(self.post("/account/")))

    def assignment(self, title, files=None, **fields):
        """Returns its path."""
        return self.post("/assignments/new", files, "templates", title=title, **fields).url.removeprefix(self.url)

    def table(self, assignment):
        """Once nothing is waiting: the text of each row's cells and the work's path, by its author or its file."""
        page = self.settled(assignment)
        rows = {}
        for row in page.xpath("//table[@class='roster']/tbody/tr"):
            name = row[0][0].text
            while name in rows:  # so that no test overlooks a second row
                name += "'"
            rows[name] = [" ".join(cell.text_content().split()) for cell in row], row[-1].find(".//a").get("href")
        return rows

    def settled(self, assignment):
        """The class's page, once nothing is waiting."""
        return html.fromstring(until(lambda: "data-busy" not in (text := self.get(assignment).text) and text))

    def upload(self, assignment, files, **fields):
        """Returns the table afterwards."""
        self.post(f"{assignment}upload", files, **fields).raise_for_status()
        return self.table(assignment)

    def press(self, path, label, near=""):
        """Send the form of the first button with this label, within the nearest block that holds the text `near`."""
        page = self.settled(path)
        blocks = "ancestor::*[self::tr or self::main or @class='question' or @class='line'][1]"
        button = page.xpath(
            f"//button[normalize-space() = $label][{blocks}[contains(., $near)]]", label=label, near=near
        )
        (form,) = button[0].xpath("ancestor::form")
        fields = dict(form.form_values())
        if form.method == "POST":
            return self.post(form.action, **fields)
        return self.press(f"{form.action}?{urlencode(fields)}", self._asked(form.action, fields))

    def _asked(self, path, fields):
        return html.fromstring(self.get(path, **fields).text).find_class("danger")[0].text

    def page_data(self, work, name="report"):
        return json.loads(re.search(rf'id="{name}-data">([^<]*)', self.get(f"{work}report").text)[1])

    def decide(self, work, *changes, check=None):
        check = check or self.page_data(work, "server")["check"]
        body = {"check": check, "changes": changes}
        return self.request("POST", f"{work}review", json=body, headers=self.forgery_token())

    def submit(self, text, name="essay.txt", key=None, **fields):
        headers = {"Idempotency-Key": key} if key else {}
        return self.request("POST", "/api/v1/checks", files={"file": (name, text)}, data=fields, headers=headers)

    def check(self, id_):
        return self.get(f"/api/v1/checks/{id_}").json()

    def ended(self, id_):
        return until(lambda: (check := self.check(id_))["state"] in ENDED and check)


def secret_in(response):
    return html.fromstring(response.text).xpath("//label[contains(@class, 'secret')]/input/@value")[0]


def parts(*seeds):
    """Paragraphs of one length, each of which no other seed gives."""
    return "\n\n".join(text(seed, 6) for seed in seeds)


def borrowed(rows):
    """The shares of a table of complete checks, to the nearest ten points."""
    assert {cells[STATE].split()[0] for cells, _ in rows.values()} == {"Complete"}
    return {name: round(float(cells[BORROWED].partition("%")[0]), -1) for name, (cells, _) in rows.items()}


def certificate(response):
    return " ".join(PdfDocument(response.content)[0].get_textpage().get_text_range().split())


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def moodle_archive(texts, first=100):
    entries = enumerate(texts.items(), first)
    return zipped({f"{author}_{number}_assignsubmission_file/{name}": its for number, (author, (name, its)) in entries})


@contextmanager
def postgresql():
    """A real server on a socket in a folder of its own. Gives an address for COPYTRAIL_DATABASE_URL."""
    programs = Path(program("initdb", "/usr/lib/postgresql/*/bin")).parent
    user = {"user": "nobody", "cwd": "/"} if os.geteuid() == 0 else {}  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        data = Path(folder, "data")
        options = ["--no-sync", "--username=copytrail", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        subprocess.run([programs / "initdb", *options, data], check=True, capture_output=True, **user)
        control = [programs / "pg_ctl", "--wait", "--silent", "-D", data, "-l", data / "log"]
        subprocess.run([*control, "-o", f"-k {folder} -h '' -F", "start"], check=True, **user)
        try:
            yield f"postgresql://copytrail@{folder.replace('/', '%2F')}/postgres"
        finally:
            subprocess.run([*control, "--mode=immediate", "stop"], check=True, **user)


_STORE_A_DOUBT = """
import sys
from copytrail.web.startup import set_up
from detection.settings import Configuration
from tests.detection.judging.test_related import doubted
set_up(Configuration.load())
from copytrail.web import models, reports
reports.store(models.Work.objects.get(pk=sys.argv[1]), doubted())
"""


def store_a_doubt(service, work):
    """Give a work a report with one possibly related passage. No real text stays doubtful through every new fit."""
    subprocess.run([sys.executable, "-c", _STORE_A_DOUBT, work.split("/")[2]], env=service.env, check=True)
