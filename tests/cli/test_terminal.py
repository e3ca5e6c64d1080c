"""What reaches terminals, pipes and spreadsheets."""

import csv
import io
import json
import os
import re
import signal
import socket
import subprocess
import sys

import pytest

from crossvoc.federation import Federation, copy_demo

TITLE = "=1+1 dike \x1b]0;owned\x07\x9b2J\u202e [bold]x[/nothing] :smile:"
RECORD = {"id": "a b\x1b[31m", "title": TITLE, "text": f"@dike {TITLE}", "authors": [TITLE]}
COMMAND = [sys.executable, "-m", "crossvoc"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    (folder / "a.jsonl").write_text(json.dumps(RECORD))
    (folder / "q.tsv").write_text("q 1\tdike\n")
    (folder / "crossvoc.toml").write_text('[sources.a]\npath = "a.jsonl"\n')
    Federation.open(folder).build()
    return folder


@pytest.fixture(autouse=True)
def _in_its_folder(awkward, monkeypatch):
    monkeypatch.chdir(awkward)


@pytest.mark.parametrize(
    "command",
    [
        *(["search", "dike", "--explain", "--format", form] for form in ("table", "json", "csv")),
        *(["show", f"a:{RECORD['id']}", "--format", form] for form in ("table", "json", "csv")),
        *(["run", "q.tsv", "--format", form] for form in ("trec", "table", "json", "csv")),
        *(["inspect", "a.jsonl", "--as", "records", "--format", f] for f in ("table", "json")),
        ["search", "dike", "--source", TITLE],
    ],
)
def test_no_control_character_is_printed(crossvoc, command):
    result = crossvoc(*command)
    assert re.search(r"owned|\[31m", result.out + result.err)
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", result.out + result.err)


def test_markup_stays_text_and_json_loses_nothing(crossvoc):
    assert "[bold]x[/nothing] :smile:" in crossvoc("search", "dike").out
    assert (
        json.loads(crossvoc("search", "dike", "--format", "json").out)["hits"][0]["id"]
        == RECORD["id"]
    )


def test_no_cell_is_a_formula(crossvoc):
    [row] = csv.DictReader(io.StringIO(crossvoc("search", "dike", "--format", "csv").out))
    assert row["title"].startswith("'=1+1")
    assert not any(cell.lstrip().startswith(("=", "@")) for cell in row.values())


def test_a_run_keeps_its_six_columns(crossvoc):
    assert crossvoc("run", "q.tsv").out.split()[:4] == ["q%201", "Q0", "a%20b%1B[31m", "1"]


@pytest.mark.parametrize("columns", [40, 80])
def test_tables_fit_the_terminal(crossvoc, built_demo, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    out = crossvoc("search", "coastal protection", "--explain", "-c", built_demo).out
    assert max(map(len, out.splitlines())) <= columns
    assert "institute:R1" in out


def test_a_source_that_is_down_gives_status_3_and_alone_status_1(crossvoc, awkward, tmp_path):
    with socket.socket() as closed:  # bound and not listening, so connections are refused
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/solr/x"
        (tmp_path / "crossvoc.toml").write_text(
            f"[sources.a]\npath = '{awkward}/a.jsonl'\n"
            f'[sources.down]\ntype = "solr"\nurl = "{url}"\n'
        )
        assert crossvoc("build", "-c", tmp_path).status == 0
        partial = crossvoc("search", "dike", "-c", tmp_path)
        failed = crossvoc("search", "dike", "-c", tmp_path, "--source", "down")
    assert (partial.status, "a:a b" in partial.out, "down: failed" in partial.err) == (
        3,
        True,
        True,
    )
    assert (failed.status, failed.out) == (1, "")


def test_help_imports_nothing_heavy():
    traced = [sys.executable, "-X", "importtime", *COMMAND[1:], "search", "--help"]
    done = subprocess.run(traced, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "scipy", "rich", "tantivy", "fastapi"}


def test_a_search_never_loads_the_tools_of_numpy_that_it_defers(tmp_path):
    Federation.open(config := copy_demo(tmp_path / "demo")).build()
    asked = "search", "-c", config, "storm surges and dikes", "--explain", "--facets"
    traced = [sys.executable, "-X", "importtime", *COMMAND[1:], *asked]
    done = subprocess.run(traced, capture_output=True, text=True, check=True)
    assert "scipy.sparse" in done.stderr
    assert not re.search(r"numpy\.(f2py|testing)\.", done.stderr)


def test_version_and_completion(crossvoc, monkeypatch):
    assert re.fullmatch(r"crossvoc \d\S+\n", crossvoc("--version").out)
    monkeypatch.setenv("_CROSSVOC_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "crossvoc search --max")
    monkeypatch.setenv("COMP_CWORD", "2")
    assert crossvoc().out.split() == ["--max-layer"]


@posix_only
def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    command = [*COMMAND, "inspect", "a.jsonl", "--as", "records"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@posix_only
def test_ctrl_c_ends_quietly(tmp_path):
    (tmp_path / "many.jsonl").write_text('{"title": "dike"}\n' * 10_000)  # more than a pipe holds
    command = [*COMMAND, "inspect", tmp_path / "many.jsonl", "--as", "records", "--format", "json"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert (process.returncode, errors.strip()) == (130, b"")


def test_only_a_terminal_gets_colour(crossvoc, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b" not in crossvoc("search", "dike").out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    coloured = crossvoc("search", "dike").out
    assert "\x1b[1;33mdike" in coloured
    assert "\x1b" not in re.sub(r"\x1b\[[\d;]*m", "", coloured)
