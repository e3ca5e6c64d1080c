import logging
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import httpx
import psutil
import pytest
from fastapi.testclient import TestClient

from crossvoc.federation import Federation
from crossvoc.web import limits
from crossvoc.web.app import create_app
from crossvoc.web.errors import without_paths

HALF_A_HEAD = b"GET /api/federation HTTP/1.1\r\nHost: localhost\r\n"
HALF_A_BODY = (
    b"POST /api/feedback HTTP/1.1\r\nHost: localhost\r\n"
    b"Content-Type: application/json\r\nContent-Length: 9999\r\n\r\n{"
)


@pytest.fixture
def config(tmp_path):
    (folder := tmp_path / "my secret folder").mkdir()
    (folder / "a.csv").write_text("id,title\n1,Tides\n")
    (folder / "crossvoc.toml").write_text('[sources.a]\npath = "a.csv"\n')
    Federation.open(folder).build()
    return folder / "crossvoc.toml"


def connected(url, sent):
    connection = socket.create_connection(("127.0.0.1", httpx.URL(url).port), timeout=5)
    connection.sendall(sent)
    return connection


@pytest.mark.parametrize("sent", [b"", HALF_A_HEAD, HALF_A_BODY, HALF_A_HEAD + b"\r\nGET /"])
def test_a_slow_request_is_dropped_although_it_trickles(config, serving, monkeypatch, sent):
    monkeypatch.setattr(limits, "REQUEST_SECONDS", 0.2)
    with serving(config, review=True) as url, connected(url, sent) as slow, pytest.raises(OSError):
        for _ in range(200):
            slow.sendall(b"a")
            time.sleep(0.05)


def test_a_slow_answer_is_waited_for(config, serving, monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_SECONDS", 0.3)
    get = Federation.get
    monkeypatch.setattr(Federation, "get", lambda *given: time.sleep(0.7) or get(*given))
    with serving(config) as url:
        assert httpx.get(f"{url}api/record?source=a&id=1").json()["title"] == "Tides"


@pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")
def test_half_sent_requests_neither_block_the_server_nor_fill_its_log(config):
    command = ["sh", "-c", 'ulimit -n 256; exec "$@"', "sh", sys.executable, "-m", "crossvoc"]
    command += ["serve", "--port", "0", "-c", config]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server,
        ExitStack() as held,
    ):
        held.callback(server.kill)
        url = server.stderr.readline().split()[1]
        httpx.get(url, timeout=60)
        for sent in [HALF_A_HEAD, HALF_A_BODY] * 135 + [b"not HTTP\r\n\r\n"] * 60:
            with suppress(ConnectionError):
                held.enter_context(connected(url, sent))
        assert httpx.get(f"{url}api/search?q=tides", timeout=60).json()["hits"][0]["id"] == "1"
        server.kill()
        log = server.stderr.read()
    assert log.count("\n") <= limits.LOG_ENTRIES and "open files" not in log


def test_the_log_goes_on_after_its_pause(monkeypatch):
    limit, entry = limits.LogLimit(), logging.makeLogRecord({"msg": "Invalid"})
    assert sum(limit.filter(entry) for _ in range(100)) == 20 and "left out" in entry.msg
    later = time.monotonic() + 61
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: later))
    assert limit.filter(entry)


def test_no_answer_shows_a_folder_of_the_server(config):
    client = TestClient(create_app(Federation.open(config), review=True), "http://localhost")
    judged = {"query": "tides", "source": "a", "id": "1"}
    assert client.post("/api/feedback", json=judged | {"grade": 1}).status_code == 204
    assert [client.post("/api/feedback/withdraw", json=judged).status_code for _ in "12"] == [
        204,
        400,
    ]
    config.write_text("[broken")
    config.with_suffix(".feedback").write_text("broken")
    answers = [client.get("/api/health"), client.post("/api/feedback", json=judged | {"grade": 1})]
    config.with_suffix(".review").mkdir()
    (config.with_suffix(".review") / "decisions.sssom.tsv").write_text("a\tb\n1")
    answers.append(client.get("/api/decisions"))
    (config.parent / ".crossvoc/crossvoc-store.json").unlink()
    answers.append(client.get("/api/search?q=tides"))
    named = "crossvoc.toml", "crossvoc.feedback, line 1", "decisions.sssom.tsv", "no store"
    for answer, name in zip(answers, named, strict=True):
        assert name in answer.text and "secret" not in answer.text and "folder/" not in answer.text


def test_other_paths_lose_their_folders_and_urls_stay(config):
    message = r"'/etc/ssl/our.pem', C:\certs\our.pem and https://example.org/a/b"
    assert without_paths(message, Federation.open(config)) == (
        "'our.pem', our.pem and https://example.org/a/b"
    )


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has workers")
@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_workers_follow_builds_are_replaced_and_end_with_the_server(config, ending):
    command = [sys.executable, "-m", "crossvoc", "serve", "--port=0", "--workers=2", "-c", config]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as server, ExitStack() as held:
        held.callback(lambda: server.poll() is None and server.kill())
        url = server.stderr.readline().split()[1]

        def total():
            return httpx.get(f"{url}api/search?q=tides", timeout=60).json()["total"]

        assert total() == 1
        config.with_name("a.csv").write_text("id,title\n1,Tides\n2,Spring tides\n")
        Federation.open(config).build()
        assert {total() for _ in range(6)} == {2}
        assert not [each for each in server.memory_maps() if "crossvoc-parts" in each.path]
        first, second = server.children()
        first.kill()
        second.kill()
        psutil.wait_procs([first, second], 60)
        assert total() == 2
        getattr(server, ending)()
        assert server.stderr.read() == ""  # which returns only when every worker has ended
