"""What a university has around the service, each for real on loopback: an LTI platform, a plug-in and a directory."""

import json
import re
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from lxml import html

from tests.support.crawls import until
from tests.support.requirements import program
from tests.support.service import ENDED, Client, secret_in

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"


def new_key():
    return rsa.generate_private_key(65537, 2048)


def add_platform(service, name):
    """Returns the path of its page."""
    return service.admin.post("/admin/platforms", name=name).url.removeprefix(service.url)


class LtiPlatform(ThreadingHTTPServer):
    """It is on another address than the service, so a browser takes the two for different sites."""

    def __init__(self, service, name):
        super().__init__(("127.0.0.2", 0), _Handler)
        self.service, self.url = service, f"http://127.0.0.2:{self.server_port}"
        self.key, self.page, self.waiting, self.returned = new_key(), add_platform(service, name), {}, []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def invitation(self):
        return secret_in(self.service.admin.post(self.page, action="invite"))

    def register(self, invitation=None):
        query = {"openid_configuration": f"{self.url}/configuration", "registration_token": "for this tool"}
        return Client(self.service.url).get(invitation or self.invitation(), **query)

    def claims(self, user, role="Learner", course="optics", link="essay", name=None, **more):
        """`more` are LTI's own claims, without their prefix."""
        lti = {
            "version": "1.3.0",
            "message_type": "LtiResourceLinkRequest",
            "deployment_id": "1",
            "roles": [role if ":" in role else ROLE + role],
            "context": {"id": course, "title": f"Course {course}"},
            "resource_link": {"id": link, "title": f"Task {link}"},
        }
        standard = {"iss": self.url, "aud": "tool", "sub": user, "name": user if name is None else name}
        return standard | {CLAIM + key: value for key, value in (lti | more).items()}

    def choosing(self, user, role="Instructor"):
        settings = {"deep_link_return_url": f"{self.url}/return", "data": "opaque"}
        settings |= {"accept_types": ["ltiResourceLink"], "accept_presentation_document_targets": ["iframe"]}
        claims = self.claims(user, role, message_type="LtiDeepLinkingRequest")
        return claims | {f"{DEEP_LINKING}deep_linking_settings": settings}

    def login_parameters(self, claims):
        self.waiting[hint := f"hint {len(self.waiting)}"] = claims
        is_choosing = "Deep" in claims.get(f"{CLAIM}message_type", "")
        target = (self.tool[TOOL]["messages"][0] if is_choosing else self.tool[TOOL])["target_link_uri"]
        return {"iss": self.url, "client_id": "tool", "login_hint": hint, "target_link_uri": target}

    def answer(self, query, key=None, algorithm="RS256"):
        """To the service's request for a token: where the browser is to post, and what. None leaves a claim out."""
        assert query["redirect_uri"] in self.tool["redirect_uris"]
        claims = {"iat": int(time.time()), "exp": int(time.time()) + 60, "nonce": query["nonce"]}
        claims = {name: one for name, one in (claims | self.waiting[query["login_hint"]]).items() if one is not None}
        token = jwt.encode(claims, None if algorithm == "none" else key or self.key, algorithm, {"kid": "one"})
        return query["redirect_uri"], {"id_token": token, "state": query["state"]}

    def begin(self, client, claims, **signing):
        """A launch as far as the `answer`."""
        options = {"headers": {"Sec-Fetch-Dest": "document"}, "allow_redirects": False}
        sent = client.request("POST", self.tool["initiate_login_uri"], data=self.login_parameters(claims), **options)
        return self.answer(dict(parse_qsl(urlsplit(sent.headers["Location"]).query)), **signing)

    def send(self, client, claims, **signing):
        address, fields = self.begin(client, claims, **signing)
        return client.request("POST", address, data=fields)

    def launch(self, user, role="Learner", **more):
        """A browser that has come in, with the path at which it has `landed`."""
        client = Client(self.service.url)
        (response := self.send(client, self.claims(user, role, **more))).raise_for_status()
        client.landed = response.url.removeprefix(self.service.url)
        return client

    def frame(self, claims):
        """The address of a course's page, which launches in a frame."""
        return f"{self.url}/course?{urlencode(self.login_parameters(claims))}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        platform, (path, _, query) = self.server, self.path.partition("?")
        if path == "/configuration":
            names = {"authorization_endpoint": "/authorize", "jwks_uri": "/keys", "registration_endpoint": "/register"}
            self.reply({name: platform.url + its for name, its in (names | {"issuer": ""}).items()})
        elif path == "/keys":
            key = jwt.algorithms.RSAAlgorithm.to_jwk(platform.key.public_key(), as_dict=True)
            self.reply({"keys": [key | {"kid": "one", "use": "sig"}]})
        elif path == "/course":
            self.reply(f'<iframe width="100%" height="700" src="/start?{escape(query)}"></iframe>')
        elif path == "/start":
            self.reply(_posting(platform.tool["initiate_login_uri"], dict(parse_qsl(query))))
        else:
            self.reply(_posting(*platform.answer(dict(parse_qsl(query)))) if path == "/authorize" else "")

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path == "/return":
            self.server.returned.append(dict(parse_qsl(body))["JWT"])
            self.reply("Added to the course")
        elif self.headers["Authorization"] == "Bearer for this tool":
            self.server.tool = json.loads(body)
            self.reply({"client_id": "tool", TOOL: {"deployment_id": "1"}})

    def reply(self, content):
        self.send_response(200)
        self.send_header("Content-Type", "text/html" if isinstance(content, str) else "application/json")
        self.end_headers()
        self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())

    def log_message(self, *_):
        pass


def _posting(address, fields):
    inputs = "".join(f'<input type="hidden" name="{name}" value="{escape(one)}">' for name, one in fields.items())
    return f'<form method="post" action="{address}">{inputs}</form><script>document.forms[0].submit()</script>'


class Plugin(Client):
    """A platform's plug-in. Its paths begin after /api/v1/platform."""

    def __init__(self, service, page):
        self.token = secret_in(service.admin.post(page, action="make_token"))
        super().__init__(f"{service.url}/api/v1/platform", self.token)
        self.service = service

    def put(self, assignment, course="optics", **settings):
        settings = {"course": course, "course_title": f"Course {course}", "title": f"Task {assignment}"} | settings
        self.request("PUT", f"/assignments/{assignment}", json=settings).raise_for_status()

    def send(self, assignment, submission, files, *authors, **fields):
        """An author is a name that is their id too, or else all their fields."""
        users = [one if isinstance(one, dict) else {"id": one, "name": one} for one in authors or [submission]]
        path, parts = f"/assignments/{assignment}/submissions/{submission}", [("file", one) for one in files.items()]
        return self.request("POST", path, data={"authors": json.dumps(users)} | fields, files=parts)

    def states(self, assignment):
        items = self.get("/changes").json()["items"]
        return {one["submission"]: one for one in items if one["assignment"] == assignment}

    def settled(self, assignment):
        def ended():
            states = self.states(assignment)
            assert states, "nothing has been taken"
            return all(one["state"] in (*ENDED, "erased") for one in states.values()) and states

        return until(ended)

    def link(self, assignment, submission, user="Teacher", role="teacher"):
        body = {"user": {"id": user, "name": user}, "role": role}
        return self.request("POST", f"/assignments/{assignment}/submissions/{submission}/link", json=body)

    def teacher(self, assignment, submission, user="Teacher"):
        """A browser that has followed the link, with the paths of the `work` and of its class, `landed`."""
        client = Client(self.service.url)
        report = client.get(self.link(assignment, submission, user).json()["url"])
        client.work = report.url.removeprefix(self.service.url).removesuffix("report")
        client.landed = re.search(r'href="(/assignments/\d+/)"', report.text)[1]
        return client


def hand_in(student, files, path=None, **fields):
    return student.post(path or student.landed, files, **fields)


def shown(response):
    """A page's text."""
    return " ".join(html.fromstring(response.text).find(".//main").text_content().split())


def free_port():
    """One on which a server of ours has just stopped."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Directory:
    """Debian's slapd, with a certificate of its own for StartTLS. Only `READER` may search it."""

    BASE = "dc=university,dc=test"
    READER, READERS_PASSWORD = f"cn=manager,{BASE}", "the manager's password"

    def __init__(self, folder):
        self.folder, self.port, self.certificate = folder, free_port(), folder / "certificate.pem"
        self.url = f"ldap://127.0.0.1:{self.port}"
        request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=directory", "-days", "2"]
        files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", folder / "key.pem", "-out", self.certificate]
        subprocess.run([program("openssl"), *request, *files], check=True, capture_output=True)
        lines = [
            *(f"include /etc/ldap/schema/{name}.schema" for name in ("core", "cosine", "inetorgperson")),
            *("modulepath /usr/lib/ldap", "moduleload back_mdb", "allow bind_anon_dn"),
            *(f"TLSCertificateFile {self.certificate}", f"TLSCertificateKeyFile {folder / 'key.pem'}"),
            *("database mdb", f"suffix {self.BASE}", f"directory {folder}", "access to * by anonymous auth"),
            *(f"rootdn {self.READER}", f'rootpw "{self.READERS_PASSWORD}"'),
        ]
        (folder / "slapd.conf").write_text("\n".join(lines) + "\n")

    def __enter__(self):
        self.start()
        self.add(self.BASE, objectClass=["dcObject", "organization"], dc=["university"], o=["University"])
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        words = [program("slapd", "/usr/sbin"), "-d", "0", "-f", self.folder / "slapd.conf", "-h", self.url]
        self.process = subprocess.Popen(words)

        def listens():
            assert self.process.poll() is None
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return True

        until(listens)

    def stop(self):
        self.process.terminate()
        self.process.wait()

    @contextmanager
    def managing(self):
        import ldap

        connection = ldap.initialize(self.url)
        connection.simple_bind_s(self.READER, self.READERS_PASSWORD)
        yield connection
        connection.unbind_s()

    def add(self, dn, **attributes):
        with self.managing() as connection:
            connection.add_s(dn, [(name, [one.encode() for one in values]) for name, values in attributes.items()])
        return dn

    def add_user(self, uid, name, password, **more):
        fields = {"uid": [uid], "cn": [name], "sn": [name], "userPassword": [password]}
        return self.add(f"uid={uid},{self.BASE}", objectClass=["inetOrgPerson"], **fields, **more)

    def delete(self, dn):
        with self.managing() as connection:
            connection.delete_s(dn)
