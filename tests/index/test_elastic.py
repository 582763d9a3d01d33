"""What only a cluster can do wrong. The stand-in plays each fault in front of the real server."""

import copy
import json
import logging
import socket
import ssl
import subprocess
from base64 import b64encode
from contextlib import closing

import pytest

from detection.settings import Configuration
from index.elastic import connection, mapping
from index.elastic import store as elastic_store
from index.elastic.address import parse_address
from index.errors import AddressError, StoreError
from index.opening import open_store
from index.records import identify, label
from index.store import FORMAT
from tests.support.records import by, hashes, query, record
from tests.support.requirements import program
from tests.support.search_server import StandIn, ask_server, temporary_index

pytestmark = pytest.mark.slow

PRODUCTS = ["elasticsearch", "opensearch"]
BUSY = {"status": 429, "error": {"type": "es_rejected_execution_exception", "reason": "queue is full"}}
MALFORMED = {"status": 400, "error": {"type": "mapper_parsing_exception", "reason": "failed to parse"}}


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(connection, "PAUSES", (0.001,) * 3)


@pytest.fixture(scope="module", params=PRODUCTS)
def shared(request):
    with StandIn(request.param) as stand_in, temporary_index(stand_in.address) as address:
        stand_in.index = address
        yield stand_in


@pytest.fixture
def server(shared, tmp_path):
    shared.intercept = lambda request: None
    with closing(open_store(shared.index, tmp_path)) as shared.store:
        shared.requests.clear()
        yield shared


def bulks(server):
    return [request for request in server.requests if request.path.endswith("/_bulk")]


def failing_item(url, failure, times):
    """Passes a bulk request on, less the item for `url`, for which it reports the failure."""
    left = iter(range(times))

    def intercept(request):
        lines = request.body.splitlines(keepends=True)
        actions = [b"".join(lines[at : at + 2]) for at in range(0, len(lines), 2)]
        places = [at for at, action in enumerate(actions) if f'"url":"{url}"'.encode() in action]
        if not places or next(left, None) is None:
            return None
        del actions[places[0]]
        items = json.loads(request.pass_on(b"".join(actions))[1])["items"] if actions else []
        items.insert(places[0], {"index": failure})
        return 200, json.dumps({"errors": True, "items": items}).encode()

    return intercept


@pytest.mark.parametrize(
    ("written", "shown", "password"),
    [
        ("elasticsearch+http://host", "elasticsearch+http://host:9200/copytrail", ""),
        ("OpenSearch+HTTPS://Host:443/proxy/theses/", "opensearch+https://host:443/proxy/theses", ""),
        ("opensearch+http://me:p%40ss@[::1]:9201/", "opensearch+http://[::1]:9201/copytrail", "p@ss"),
        ("opensearch+http://me:a/b#c@d?@host/x", "opensearch+http://host:9200/x", "a/b#c@d?"),
    ],
)
def test_addresses(written, shown, password):
    address = parse_address(written)
    assert (str(address), address.password) == (shown, password)


@pytest.mark.parametrize(
    "address",
    [
        "http://me:secret@127.0.0.1:1",
        "opensearch+http://me:secret",
        "opensearch+http://me:secret@",
        "opensearch+http://me:secret@127.0.0.1:1/Theses",
        "opensearch+http://me:secret@127.0.0.1:1/a,b*",
        "opensearch+http://127.0.0.1:1/x?password=secret",
    ],
)
def test_a_malformed_address_is_refused_without_its_password(address):
    with pytest.raises(AddressError, match="COPYTRAIL_INDEX") as refusal:
        parse_address(address)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("product", PRODUCTS)
def test_an_index_that_is_down_gives_one_line_and_no_password(product, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(StoreError) as failure:
            open_store(f"{product}+http://me:secret@{place}", tmp_path)
    assert str(failure.value).startswith(
        f"the index {product}+http://{place}/copytrail cannot be reached (Connection refused)"
    )
    assert "secret" not in str(failure.value) + caplog.text
    assert "Traceback" not in caplog.text


@pytest.mark.parametrize("product", PRODUCTS)
def test_a_server_that_never_answers_counts_as_down(product, tmp_path, monkeypatch):
    monkeypatch.setattr(elastic_store, "OPENING_TIMEOUT", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(StoreError, match="timed out"):
        open_store(f"{product}+http://127.0.0.1:{silent.getsockname()[1]}", tmp_path)


@pytest.mark.parametrize("reply", [(200, b"<html>Welcome</html>"), (502, b"<html>"), (200, b"{}"), (200, b"[]")])
def test_another_kind_of_server_is_an_error(server, reply, tmp_path):
    server.intercept = lambda request: reply
    with pytest.raises(StoreError, match="COPYTRAIL_INDEX"):
        open_store(server.index, tmp_path)


def test_the_elasticsearch_client_on_opensearch_says_what_to_write(tmp_path):
    with temporary_index() as address:
        open_store(address, tmp_path).close()
        with pytest.raises(StoreError, match=r"opensearch\+"):
            open_store(address.replace("opensearch+", "elasticsearch+"), tmp_path)


def test_credentials_are_sent_and_a_refusal_names_the_remedy(server, tmp_path):
    basic = "Basic " + b64encode("me:пароль".encode()).decode()
    denial = 401, b'{"error": {"reason": "unable to authenticate with wrong"}}'
    server.intercept = lambda request: None if request.headers["authorization"] in (basic, "ApiKey a2V5") else denial
    open_store(server.index, tmp_path, api_key="a2V5\n").close()
    open_store(server.index.replace("://", "://me:пароль@"), tmp_path).close()
    open_store(server.index.replace("://", "://me@"), tmp_path, password="пароль").close()
    with pytest.raises(StoreError, match=r"\(HTTP 401\): check COPYTRAIL_INDEX_API_KEY"):
        open_store(server.index, tmp_path, api_key="wrong")
    for mistake in ({"password": "x"}, {"api_key": "a\nb"}, {"ca_file": "ca.pem"}):
        with pytest.raises(AddressError):
            open_store(server.index, tmp_path, **mistake)


@pytest.mark.parametrize("product", PRODUCTS)
def test_a_certificate_is_trusted_only_through_its_ca_file(product, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "ca.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext"
    command = [program("openssl"), *request.split(), "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with StandIn(product, tls) as server, temporary_index(server.address) as address:
        with pytest.raises(StoreError, match=r"not trusted.*COPYTRAIL_INDEX_CA_FILE"):
            open_store(address, tmp_path)
        with pytest.raises(AddressError, match="PEM"):
            open_store(address, tmp_path, ca_file=str(tmp_path / "missing.pem"))
        with closing(open_store(address, tmp_path, ca_file=str(certificate))) as store:
            assert store.count() == 0


def test_a_busy_server_is_waited_for_with_growing_pauses_but_not_for_ever(server, monkeypatch):
    pauses = []
    monkeypatch.setattr(connection, "PAUSES", (1, 2, 4))
    monkeypatch.setattr(connection.time, "sleep", pauses.append)
    busy = 429, json.dumps(BUSY).encode()
    server.intercept = lambda request: busy if request in bulks(server)[:2] else None
    assert server.store.write([record("patient")]) == ["new"]
    assert pauses == [pytest.approx(1, 0.25), pytest.approx(2, 0.25)]
    assert server.store.read([identify("patient")])

    server.intercept = lambda request: busy
    with pytest.raises(StoreError, match="HTTP 429: queue is full"):
        server.store.write([record("refused")])


@pytest.mark.parametrize("status", [502, 503, 504])
def test_a_gateway_that_fails_for_a_moment_is_tried_again_but_not_for_ever(server, status):
    failure = status, b"<html>Bad gateway</html>"
    server.intercept = lambda request: failure if len(server.requests) % 3 else None
    assert server.store.write([record(f"after {status}")]) == ["new"]
    server.requests.clear()
    server.intercept = lambda request: failure
    with pytest.raises(StoreError, match=f"HTTP {status}.*once the cluster is healthy"):
        server.store.count()
    assert len(server.requests) == 4


def test_a_serverless_project_gets_only_what_it_allows(tmp_path):
    def refusal(status, reason):
        return status, json.dumps(
            {"error": {"reason": f"{reason} not available when running in serverless mode"}}
        ).encode()

    def serverless(request):
        if any(name in request.path for name in ("_stats", "_flush", "_forcemerge")):
            return refusal(410, "Request exists but is")
        sent = json.loads(request.body) if request.command == "PUT" else {}
        if set(sent.get("settings", ())) - {"refresh_interval", "codec"}:
            return refusal(400, "Settings are")
        return (400, json.dumps(MALFORMED).encode()) if "_source" in sent.get("mappings", ()) else None

    with StandIn() as server, temporary_index(server.address) as address:
        server.intercept = serverless
        with closing(open_store(address, tmp_path)) as store:
            assert store.write([record("a", parts=[[1, 2]])]) == ["new"]
            assert [hit.id for hit in store.rank([query([1])], 5)[0]] == [identify("a")]
            assert store.size_in_bytes() is None
            store.remove([identify("a")])
            with pytest.raises(StoreError, match=r"out of the index, but .* is serverless"):
                store.wipe()


@pytest.mark.parametrize("has_limit", [True, False])
def test_a_document_of_very_many_parts_is_stored_whether_or_not_the_server_limits_arrays(server, has_limit):
    limit = {"index.mapping.array_objects.limit": 50_000}

    def as_elasticsearch_9_5(request):
        if request.path.endswith("/_settings"):
            limit.update(json.loads(request.body))
            return 200, b'{"acknowledged": true}'
        if request.body.count(b'{"keys":') > limit["index.mapping.array_objects.limit"]:
            return 200, json.dumps({"errors": True, "items": [{"index": MALFORMED}]}).encode()
        return None

    if has_limit:
        server.intercept = as_elasticsearch_9_5
    url, last = f"long-{has_limit}", 900_000 + has_limit
    assert server.store.write([record(url, parts=[[800_000]] * 50_000 + [[last]])]) == ["new"]
    assert [hit.id for hit in server.store.rank([query([last])], 5)[0]] == [identify(url)]


def test_an_older_clusters_authority_is_trusted_where_python_is_strict(tmp_path, monkeypatch):
    def strict_as_in_python_3_13(**options):
        context = lenient(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    def make(name, *words):
        request = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name}"
        command = [program("openssl"), *request.split(), "-keyout", f"{name}.key", "-out", f"{name}.pem", *words]
        subprocess.run(command, check=True, capture_output=True, cwd=tmp_path)

    make("ca")  # without a key usage, as older clusters made them
    make("node", "-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "subjectAltName=IP:127.0.0.1")
    tls, lenient = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context
    tls.load_cert_chain(tmp_path / "node.pem", tmp_path / "node.key")
    monkeypatch.setattr(ssl, "create_default_context", strict_as_in_python_3_13)
    with StandIn("elasticsearch", tls) as server, temporary_index(server.address) as address:
        with closing(open_store(address, tmp_path, ca_file=str(tmp_path / "ca.pem"))) as store:
            assert store.count() == 0
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        with pytest.raises(StoreError, match=r"key usage.*COPYTRAIL_INDEX_CA_FILE"):
            open_store(address, tmp_path)


def test_only_the_items_that_were_turned_away_are_sent_again(server):
    server.intercept = failing_item("second", BUSY, times=2)
    urls = ["first", "second", "third"]
    assert server.store.write([*map(record, urls)]) == ["new"] * 3
    assert [request.body.count(b"\n") // 2 for request in bulks(server)] == [3, 1, 1]
    assert len(server.store.read([*map(identify, urls)])) == 3


@pytest.mark.parametrize(
    ("failure", "attempts"),
    [(MALFORMED, 1), (BUSY, 4), ({"status": 429, "error": {"type": "cluster_block_exception", "reason": "disk"}}, 1)],
)
def test_an_item_that_fails_is_never_dropped_silently(server, failure, attempts):
    server.intercept = failing_item("bad", failure, times=99)
    with pytest.raises(StoreError, match=f"refused 1 of 2 items .*{failure['error']['reason']}"):
        server.store.write([record("good", str(failure)[::-1]), record("bad")])
    assert len(bulks(server)) == attempts


@pytest.mark.parametrize(
    "reply",
    [
        MALFORMED,
        {"timed_out": True},
        {"_shards": {"failed": 1}},
        {"hits": {}, "_shards": {"total": 3, "successful": 2, "failed": 0}},
    ],
)
def test_a_failed_or_partial_search_never_reads_as_nothing_found(server, reply):
    answer = 200, json.dumps({"responses": [{"hits": {"hits": []}, **reply}]}).encode()
    server.intercept = lambda request: answer if request.path.endswith("/_msearch") else None
    with pytest.raises(StoreError):
        server.store.rank([query([1])], 5)


def test_large_jobs_go_in_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "BATCH_BYTES", 3000)
    for name in ("PAGE", "SEARCHES_AT_ONCE", "TERMS_AT_ONCE"):
        monkeypatch.setattr(elastic_store, name, 7)
    with temporary_index() as address, closing(open_store(address, tmp_path)) as store:
        store.write([record(str(number), parts=[[number]], terms=range(number + 1)) for number in range(100)])
        assert (
            len(dict(store.versions())) == len(store.metadata([identify(str(number)) for number in range(100)])) == 100
        )
        assert [hits[0].id for hits in store.rank([query([n]) for n in range(20)], 1)] == [
            identify(str(n)) for n in range(20)
        ]
        assert store.term_counts(hashes(range(20))).tolist() == [*range(100, 80, -1)]
        monkeypatch.setattr(elastic_store, "COUNTED_DOCUMENTS", 50)
        sampled = 2 * sum(identify(str(number)) < 2**62 for number in range(100))
        assert store.term_counts(hashes([0])).tolist() == [sampled]


def test_a_newer_or_foreign_index_is_refused_and_a_deleted_one_is_not_made_again_unmapped(tmp_path):
    with temporary_index() as address, closing(open_store(address, tmp_path)) as store:
        name = address.rpartition("/")[2]
        for meta, message in [
            ({"copytrail_format": FORMAT + 1}, "upgrade copytrail"),
            ({"copytrail_format": 3}, "format 3, which no release wrote"),
            ({"a": 1}, "not a copytrail index"),
        ]:
            ask_server("PUT", f"/{name}/_mapping", json.dumps({"_meta": meta}))
            with pytest.raises(StoreError, match=message):
                open_store(address, tmp_path)
        ask_server("DELETE", f"/{name}")
        with pytest.raises(StoreError, match="deleted while in use"):
            store.write([record("a")])
        assert ask_server("GET", f"/{name}")[0] == 404


def test_a_wipe_leaves_no_deleted_entry_in_any_segment_or_says_so(tmp_path, monkeypatch):
    def deleted():
        segments = json.loads(ask_server("GET", f"/_cat/segments/{address.rpartition('/')[2]}?format=json")[1])
        return sum(int(segment["docs.deleted"]) for segment in segments)

    with temporary_index() as address, closing(open_store(address, tmp_path)) as store:
        store.write([record(str(number)) for number in range(20)])
        assert store.count() == 20
        store.remove([identify("1")])
        assert store.count() == 19
        assert deleted()
        store.wipe()
        assert (deleted(), store.count()) == (0, 19)

        behind = {"seq_no": {"max_seq_no": 5}, "retention_leases": {"leases": [{"retaining_seq_no": 5}]}}
        monkeypatch.setattr(store, "_primaries", lambda: [("0", behind)])
        monkeypatch.setattr(elastic_store, "LEASE_WAIT", 0)
        with pytest.raises(StoreError, match="keeps copies on disk"):
            store.wipe()


def test_an_index_of_the_first_format_gains_the_new_fields_and_keeps_its_documents(tmp_path):
    first = {"mappings": copy.deepcopy(mapping.MAPPINGS)}
    first["mappings"]["_meta"]["copytrail_format"] = 1
    first["mappings"]["_source"] = {"excludes": ["parts", "terms"]}
    for field in ("labels", "trail", "names"):
        del first["mappings"]["properties"][field]
    old = record("a")
    _, entry = mapping.write_document(old.document.metadata, old)
    del entry["names"], entry["labels"], entry["trail"], entry["listing"]["provenance"]
    with temporary_index() as address:
        name = address.rpartition("/")[2]
        ask_server("PUT", f"/{name}", json.dumps(first))
        ask_server("PUT", f"/{name}/_doc/{identify('a')}", json.dumps(entry))
        with closing(open_store(address, tmp_path)) as store:
            assert store.read([identify("a")]) == {identify("a"): old.document}
            assert store.named(["title"]) == [identify("a")]
            assert store.rank([query([1, 2, 3])], 5) == [[(identify("a"), 3)]]
            assert store.write([record("b")]) == ["new"]
            assert (store.below("a"), identify("b") in store.below("b")) == ([identify("a")], True)
        assert f'"copytrail_format":{FORMAT}' in str(ask_server("GET", f"/{name}/_mapping")[1])


def test_the_upgrade_of_the_fourth_format_goes_on_where_it_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(elastic_store, "NAMED_AT_ONCE", 2)
    fourth = copy.deepcopy(mapping.MAPPINGS) | {"_meta": {"copytrail_format": 4}}
    del fourth["properties"]["names"]
    ids = sorted(map(identify, "abcde"))
    with StandIn() as stand_in, temporary_index(stand_in.address) as address:
        name = address.rpartition("/")[2]
        ask_server("PUT", f"/{name}", json.dumps({"mappings": fourth}))
        for old in (by("Li; Wang", url) for url in "abcde"):
            metadata = old.document.metadata
            entry = mapping.write_document(metadata, old)[1] | {"labels": metadata.provenance.whole_labels}
            del entry["names"]
            ask_server("PUT", f"/{name}/_doc/{metadata.id}", json.dumps(entry))

        def writes():
            return sum("_bulk" in request.path for request in stand_in.requests)

        stand_in.intercept = lambda request: (403, b"{}") if writes() > 1 else None
        with pytest.raises(StoreError, match="refused"):
            open_store(address, tmp_path)
        stand_in.intercept = lambda request: None
        with closing(open_store(address, tmp_path)) as store:
            assert writes() == 2 + 2
            assert store.named(["wang"]) == store.labelled(label("author", "Li")) == ids
            assert store.labelled(label("author", "Li; Wang")) == [*dict(store.versions())] == ids
            store.write([by("Zhao", "a")])
            store.remove([identify("b")])
            assert store.named(["wang"]) == store.labelled(label("author", "Li")) == sorted(map(identify, "cde"))
        assert "named_up_to" not in str(ask_server("GET", f"/{name}/_mapping")[1])


def test_the_number_of_shards_is_a_setting(tmp_path):
    with temporary_index() as address:
        settings = {"COPYTRAIL_HOME": str(tmp_path), "COPYTRAIL_INDEX": address, "COPYTRAIL_INDEX_SHARDS": "2"}
        Configuration.load(settings).open_corpus().close()
        assert '"number_of_shards":"2"' in str(ask_server("GET", f"/{address.rpartition('/')[2]}/_settings")[1])
