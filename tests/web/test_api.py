import json
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import httpx
import pytest
from fastapi.testclient import TestClient

from crossvoc.federation import Federation
from crossvoc.web.app import create_app

REJECT = {
    "verdict": "reject",
    "source": {"scheme": "topics", "id": "Coastal protection"},
    "target": {"scheme": "classes", "id": "E10"},
}
JUDGE = {"query": "dikes", "source": "library", "id": "4107", "grade": 2}


def client(config="crossvoc.toml", **options):
    return TestClient(create_app(Federation.open(config), **options), "http://localhost:8000")


@pytest.fixture(scope="module")
def reader(built_demo):
    return client(built_demo)


@pytest.mark.parametrize(
    ("url", "command"),
    [
        ("search?q=coastal+protection", ["search", "coastal protection"]),
        (
            "search?q=Deich&lang=de&max_layer=1&limit=2&offset=1&explain=1&facets=1&merge=rrf",
            "search Deich --lang de --max-layer 1 --limit 2 --offset 1 --explain --facets "
            "--merge rrf",
        ),
        (
            "search?q=dike&source=library&source=institute&method=labels,association&type=text",
            "search dike --source library,institute --method labels,association --type text",
        ),
        ("search?q=Watt&lang=German", "search Watt --lang de"),
        ("search?q=dike&lang=français", "search dike --lang fr"),
        ("like?in=institute&id=R2", "search --like institute:R2"),
        ("map?text=Fisheries&from=topics&to=classes", "map Fisheries --from topics --to classes"),
    ],
)
def test_the_answer_is_the_command_lines(reader, built_demo, crossvoc, url, command):
    words = command.split() if isinstance(command, str) else command
    out = crossvoc(*words, "--format", "json", "-c", built_demo).out
    printed = json.loads(out, parse_float=lambda number: pytest.approx(float(number), rel=1e-5))
    assert printed.get("hits") or printed["terms"]
    assert reader.get(f"/api/{url}").json() == printed


def test_records_and_series(reader, built_demo, crossvoc):
    printed = crossvoc("show", "statistics:capture", "--format", "json", "-c", built_demo).out
    names = {"subject_names": {"industries": ["110 Marine capture"]}}
    which = {"source": "statistics", "id": "capture"}
    assert reader.get("/api/record", params=which).json() == json.loads(printed) | names
    assert reader.get("/api/series", params=which).text.startswith("id,title,unit")
    assert reader.get("/api/series", params=which | {"format": "svg"}).text.startswith("<svg")


@pytest.mark.parametrize(
    ("url", "status", "detail"),
    [
        ("search", 422, "q: Field required."),
        ("search?q=a&limit=1001", 422, "limit: Input should be less than or equal to 1000."),
        ("search?q=a&source=libary", 400, 'There is no source "libary". Did you mean "library"?'),
        ("record?source=library&id=0", 404, 'The source "library" has no record "0".'),
        ("concept?scheme=topics&id=zz", 404, 'The thesaurus topics has no concept "zz".'),
    ],
)
def test_a_fault_is_one_sentence(reader, url, status, detail):
    response = reader.get(f"/api/{url}")
    assert (response.status_code, response.json()) == (status, {"detail": detail})


def test_health_names_a_source_that_is_down(demo):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with (demo / "crossvoc.toml").open("a") as config:
            url = f"http://127.0.0.1:{deaf.getsockname()[1]}/sru"
            config.write(f'[sources.partner]\ntype = "sru"\nurl = "{url}"\ntimeout = 1\n')
        Federation.open().build()
        health = client().get("/api/health").json()
        alone = client().get("/api/search?q=dike&source=partner")
    assert health["outcome"] == "partial"
    assert [each["name"] for each in health["sources"] if each["status"] != "ok"] == ["partner"]
    assert (alone.status_code, alone.json()["outcome"]) == (502, "failed")


@pytest.mark.parametrize(("route", "body"), [("decide", REJECT), ("feedback", JUDGE)])
def test_writing_needs_the_switch_and_the_servers_own_page(demo, route, body):
    before, writer = set(demo.iterdir()), client(review=True, names=["search.example.org"])
    assert client().post(f"/api/{route}", json=body).status_code == 403
    for headers, status in [
        ({"origin": "https://elsewhere.example"}, 403),
        ({"origin": "http://localhost:8001"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
        ({"content-type": "text/plain"}, 415),
        ({"host": "elsewhere.example", "origin": "http://elsewhere.example"}, 421),
        ({"host": "localhost.elsewhere.example"}, 421),
    ]:
        assert writer.post(f"/api/{route}", json=body, headers=headers).status_code == status
    assert writer.post(f"/api/{route}", json={**body, "id": "x" * 300_000}).status_code == 413
    assert set(demo.iterdir()) == before
    own = {"host": "search.example.org", "origin": "https://search.example.org"}
    assert writer.post(f"/api/{route}", json=body, headers=own).is_success
    assert set(demo.iterdir()) > before


def test_a_foreign_name_cannot_read_a_private_server(reader):
    assert reader.get("/api/search?q=a", headers={"host": "elsewhere.example"}).status_code == 421
    assert "default-src 'none'" in reader.get("/").headers["content-security-policy"]


def test_a_server_may_be_called_by_any_address_as_through_a_forwarded_port(reader):
    assert reader.get("/api/search?q=a", headers={"host": "192.0.2.7:80"}).is_success


def test_a_build_is_picked_up_with_no_failed_request(demo, serving):
    built = Event()

    def titles(http):
        hits = http.get("api/search?q=zeppelin dike&facets=1").raise_for_status().json()["hits"]
        return [hit["title"] for hit in hits]

    def visit(http):
        while not built.wait(0.02):
            assert titles(http)

    with serving("crossvoc.toml") as url, httpx.Client(base_url=url, trust_env=False) as http:
        assert "Zeppelin over the dike" not in titles(http)
        with (demo / "library.csv").open("a") as library:
            library.write("9,Zeppelin over the dike,en,2020,Book,E10\n")
        with ThreadPoolExecutor() as pool:
            visitors = [pool.submit(visit, http) for _ in range(2)]
            try:
                Federation.open().build()
            finally:
                built.set()
        for visitor in visitors:
            visitor.result()
        assert "Zeppelin over the dike" in titles(http)


def test_the_command_serves_on_the_loopback_and_ends_quietly(built_demo, crossvoc):
    command = [sys.executable, "-m", "crossvoc", "serve", "--port", "0", "-c", built_demo]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = httpx.URL(process.stderr.readline().split()[1])
            assert url.host == "127.0.0.1"
            assert httpx.get(url.join("api/search?q=dike"), trust_env=False).json()["hits"]
            second = crossvoc("serve", "--port", url.port, "-c", built_demo)
            assert (second.status, "Choose another" in second.err) == (1, True)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30)[1].strip() == ""
        finally:
            process.kill()


def test_serving_needs_a_store(demo, crossvoc):
    result = crossvoc("serve", "--store", "nowhere")
    assert (result.status, "crossvoc build" in result.err) == (1, True)


def test_a_search_does_not_import_the_server(built_demo):
    command = [sys.executable, "-X", "importtime", "-m", "crossvoc", "search", "dike"]
    imports = subprocess.run([*command, "-c", built_demo], capture_output=True, check=True).stderr
    assert b"numpy" in imports
    assert [name for name in (b"fastapi", b"starlette", b"uvicorn") if name in imports] == []


def test_an_unknown_parameter_is_refused_on_every_route(reader):
    answer = reader.get("/api/search?q=dike&sorce=library")
    assert (answer.status_code, answer.json()["detail"]) == (
        422,
        'There is no parameter "sorce". Did you mean "source"?',
    )
    paths = reader.get("/api/openapi.json").json()["paths"]
    for path in (path for path in paths if path.startswith("/api/") and "get" in paths[path]):
        assert 'no parameter "zzz"' in reader.get(f"{path}?zzz=1").json()["detail"], path
