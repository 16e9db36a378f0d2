"""Against the real server, on loopback."""

import logging
import os
import re
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from dfarchitect.cli.main import main
from dfarchitect.errors import UserError
from dfarchitect.service import app
from dfarchitect.service.access import TOKEN_VARIABLE, Access, read_token
from dfarchitect.service.limits import Limits, RefusalError
from dfarchitect.service.reading import read_body
from tests.service.serving import EXAMPLES, REQUEST, TIDY, answer, call, prepared, serving
from tests.workbench import Workbench, node

ADA = {"Name": "QUILLON, ADA"}
TOKEN = "a-token-for-the-tests"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return Workbench(tmp_path_factory.mktemp("job")).job(REQUEST, TIDY, answer("tidy"))


@pytest.fixture(scope="module")
def port(path):
    with prepared(path, Limits(body_bytes=50_000, rows=3, value_characters=20)) as job, serving(job) as found:
        yield found


def test_one_record_or_a_batch(port):
    status, content, headers = call(port, ADA)
    assert (status, headers["cache-control"]) == (200, "no-store")
    assert content == {"records": [{"Name": "QUILLON, ADA", "Town": None, "Name_std": "Ada Quillon"}], "rejected": []}
    content = call(port, b'[{"name": "", "town": true}, {"NAME": "bob", "Town": 1.50}]')[1]
    assert content["records"] == [{"Name": "bob", "Town": "1.50", "Name_std": "Bob"}]
    assert content["rejected"] == [
        {"index": 0, "reason": "'Name' needs a value", "record": {"Name": None, "Town": "true"}}
    ]
    assert call(port, [])[1] == {"records": [], "rejected": []}


BAD_BODIES = [
    (b"", 400, "not JSON"),
    (b'{"Name": NaN}', 400, "NaN"),
    (b'{"Name": "\xe9"}', 400, "UTF-8"),
    (b"null", 422, "not an object"),
    (b"[" * 40_000, 422, "nested too deeply"),
    (b'{"Name":' * 5_000, 422, "nested too deeply"),
    ({"Name": ["a"]}, 422, "a list or an object"),
    ({"Name": {}}, 422, "a list or an object"),
    ({"Nmae": "a"}, 422, "Did you mean 'Name'?"),
    ({"\ud800": "a"}, 422, "unknown column"),
    (b'{"Name": "a", "name": "b"}', 422, "twice"),
    ({"Name": "\ud800"}, 422, "surrogate"),
    ({"Name": "a" * 21}, 413, "more than 20 characters"),
    ([ADA] * 4, 413, "limit of 3"),
    (b" " * 50_001, 413, "50,000 bytes"),
]


@pytest.mark.parametrize(("body", "status", "message"), BAD_BODIES, ids=[case[2] for case in BAD_BODIES])
def test_a_bad_body_gets_a_clear_answer(port, body, status, message):
    found, content, _ = call(port, body)
    # From Python 3.12 on, the parser goes deeper before it gives up, and may meet the body's end first.
    assert (found == status and message in content["error"]) or (message == "nested too deeply" and found == 400)


def test_a_chunked_body_is_read_and_limited(port):
    assert call(port, iter([b'{"Name":', b'"ada"}']))[0] == 200
    assert call(port, iter([b" " * 10_000] * 6))[0] == 413


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"content_type": "text/plain"}, 415),
        ({"content_type": "application/json; charset=utf-8"}, 200),
        ({"content_encoding": "gzip"}, 415),
        ({"host": "other.example"}, 421),
        ({"host": "localhost.other.example"}, 421),
        ({"host": "other.example", "method": "GET", "path": "/docs"}, 421),
        ({"host": "localhost:1", "origin": "http://localhost:1"}, 200),
        ({"host": "[::1]:1"}, 200),
        ({"host": "localhost:1", "origin": "http://localhost:2"}, 403),
        ({"origin": "https://other.example"}, 403),
        ({"origin": "null"}, 403),
        ({"method": "PUT"}, 405),
        ({"path": "/other"}, 404),
    ],
)
def test_headers_and_paths(port, options, status):
    found, content, _ = call(port, ADA, **options)
    assert (found, "error" in content) == (status, status != 200)


def test_the_page_needs_no_other_site_and_shows_the_columns(port):
    assets = re.findall(r'(?:src|href)="([^"]+)"', call(port, None, "/docs", "GET")[1].decode())
    assert len(assets) == 3
    assert all(asset.startswith("/static") and call(port, None, asset, "GET")[0] == 200 for asset in assets)
    schemas = call(port, None, "/openapi.json", "GET")[1]["components"]["schemas"]
    assert (list(schemas["Record"]["properties"]), schemas["Record"]["required"]) == (["Name", "Town"], ["Name"])
    assert list(schemas["Result"]["properties"]) == ["Name", "Town", "Name_std"]


def test_the_bare_address_leads_to_the_page(port):
    status, _, headers = call(port, path="/", method="GET")
    assert (status, headers["location"]) == (307, "/docs")


def test_a_token_and_allowed_names(path):
    access = Access(token=TOKEN, hosts=["quality.example"], origins=["https://forms.example"])
    with prepared(path) as job, serving(job, access) as port:
        for wrong in ("", TOKEN, f"Basic {TOKEN}", f"Bearer {TOKEN}x", "Bearer é"):
            assert call(port, ADA, authorization=wrong)[0] == 401
        form = {"host": "quality.example", "origin": "https://forms.example"}
        status, _, headers = call(port, ADA, authorization=f"Bearer {TOKEN}", **form)
        assert (status, headers["access-control-allow-origin"]) == (200, "https://forms.example")
        assert call(port, None, method="OPTIONS", access_control_request_method="POST", **form)[0] == 200
        assert call(port, None, "/health", "GET")[:2] == (200, {"status": "ok"})
        assert "quillon" not in str(call(port, None, "/openapi.json", "GET")[1])


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7", "quality.example"])
def test_any_other_address_needs_a_token(path, host, monkeypatch, capsys):
    monkeypatch.delenv(TOKEN_VARIABLE, raising=False)
    monkeypatch.setattr("dfarchitect.service.server.listen", lambda *_: pytest.fail("It would have listened."))
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert main(["serve", str(path), "--host", host]) == 2
    assert "needs a token" in capsys.readouterr().err
    Access(host, TOKEN).check_source({"host": "192.0.2.7:80"})
    with pytest.raises(RefusalError):
        Access(host, TOKEN).check_source({"host": "other.example"})


def test_the_token_comes_from_a_file_or_the_environment(bench, monkeypatch):
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    assert (read_token(None), read_token(bench.file("token", f"{TOKEN}2\n"))) == (TOKEN, f"{TOKEN}2")
    for file in (bench.file("short", "abc"), bench.file("empty", ""), bench.folder / "missing"):
        with pytest.raises(UserError, match="token"):
            read_token(file)


def test_time_limits_and_a_full_queue(path, monkeypatch):
    entered, release = threading.Event(), threading.Event()
    with prepared(path, Limits(seconds=0.5)) as job, serving(job) as port:
        with socket.create_connection(("127.0.0.1", port), timeout=60) as slow:
            head = "POST /records HTTP/1.1", "Host: localhost", "Content-Type: application/json", "Content-Length: 9"
            slow.sendall("\r\n".join([*head, "", "{"]).encode())
            assert slow.recv(12) == b"HTTP/1.1 408"
        # Only the answer is to be late now, however long the body takes.
        monkeypatch.setattr(app, "read_body", lambda request, _: read_body(request, Limits(seconds=120)))
        monkeypatch.setattr(job, "answer", lambda *_: release.wait(60))
        status, content, _ = call(port, [ADA, ADA])
        release.set()
        assert (status, "within 0.5 seconds" in content["error"]) == (413, True)
    release.clear()
    with prepared(path, Limits(seconds=120, waiting=1)) as job, serving(job) as port, ThreadPoolExecutor(1) as other:
        real = job.answer
        monkeypatch.setattr(job, "answer", lambda *given: entered.set() or (release.wait(60) and real(*given)))
        first = other.submit(call, port, [ADA, ADA])
        entered.wait(60)
        statuses = call(port, [ADA, ADA])[0], call(port, ADA)[0]
        release.set()
        assert (*statuses, first.result()[0]) == (429, 200, 200)


@pytest.mark.parametrize("fuse", [True, False])
def test_clients_at_once_each_get_their_own_records(fuse):
    def client(number):
        sent = [{"Name": f"client {number} row {n}", "Address": f"{number} Main St"} for n in range(1 + number % 3)]
        content = call(port, [record | {"ZIP": "05997"} for record in sent])[1]
        return [{name: record[name] for name in sent[0]} for record in content["records"]] == sent

    job = prepared(EXAMPLES / "web_service.dfjob", fuse=fuse)
    with job, serving(job) as port, ThreadPoolExecutor(8) as clients:
        assert all(clients.map(client, range(100, 190 if fuse else 108)))


@pytest.mark.parametrize("fuse", [True, False])
def test_records_stay_out_of_the_log_when_a_node_fails(bench, monkeypatch, caplog, capfd, fuse):
    def failing(method, definition, values):
        if "Zebulon" in values:
            raise ValueError(values)
        return [values]

    monkeypatch.setattr("dfarchitect.cleansing.batches.each", failing)
    caplog.set_level(logging.DEBUG)
    with prepared(bench.job(REQUEST, TIDY, answer("tidy")), fuse=fuse) as job, serving(job) as port:
        status, content, _ = call(port, {"Name": "Zebulon"}, "/records?name=Zebulon")
        assert (status, "Zebulon" in content["error"]) == (500, False)
        assert [call(port, body)[0] for body in (b'{"Zebulon', {"Zebulon": 1}, ADA)] == [400, 422, 200]
    assert "ValueError" in caplog.text
    assert "Zebulon" not in caplog.text + "".join(capfd.readouterr())


def test_a_fault_in_the_data_is_told_to_the_caller_alone(bench, caplog):
    dates = node("dates", "standardize", "request", fields=[{"column": "Town", "definition": "date"}])
    caplog.set_level(logging.DEBUG)
    with prepared(bench.job(REQUEST, dates, answer("dates"))) as job, serving(job) as port:
        status, content, _ = call(port, ADA | {"Town": "03/04/2021"})
    assert (status, "node 'dates'" in content["error"], "03/04" in caplog.text) == (422, True, False)


@pytest.mark.skipif(os.name == "nt", reason="It stops the server with a signal.")
def test_the_command_serves_the_example_and_stops_cleanly(tmp_path):
    (tmp_path / "token").write_text(TOKEN)
    words = ["serve", EXAMPLES / "web_service_on_file.dfjob", "--port", "0", "--token-file", tmp_path / "token"]
    with subprocess.Popen([sys.executable, "-m", "dfarchitect", *words], stderr=subprocess.PIPE, text=True) as server:
        try:
            assert "write" in server.stderr.readline()
            port = int(next(filter(None, (re.search(r":(\d+)/records", line) for line in server.stderr)))[1])
            record = {"First name": "Wren", "Last name": "Castelane", "Born": "2001-10-11", "Phone": "9785550143"}
            assert call(port, record)[0] == 401
            [found] = call(port, record, authorization=f"Bearer {TOKEN}")[1]["records"]
            assert (found["on_file"], found["on_file_key"]) == ("yes", "M114")
        finally:
            server.terminate()
        assert (server.wait(120), "Wren" in server.stderr.read()) == (0, False)


def test_a_request_over_the_memory_limit_is_refused_and_the_next_is_answered(bench):
    request = node("request", "service_input", rows=[["Key", "Note"]])
    pairs = node("pairs", "join", keys=[{"left": "Key", "right": "Key"}])
    path = bench.job(request, pairs | {"inputs": {"left": "request", "right": "request"}}, answer("pairs"))
    with prepared(path, memory_limit="100MB") as job, serving(job) as port:
        status, content, _ = call(port, [{"Key": "a", "Note": f"{n:x>900}"} for n in range(1_000)])
        assert (status, "memory" in content["error"]) == (413, True)
        assert call(port, {"Key": "a"})[0] == 200
