"""The web service as `copytrail serve` runs it, and clients that use it over HTTP as a browser and a program do."""

import io
import json
import os
import re
import subprocess
import tempfile
import zipfile
from contextlib import contextmanager
from pathlib import Path

import requests
from lxml import html

from examples.demo import COPYTRAIL
from tests.support.checks import environment
from tests.support.crawls import until
from tests.support.requirements import program

PASSWORD = "a lamp on the rock"
ENDED = ("complete", "incomplete", "failed", "cancelled")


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
        """The files of the home in which the text stands."""
        return [path for path in self.home.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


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
        page = html.fromstring(until(lambda: "data-busy" not in (text := self.get(assignment).text) and text))
        return {
            row[0][0].text: ([" ".join(cell.text_content().split()) for cell in row], row[-1].find(".//a").get("href"))
            for row in page.xpath("//table[@class='roster']/tbody/tr")
        }

    def decide(self, work, *changes, check=None):
        check = check or json.loads(re.search(r'id="server-data">([^<]*)', self.get(f"{work}report").text)[1])["check"]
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


def moodle_archive(texts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for number, (author, (name, text)) in enumerate(texts.items(), 100):
            archive.writestr(f"{author}_{number}_assignsubmission_file/{name}", text)
    return file.getvalue()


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
