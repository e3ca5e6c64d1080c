import os
import shutil

import pytest
import rdflib

from crossvoc.federation import CrossvocError, Federation, InputError
from crossvoc.sources.record import Record
from crossvoc.sources.records import Records

SKOS = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"


def ids(federation, query, **options):
    return {hit.id for hit in federation.search(query, **options).hits}


def steps(federation, **options):
    told = []
    return federation.build(told.append, **options), told


def filler(count, prefix="f"):
    return [{"id": f"{prefix}{n}", "title": f"Bulletin number{n}"} for n in range(count)]


def test_the_report_counts_what_was_passed_over(project):
    extra = [{"id": "n1", "title": "Again"}, {"id": "n9", "title": "Odd", "topics": ["Moon"]}]
    report = project.coast().append("nucleus.jsonl", extra).open().build()
    nucleus = report.collections[0]
    assert (nucleus.name, nucleus.records, nucleus.layer) == ("nucleus", 5, 0)
    assert [(s.scheme, s.resolved, s.written) for s in nucleus.subjects] == [("topics", 5, 6)]
    notes = "\n".join(nucleus.notes)
    assert "duplicate id" in notes and '"n1"' in notes and '"Moon"' in notes
    assert {t.name: t.concepts for t in report.thesauri} == {"topics": 5, "classes": 3}
    assert [(c.name, c.rules) for c in report.concordances] == [("topics-classes", 3)]
    assert report.unconnected == []
    assert project.open().get("nucleus", "n1").title == "Holding the line"


def test_schemes_that_nothing_connects_are_named_with_a_remedy(project):
    japanese = [{"id": "j", "title": "海岸", "language": "ja"}]
    report = project.sources("[thesauri.ddc]", a=filler(3), b=japanese).open().build()
    remedies = {each.scheme: each.remedy for each in report.unconnected}
    assert remedies.keys() == {"text:ja", "ddc"}
    assert "aligned texts" in remedies["text:ja"] and "column" in remedies["ddc"]


def test_mappings_in_a_thesaurus_file_are_a_concordance(project):
    dike = '<http://a.example/1> a skos:Concept; skos:prefLabel "Dike"@en; '
    project.write("a.ttl", f"{SKOS}{dike} skos:exactMatch <http://b.example/9> .")
    project.write(
        "b.ttl", f'{SKOS}<http://b.example/9> a skos:Concept; skos:prefLabel "Levee"@en .'
    )
    head = '[thesauri.a]\npath = "a.ttl"\n[thesauri.b]\npath = "b.ttl"'
    federation = project.sources(head, s=[{"id": "1", "title": "Mud", "b": ["Levee"]}]).open()
    assert [(c.source, c.target, c.rules) for c in federation.build().concordances] == [
        ("a", "b", 1)
    ]
    assert ids(federation, "dike") == {"1"}


def test_a_graph_stands_for_a_thesaurus_file(project):
    concept = '<http://a.example/1> a skos:Concept; skos:prefLabel "Dike"@en .'
    graph = rdflib.Graph().parse(data=SKOS + concept)
    project.sources("[thesauri.a]", s=[{"id": "1", "title": "Mud", "a": ["http://a.example/1"]}])
    federation = Federation.open(project.config, graphs={"a": graph})
    federation.build()
    assert ids(federation, "dike") == {"1"} and federation.warnings() == []
    graph.add((rdflib.URIRef("http://a.example/1"), rdflib.SKOS.altLabel, rdflib.Literal("Levee")))
    assert federation.build().changed and ids(federation, "levee") == {"1"}


def test_nothing_is_done_when_no_content_has_changed(project, tmp_path_factory):
    project.coast().built()
    os.utime(project.folder / "web.jsonl", (1, 1))
    moved = shutil.copytree(project.folder, tmp_path_factory.mktemp("moved") / "project")
    for federation in (project.open(), Federation.open(moved)):
        assert federation.warnings() == []
        report, told = steps(federation)
        assert (told, report.changed, report.learned) == ([], False, False)
        assert report.mappings and all(each.reused for each in report.collections)


def test_a_small_change_is_indexed_and_many_small_ones_are_learned_from(project):
    federation = project.coast().append("web.jsonl", filler(40)).built()
    coded = [{"id": "p4", "title": "Zeppelins", "classes": ["L 900", "w100"]}]
    project.append("partner.jsonl", coded)
    assert "[sources.partner]" in federation.search("zeppelins").warnings[0]
    assert ids(federation, "zeppelins") == set()

    report, told = steps(federation)
    assert "Reading partner" in told and "Reading web" not in told
    assert not report.learned and report.learning_reason.startswith("1 of 50 records")
    assert ids(federation, "zeppelins", related=False) == {"p4"}
    assert ids(federation, 'classes:"L 900"') == {"p4"}
    assert "p4" in ids(federation, "topics:T1") and federation.warnings() == []

    project.append("web.jsonl", filler(1, "g"))
    assert not federation.build().learned
    project.append("web.jsonl", filler(1, "h"))
    report = federation.build()
    assert report.learned and report.learning_reason.startswith("3 of 50 records")


def test_unused_codes_are_forgotten_and_learning_again_on_request_reads_no_source(project):
    project.coast().append("web.jsonl", filler(40))
    before = (project.folder / "partner.jsonl").read_text()
    federation = project.append("partner.jsonl", [{"id": "x", "classes": ["L 900"]}]).built()
    project.write("partner.jsonl", before)
    assert federation.build().thesauri[1].concepts == 3
    report, told = steps(federation, relearn=True)
    assert report.learned and report.thesauri[1].concepts == 3
    assert "Reading partner" not in told


def test_a_changed_concordance_or_thesaurus_takes_effect(project):
    federation = project.coast().built()
    project.append("topics-classes.csv", "T4,exact,F 200\n")
    assert "[concordances.topics-classes]" in federation.build().learning_reason
    assert "p2" in ids(federation, "topics:Lighthouses")
    project.write("topics.csv", (project.folder / "topics.csv").read_text().replace("Harb", "Arb"))
    federation.build()
    assert ids(federation, "topics:Arbours") == {"n4"}


def test_a_layer_changes_with_no_build(project):
    project.coast().built()
    project.write("crossvoc.toml", project.config.read_text().replace("layer = 2", "layer = 5"))
    result = project.open().search("rye", sources=["web"])
    assert (result.hits[0].layer, result.warnings) == (5, [])


def test_a_broken_or_missing_file_leaves_the_last_store_answering(project):
    federation = project.coast().built()
    project.write("web.jsonl", "{broken\n")
    with pytest.raises(InputError, match=r"web\.jsonl"):
        federation.build()
    (project.folder / "web.jsonl").unlink()
    result = project.open().search("rye")
    assert result.hits[0].id == "w2" and "[sources.web]" in result.warnings[0]


def test_works_that_two_sources_hold_teach_a_mapping(project):
    def held(scheme, codes):
        return [{"id": n, "doi": f"10.1000/{n}", scheme: [codes[n % 2]]} for n in range(8)]

    head = "[thesauri.ours]\n[thesauri.theirs]"
    project.sources(head, a=held("ours", ["A1", "A2"]), b=held("theirs", ["B1", "B2"]))
    (term,) = project.built().map("A2", "ours", "theirs", methods=["association"]).terms
    assert (term.id, term.trail.steps[-1].records) == ("B2", 4)


def test_a_servers_sample_teaches_and_its_outage_does_not_stop_a_build(project, scripted):
    outage = [CrossvocError("nobody answers")]

    def fault():
        if outage:
            raise outage.pop()

    class Flaky(scripted):
        def fetch_sample(self, context):
            return fault() or super().fetch_sample(context) if self.sample else iter(())

    sample = tuple(
        Record(f"r{n}", ("Wheezing", "Fever")[n % 2], "en", subjects={"mesh": (f"D{n % 2}",)})
        for n in range(8)
    )
    server = Flaky(records=sample, sample=6, schemes=("text:en", "mesh"))
    federation = project.sources("[thesauri.mesh]", local=filler(2)).open(s=server)
    assert "nobody answers" in federation.build().warnings[0]
    report = federation.build()
    assert (report.collections[1].records, report.warnings) == (6, [])
    assert federation.map("fever", "text:en", "mesh").terms[0].id == "D1"


def test_a_thesaurus_alone_is_enough_to_map_but_not_to_search(project):
    project.coast().write("crossvoc.toml", '[thesauri.topics]\npath = "topics.csv"')
    federation = project.built()
    assert federation.map("dikes", "text:en", "topics").terms[0].id == "T11"
    with pytest.raises(CrossvocError, match="No source is built"):
        federation.search("dikes")


def test_a_failed_harvest_is_reported_although_nothing_has_changed(project):
    class Harvested(Records):
        def refresh(self, context):
            context.notes.add("harvests that failed", "the repository")
            return []

    report = project.sources(a=filler(1)).built(h=Harvested(path="a.jsonl")).build()
    assert (report.changed, report.warnings) == (
        False,
        ["h: harvests that failed: 1 (the repository)"],
    )


def test_a_language_that_is_not_known_is_named(project):
    records = [{"id": code, "title": "Tides", "language": code} for code in ("jap", "ｅｎ", "xq")]
    (report,) = project.sources(texts=records).open().build().collections
    assert report.schemes == ["text:ja", "text:en", "text:xq"]
    assert report.notes == [
        'records in a language that is not known, searched without stems: 1 (record xq: "xq")'
    ]
