"""Requests to one index of a cluster: credentials, back-off, failures of single items, and errors in plain words."""

import random
import ssl
import time
from base64 import b64encode
from collections.abc import Callable, Collection, Iterator, Sequence
from http import HTTPStatus
from typing import Any

from msgspec.json import encode

from index.elastic.address import Address, parse_address
from index.elastic.clients import Client, ElasticsearchClient, NoReplyError, OpenSearchClient, Reply
from index.errors import AddressError, StoreError

Json = dict[str, Any]

TIMEOUT = 300.0
"""Seconds to wait for a reply. A merge after a removal is the slowest."""
PAUSES = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0, 30.0)
"""Seconds to wait after each 429, 502, 503 or 504, before giving up."""
BATCH_BYTES = 4_000_000
"""The size of a bulk request. More is a little faster, and takes more of the server's heap."""
_REMEDIES = {
    401: "check COPYTRAIL_INDEX_API_KEY, or the user and the password",
    403: "give this user the privileges in docs/elasticsearch.md",
    404: "the index was deleted while in use; run the command again to make a new one",
    413: "raise http.max_content_length on the server, or leave the document out",
    429: "the server is overloaded or out of disk; run the command again once it has room",
    **dict.fromkeys((502, 503, 504), "check COPYTRAIL_INDEX, and run the command again once the cluster is healthy"),
}


class Connection:
    def __init__(self, address: str, *, api_key: str = "", password: str = "", ca_file: str = "") -> None:
        self.address = parse_address(address)
        self._headers = {"accept": "application/json", **_authorisation(self.address, api_key.strip(), password)}
        client = ElasticsearchClient if self.address.product == "elasticsearch" else OpenSearchClient
        self._client: Client = client(self.address.server, _tls(self.address, ca_file))

    def call(
        self, method: str, path: str, body: Json | None = None, *, allow: Collection[int] = (), timeout: float = TIMEOUT
    ) -> Reply:
        """Send one request. `path` follows the index's name. A failure raises, unless its status is one to `allow`."""
        return self._send(method, path, None if body is None else encode(body), "application/json", allow, timeout)

    def wait_for_shard(self) -> None:
        """Wait until the index works. A new one, or one whose server has just started, is listed before it does."""
        self.call("GET", "/_doc/none", allow=[HTTPStatus.NOT_FOUND])

    def search(self, body: Json) -> Json:
        return self.require_whole(self.call("POST", "/_search", body).body)

    def search_many(self, bodies: Sequence[Json]) -> list[Json]:
        searches = [b"{}\n" + encode(body) + b"\n" for body in bodies]
        return [
            self.require_whole(reply) for reply in self._each("/_msearch", searches, lambda body: body["responses"], ())
        ]

    def bulk(self, actions: Sequence[Sequence[Json]], *, allow: Collection[int] = ()) -> None:
        """Send actions, each as its lines. It returns only when the server has accepted every one."""
        lines = [b"".join(encode(line) + b"\n" for line in action) for action in actions]
        self._each("/_bulk", lines, lambda body: [item.popitem()[1] for item in body["items"]], allow)

    def require_whole(self, reply: Json) -> Json:
        """The reply, unless it is partial. That would read as "nothing found", so it is a failure."""
        shards = reply.get("_shards", {})
        # A search need not count a shard that is away as failed. Other replies count replicas too, which may be away.
        lacks_shard = "hits" in reply and shards.get("successful", 0) < shards.get("total", 0)
        if reply.get("timed_out") or shards.get("failed") or lacks_shard:
            raise StoreError(f"the index {self.address} answered only in part: look at the cluster's health")
        return reply

    def refusal(self, status: int, body: object, subject: str = "a request") -> StoreError:
        error = body.get("error") if isinstance(body, dict) else None
        reason = error.get("reason") or error.get("type") if isinstance(error, dict) else error
        cause = f"HTTP {status}: {str(reason)[:200]}" if reason and status != 401 else f"HTTP {status}"
        remedy = _REMEDIES.get(status, "check COPYTRAIL_INDEX and the server's log")
        return StoreError(f"the index {self.address} refused {subject} ({cause}): {remedy}")

    def close(self) -> None:
        self._client.close()

    def _each(
        self, path: str, items: Sequence[bytes], replies_in: Callable[[Json], list[Json]], allow: Collection[int]
    ) -> list[Json]:
        """Send items in batches, and again those that the server was too busy for. Gives each item's reply."""
        replies: list[Json] = [{}] * len(items)
        for batch in _batches(items):
            for _ in _attempts():
                body = b"".join(items[number] for number in batch)
                answer = self._send("POST", path, body, "application/x-ndjson", (), TIMEOUT).body
                for number, reply in zip(batch, replies_in(answer), strict=True):
                    replies[number] = reply
                failed = [n for n in batch if "error" in replies[n] and replies[n]["status"] not in allow]
                batch = [n for n in failed if _is_busy(replies[n]["status"], replies[n])]
                if not batch or batch != failed:
                    break
            if failed:
                reply = replies[min(failed, key=set(batch).__contains__)]
                raise self.refusal(reply["status"], reply, f"{len(failed)} of {len(items)} items")
        return replies

    def _send(
        self, method: str, path: str, body: bytes | None, media_type: str, allow: Collection[int], timeout: float
    ) -> Reply:
        headers = self._headers if body is None else {**self._headers, "content-type": media_type}
        for _ in _attempts():
            try:
                reply = self._client.send(method, f"/{self.address.name}{path}", body, headers, timeout)
            except NoReplyError as error:
                remedy = "start the server, or correct COPYTRAIL_INDEX"
                raise StoreError(f"the index {self.address} cannot be reached ({error}): {remedy}") from error
            if not _is_busy(*reply):
                break
        if not isinstance(reply.body, dict) or (reply.status >= 300 and reply.status not in allow):
            raise self.refusal(*reply)
        return reply


def _is_busy(status: int, body: object) -> bool:
    """Whether waiting may cure the refusal. A full disk is answered with 429 too, but waiting does not cure that."""
    is_full = status == HTTPStatus.TOO_MANY_REQUESTS and "cluster_block_exception" in str(body)
    return status in (429, 502, 503, 504) and not is_full


def _attempts() -> Iterator[None]:
    yield
    for pause in PAUSES:
        time.sleep(pause * random.uniform(0.75, 1.25))  # so that workers do not all come back at once
        yield


def _batches(items: Sequence[bytes]) -> Iterator[list[int]]:
    batch: list[int] = []
    size = 0
    for number, item in enumerate(items):
        if batch and size + len(item) > BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(number)
        size += len(item)
    if batch:
        yield batch


def _authorisation(address: Address, api_key: str, password: str) -> dict[str, str]:
    password = password or address.password
    if api_key and (address.user or password):
        raise AddressError("the index has both an API key and a user or password: keep one of the two")
    if not (api_key.isascii() and api_key.isprintable()):
        raise AddressError("COPYTRAIL_INDEX_API_KEY is malformed: give the key's `encoded` form, on one line")
    if password and not address.user:
        raise AddressError("the index's password needs a user: write COPYTRAIL_INDEX as …://user@host:port/name")
    if address.user:
        return {"authorization": f"Basic {b64encode(f'{address.user}:{password}'.encode()).decode()}"}
    return {"authorization": f"ApiKey {api_key}"} if api_key else {}


def _tls(address: Address, ca_file: str) -> ssl.SSLContext | None:
    if not address.server.startswith("https:"):
        if ca_file:
            raise AddressError(f"COPYTRAIL_INDEX_CA_FILE is set, but {address} is not encrypted: write +https://")
        return None
    try:
        context = ssl.create_default_context(cafile=ca_file or None)
    except OSError as error:
        raise AddressError(
            f"{ca_file} is no use as COPYTRAIL_INDEX_CA_FILE ({error.strerror}): name a PEM certificate"
        ) from error
    if ca_file:
        # Python 3.13 wants a key usage in every CA's certificate, and those that older clusters made have none.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
