"""What becomes of records that leave their source."""

import pytest

from crossvoc.federation import InputError

TAUGHT = [("Hangars of the port", "Buildings"), ("Tides", "Sea")] * 30
KEPT = [{"id": f"k{n}", "title": t, "topics": [topic]} for n, (t, topic) in enumerate(TAUGHT)]
WEB = [{"id": "w1", "title": "Old hangars"}, {"id": "w2", "title": "Zeppelins and tides"}]


@pytest.mark.parametrize("id", ["quaxby-on-zeppelins", ""])
def test_a_judged_and_reviewed_record_leaves_no_trace_when_it_is_deleted(project, id):
    gone = {"title": "Quaxby on zeppelins in hangars"} | ({"id": id} if id else {})
    notes = [{"title": "Harbour dues"} | ({"id": "dues"} if id else {})]
    sources = {"books": KEPT, "web": WEB, "notes": notes}
    project.sources("[thesauri.topics]", **sources | {"notes": [gone, *notes]})
    federation, id = project.built(), id or "notes.jsonl#1"
    federation.feedback("hangars", "notes", id, 2)
    federation.review.decide_subject("confirm", "notes", id, ("topics", "Sea"))
    federation.build()
    assert "w2" in [hit.id for hit in federation.search("hangars", limit=99).hits]

    project.sources("[thesauri.topics]", **sources)
    assert not federation.build().learned
    after = project.open().search("hangars", explain=True, limit=50)
    assert [id in warning for warning in after.warnings] == [True, True]
    files = (path for path in project.store.rglob("*") if path.is_file())
    assert [path.name for path in files if b"quaxby" in path.read_bytes().lower()] == []
    (project.folder / "crossvoc.feedback").unlink()
    assert project.open().search("hangars", explain=True, limit=50).hits == after.hits


@pytest.mark.parametrize("content", ["id,title\n", ""])
def test_an_emptied_file_wipes_no_source_and_the_error_says_how_to(project, content):
    config = '[sources.web]\npath = "web.jsonl"\n'
    project.write("crossvoc.toml", f'{config}[sources.loans]\npath = "loans.csv"\n')
    federation = project.write("web.jsonl", WEB).write("loans.csv", "id,title\n1,Kelp\n").built()
    project.write("loans.csv", content)
    with pytest.raises(InputError, match=r'keeps the 1 record.* "loans".*remove \[sources.loans\]'):
        federation.build()
    assert federation.search("kelp").total == 1

    project.write("crossvoc.toml", config)
    assert federation.search("kelp").hits == []
    assert federation.build().warnings == []
