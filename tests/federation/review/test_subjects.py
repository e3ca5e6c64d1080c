"""A confirmed or refused subject holds at once, wherever inferred ones count."""

import json

import pytest

from crossvoc.federation import ConflictError, Federation, InputError, UsageError

FISHERIES, HERRING, MINUTES = ("topics", "Fisheries"), "notes.csv#1", "notes.csv#3"


def holding(federation, id, concept="T2"):
    """Whether a record of the notes has the concept, by each way of asking."""
    lines = map(json.loads, b"".join(federation.enrich("notes", "topics")).splitlines())
    found = federation.search(f"topics:{concept}", sources=["notes"])
    assert found.total == len(found.hits)
    return {
        id in [hit.id for hit in found.hits],
        id not in [h.id for h in federation.search(f"year:2000-2005 NOT topics:{concept}").hits],
        any(each["id"] == id and concept in [s["id"] for s in each["subjects"]] for each in lines),
        concept in [each.id for each in federation.like("notes", id).concepts],
        any(s.id == concept and s.probability for s in federation.review.subjects("notes", id)),
    }


def test_refusing_confirming_and_undoing(shore):
    other, decide = Federation.open(shore.config.file), shore.review.decide_subject
    assert (holding(other, HERRING), holding(other, MINUTES)) == ({True}, {False})
    decide("refuse", "notes", HERRING, FISHERIES)
    decide("confirm", "notes", MINUTES, FISHERIES)
    assert (holding(other, HERRING), holding(other, MINUTES)) == ({False}, {True})
    certain = other.search("topics:Fisheries", min_probability=1)
    assert [hit.id for hit in certain.hits] == [MINUTES]
    assert other.search("fisheries").hits[0].id == MINUTES
    decide("refuse", "notes", MINUTES, FISHERIES)
    assert decide("undo", "notes", MINUTES, FISHERIES).confirmed
    assert decide("undo", "notes", HERRING, FISHERIES) is None
    assert (holding(other, HERRING), holding(other, MINUTES)) == ({True}, {True})


def test_verdicts_hold_where_a_source_s_file_is_enriched(shore):
    shore.review.decide_subject("refuse", "notes", HERRING, FISHERIES)
    shore.review.decide_subject("confirm", "notes", MINUTES, FISHERIES)
    pieces = shore.enrich_files([shore.config.folder / "notes.csv"], "topics", source="notes")
    lines = b"".join(pieces).decode().splitlines()
    assert ["Fisheries" in line for line in lines] == [False, False, True]


def test_a_refusal_also_holds_against_an_inferred_equivalent(shore):
    shore.review.decide("accept", FISHERIES, ("classes", "F1"), relation="exact")
    shore.review.decide_subject("refuse", "notes", HERRING, FISHERIES)
    assert holding(shore, HERRING) == {False}


def test_a_confirmation_outweighs_a_rejected_mapping(shore):
    shore.review.decide_subject("confirm", "library", "f", FISHERIES)
    shore.review.decide("reject", FISHERIES, ("classes", "F1"))
    assert shore.search("topics:Fisheries").hits[0].id == "f"


def test_a_verdict_follows_its_record_and_is_named_when_that_is_gone(shore):
    notes = shore.config.folder / "notes.csv"
    header, herring, lens, _ = notes.read_text().splitlines()
    shore.review.decide_subject("refuse", "notes", HERRING, FISHERIES, reviewer="first")
    shore.review.decide_subject("confirm", "notes", MINUTES, FISHERIES)
    notes.write_text("\n".join([header, lens, herring]))
    assert "notes:notes.csv#3 topics:T2 Fisheries" in str(shore.build().warnings)
    assert holding(Federation.open(shore.config.file), "notes.csv#2") == {False}
    listed = [(each.id, each.in_force) for each in shore.review.subject_decisions()]
    assert listed == [("notes.csv#2", True), (MINUTES, False)]


def test_a_verdict_holds_for_copies_and_for_a_thesaurus_known_only_by_labels(project):
    record = "id,title,doi,year\n1,Bees in winter,10.1000/bees,2001\n"
    project.write("t.csv", "notation,label\nT1,Bees\n").write("a.csv", record).write(
        "b.csv", record
    )
    sources = "".join(f'[sources.{name}]\npath = "{name}.csv"\n' for name in "ab")
    opened = project.write("crossvoc.toml", f'[thesauri.t]\npath = "t.csv"\n{sources}').built()
    assert opened.search("t:Bees").total == 1
    assert b"T1" in b"".join(opened.enrich("b", "t"))
    opened.review.decide_subject("refuse", "a", "1", ("t", "Bees"))
    assert opened.search("t:Bees").total == 0
    assert b"T1" not in b"".join(opened.enrich("b", "t"))
    assert opened.review.decide_subject("undo", "b", "1", ("t", "Bees")) is None


def test_what_cannot_be_decided_writes_nothing(shore):
    decide, file = shore.review.decide_subject, shore.snapshot().subjects.path
    for arguments, message in [
        (("refuse", "library", "e", ("classes", "E1")), "its own subjects"),
        (("refuse", "library", "z", FISHERIES), "no record"),
        (("undo", "library", "e", FISHERIES), "no decision"),
        (("reject", "library", "e", FISHERIES), "confirm, refuse"),
    ]:
        with pytest.raises(UsageError, match=message):
            decide(*arguments)
    assert not file.exists()
    decide("confirm", "notes", HERRING, FISHERIES, reviewer="first", seen=[])
    with pytest.raises(ConflictError, match="first has confirmed"):
        decide("refuse", "notes", HERRING, FISHERIES, seen=[])
    file.write_text(file.read_text().replace("confirm", "confrim"))
    with pytest.raises(InputError, match=r"subjects\.decisions, line 1"):
        shore.search("fisheries")
