"""What no real server can be made to do on request."""

import base64
import gzip
import json
import logging
import shutil
import ssl
import subprocess
import sys
import threading
import time

import pytest
from pydantic import ValidationError

from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.sources.plugin import Access
from crossvoc.sources.request import Request
from crossvoc.sources.servers import http
from crossvoc.sources.servers.http import Connection, DeadlineError, ServerError
from crossvoc.sources.servers.settings import OpenSearch, Solr, Sru

KINDS = [OpenSearch, Solr, Sru]
REQUEST = Request((analyzer("en").vector("dike"),))


def get(url, folder, seconds=20, **keys):
    return Connection(url, Access(**keys), folder).send("GET", "", time.monotonic() + seconds)


@pytest.mark.parametrize(
    "opening", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n"]
)
def test_a_dripping_server_is_hung_up_on(serve, tmp_path, opening):
    hung_up = threading.Event()

    def drip(exchange):
        try:
            exchange.wfile.write(opening)
            for _ in range(9000):
                exchange.wfile.write(b"x")
                time.sleep(0.02)
        except OSError:
            hung_up.set()

    with pytest.raises(DeadlineError):
        get(serve(drip), tmp_path, seconds=2)  # a busy machine may take a second to connect
    assert hung_up.wait(10)


@pytest.mark.parametrize("packed", [False, True])
def test_an_answer_has_a_size_limit(serve, tmp_path, monkeypatch, packed):
    monkeypatch.setattr(http, "RESPONSE_BYTES", 1 << 20)
    body = b" " * (2 << 20)
    reply = (gzip.compress(body), 200, {"Content-Encoding": "gzip"}) if packed else (body,)
    with pytest.raises(ServerError, match="larger than the limit of 1 MB"):
        get(serve(lambda it: it.reply(*reply)), tmp_path)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "reply",
    [
        ("",),
        ("{}",),
        ("[" * 5000,),
        ('{"fields": {"title": {"text": 1}}, "hits": [], "response": {"docs": 1}}',),
        ("<html><body>Please log in</body></html>",),
        ('<!DOCTYPE a [<!ENTITY b SYSTEM "other.xml">]><a>&b;</a>',),
        ("<searchRetrieveResponse><numberOfRecords>3</numberOf",),
        ("not packed", 200, {"Content-Encoding": "gzip"}),
        ('{"error": "\\u001b[2Jbroken\\nbadly"}', 500),
        ("", 302, {"Location": "/again"}),
    ],
    ids=lambda reply: reply[0][:20],
)
def test_a_wrong_answer_is_a_fault_with_a_reason(serve, context, kind, reply):
    source = kind(url=serve(lambda it: it.reply(*reply))).connect(context)
    answer = source.search(REQUEST, time.monotonic() + 20)
    assert answer.status == "failed"
    assert answer.reason
    assert answer.reason.isprintable()


def test_a_connection_is_used_again(serve, tmp_path):
    url = serve(lambda it: it.reply(str(it.client_address[1])))
    connection = Connection(url, Access(), tmp_path)
    assert len({connection.send("GET", "", connection.deadline()) for _ in range(3)}) == 1


@pytest.fixture
def credentials(monkeypatch):
    monkeypatch.setenv("SHELF_USER", "reader")
    monkeypatch.setenv("SHELF_PASSWORD", "made-up-word")
    return {"username_env": "SHELF_USER", "password_env": "SHELF_PASSWORD"}


BASIC = base64.b64encode(b"reader:made-up-word").decode()


def echo_authorization(exchange):
    exchange.reply(exchange.headers.get("Authorization", "none"))


def test_credentials_come_from_the_environment(serve, tmp_path, credentials, monkeypatch):
    url = serve(echo_authorization)
    assert get(url, tmp_path, **credentials).decode() == f"Basic {BASIC}"
    for token, header in [("abc\n", b"Bearer abc"), ("ApiKey abc", b"ApiKey abc")]:
        monkeypatch.setenv("SHELF_TOKEN", token)
        assert get(url, tmp_path, token_env="SHELF_TOKEN") == header
    with pytest.raises(ServerError, match="that token_env names is not set"):
        get(url, tmp_path, token_env="SHELF_UNSET")


def test_credentials_follow_a_redirect_only_within_the_server(serve, tmp_path, credentials):
    elsewhere = serve(echo_authorization)

    def redirect(exchange):
        if "to" in exchange.query:
            exchange.reply("", 302, {"Location": exchange.query["to"]})
        else:
            echo_authorization(exchange)

    home = serve(redirect)
    assert get(f"{home}?to=/moved", tmp_path, **credentials).decode() == f"Basic {BASIC}"
    assert get(f"{home}?to={elsewhere}", tmp_path, **credentials) == b"none"


def test_a_redirected_search_keeps_its_query(serve, tmp_path):
    there = serve(lambda it: it.reply(it.body))
    connection = Connection(
        serve(lambda it: it.reply("", 301, {"Location": there})), Access(), tmp_path
    )
    assert connection.json("POST", "_search", connection.deadline(), body={"q": 1}) == {"q": 1}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("status", [401, 500])
def test_echoed_credentials_reach_no_reason_or_log(
    serve, context, credentials, caplog, kind, status
):
    caplog.set_level(logging.INFO)
    url = serve(lambda it: it.reply(json.dumps({"error": f"{BASIC} made-up-word"}), status))
    answer = kind(url=url, **credentials).connect(context).search(REQUEST, time.monotonic() + 20)
    assert answer.reason.startswith(f"HTTP {status}")
    assert not any(secret in f"{answer}{caplog.text}" for secret in (BASIC, "made-up-word"))


def test_credentials_in_an_address_are_refused_without_being_shown():
    with pytest.raises(ValidationError, match="environment variables") as refusal:
        Solr(url="http://reader:made-up-word@127.0.0.1/solr")
    assert "made-up-word" not in str(refusal.value)


def test_tls_is_verified_and_never_given_up(serve, tmp_path, missing):
    if not shutil.which("openssl"):
        missing("needs openssl to make a certificate")
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem "
        "-out own.pem -subj /CN=shelf -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "own.pem", tmp_path / "key.pem")
    url = serve(lambda it: it.reply("hello"), tls)
    with pytest.raises(ServerError, match="CERTIFICATE_VERIFY_FAILED"):
        get(url, tmp_path)
    assert get(url, tmp_path, ca_file="own.pem") == b"hello"
    plain = serve(lambda it: it.reply("hello"))
    with pytest.raises(ServerError, match="without TLS"):
        get(
            serve(lambda it: it.reply("", 302, {"Location": plain}), tls),
            tmp_path,
            ca_file="own.pem",
        )


def test_reading_a_configuration_loads_no_http_client():
    modules = "crossvoc.sources.servers.settings, crossvoc.sources.servers.oai_pmh"
    check = f"import sys, {modules}; sys.exit('httpx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
