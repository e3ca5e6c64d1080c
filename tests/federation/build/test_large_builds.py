"""What only large builds do, on small ones with small limits."""

import json
import os
import stat
from types import SimpleNamespace

import numpy as np
import pytest

from crossvoc.cli import progress
from crossvoc.core_vectors import numbering, tokens
from crossvoc.federation import Advance, Federation
from crossvoc.federation.build import collections, inference

PASSAGES = "\n\n".join(f"# Part {n}\n\n{'Deichschutz: Deich und Schutz. ' * 40}" for n in (1, 2))


def arrays(federation):
    built = federation.snapshot()
    return {**built.index.arrays, **built.model.arrays, **built.model.matrices.arrays}


def assert_same(one, other):
    one, other = arrays(one), arrays(other)
    assert one.keys() == other.keys()
    for name, own in one.items():
        if own.dtype.kind == "f":
            np.testing.assert_allclose(own, other[name], rtol=1e-4, err_msg=name)
        else:
            assert np.array_equal(own, other[name]), name


@pytest.fixture
def in_stages(monkeypatch):
    monkeypatch.setattr(inference, "ROWS_AT_ONCE", 2)
    monkeypatch.setattr(inference, "RUNS_OF_A_STAGE", 2)


def test_a_build_in_pieces_equals_one_in_a_single_piece(project, monkeypatch):
    project.coast().write("report.md", PASSAGES)
    project.append("crossvoc.toml", '[sources.report]\npath = "report.md"\nlanguage = "de"')
    whole, pieces = project.built(), Federation.open(project.config, project.folder / "pieces")
    monkeypatch.setattr(collections, "BYTES_AT_ONCE", 500)
    monkeypatch.setattr(tokens, "STEMMED_AT_ONCE", 15)
    monkeypatch.setattr(tokens, "TOKENS_AT_ONCE", 100)
    monkeypatch.setattr(numbering, "SPLIT_AT_ONCE", 3)
    monkeypatch.setattr(inference, "ROWS_AT_ONCE", 2)
    pieces.build()
    assert whole.snapshot().model.matrices.space.parts.nnz == 2  # Deichschutz
    assert_same(whole, pieces)


@pytest.mark.parametrize(
    ("stop", "first"),
    [
        ("Reading web", "Reading web"),
        ("Learning from all", "Reading the concordance"),
        ("Inferring subjects: 7 of", "Reading the concordance"),
    ],
)
def test_an_interrupted_build_goes_on_where_it_stopped(project, in_stages, stop, first):
    def interrupt(line):
        if line.startswith(stop):
            raise KeyboardInterrupt

    project.coast().append("web.jsonl", [{"id": "w4", "title": "Sluices", "classes": ["w100"]}])
    with pytest.raises(KeyboardInterrupt):
        project.open().build(interrupt)
    resumed, told = project.open(), []
    resumed.build(told.append)
    assert told[0].startswith(first)
    if "Inferring" in stop:
        assert not any(line.startswith("Learning") for line in told)
        assert [line.done for line in told if isinstance(line, Advance)] == [6, 7, 9, 11]
    whole = Federation.open(project.config, project.folder / "whole")
    whole.build()
    assert_same(resumed, whole)
    used = {part.name for part in resumed.snapshot().manifest.parts()}
    assert {part.name for part in (project.store / "crossvoc-parts").iterdir()} == used


def test_a_step_is_repeated_if_its_input_changed_after_the_interruption(project):
    def interrupt(line):
        if line == "Indexing":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        project.coast().open().build(interrupt)
    federation = project.append("partner.jsonl", [{"id": "p4", "title": "Zeppelins"}]).built()
    assert [hit.id for hit in federation.search("zeppelins").hits] == ["p4"]


def test_after_a_small_change_new_terms_are_mapped_and_deleted_ones_are_gone(project):
    def stored():
        return b"".join(f.read_bytes().lower() for f in project.store.rglob("*") if f.is_file())

    secret = {
        "id": "x",
        "title": "Zeppelin",
        "authors": ["Quixote"],
        "classes": ["XJ 917"],
        "topics": ["T2"],
    }
    new = {"id": "y", "title": "Gondola", "classes": ["YK 404"], "topics": ["T3"]}
    project.coast().append("web.jsonl", [{"id": n, "title": f"Bulletin {n}"} for n in range(60)])
    before = (project.folder / "partner.jsonl").read_text()
    federation = project.append("partner.jsonl", [secret]).built()
    assert b"zeppelin" in stored()
    project.write("partner.jsonl", before + json.dumps(new))
    assert not federation.build().learned
    assert not any(trace in stored() for trace in (b"zeppelin", b"quixot", b"xj 917", b"xj917"))
    assert federation.map("gondola", "text:en", "classes").terms[0].id == "YK 404"
    assert federation.map("YK 404", "classes", "topics").terms[0].id == "T3"


@pytest.mark.skipif(os.name != "posix", reason="needs permissions")
@pytest.mark.parametrize(("records", "parts"), [(0o644, 0o755), (0o640, 0o750), (0o600, 0o700)])
def test_a_store_is_as_private_as_its_records(project, records, parts):
    (project.store / "crossvoc-parts").mkdir(parents=True)
    (project.store / "crossvoc-parts").chmod(0o755)
    project.sources(a=[{"id": "1", "title": "Tides"}])
    (project.folder / "a.jsonl").chmod(records)
    project.built()
    assert stat.S_IMODE((project.store / "crossvoc-parts").stat().st_mode) == parts


def test_progress_tells_the_time_left(monkeypatch, capsys):
    now = [0.0]
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: now[0]))
    with progress.shown_progress() as show:
        for done in (0, 100, 200):
            show(Advance("Inferring", done, 2000))
            now[0] += 20
    assert "200 of 2,000 records, about 6 min left" in capsys.readouterr().err
