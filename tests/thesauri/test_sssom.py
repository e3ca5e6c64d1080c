"""What SSSOM says beside plain mappings: denials, other predicates, and metadata in a file."""

import zipfile

from crossvoc import Federation
from crossvoc.thesauri.binding import bind
from crossvoc.thesauri.codes import CodeList
from crossvoc.thesauri.reading import read_mappings, read_rules
from crossvoc.thesauri.thesaurus import Thesauri, Thesaurus

TABLE = """subject_id,predicate_id,object_id,predicate_modifier,reviewer_agreement
a1,skos:exactMatch,b1,,0.0
a2,skos:exactMatch,b2,Not,
a2,skos:closeMatch,b2,,n/a
a3,skos:mappingRelation,b3,Not,
a3,skos:closeMatch,b3,,
a4,skos:exactMatch,b4,,-0.5
a5,owl:differentFrom,b5,,
a6,RO:0002162,b6,,
a7,skos:exactMatch,b7,Not,-1
"""


def test_what_is_denied_and_what_is_passed_over(write, notes):
    rules, denied = read_mappings([write("m.sssom.csv", TABLE)], notes)
    bound = bind("m", rules, CodeList("a"), CodeList("b"), notes, denied)
    assert [(*r.source, r.relation) for r in bound.rules] == [("a1", "exact"), ("a2", "close")]
    assert bound.rejected == (("a3", "b3"), ("a4", "b4"), ("a5", "b5"))
    assert sorted(notes.counts.values()) == [1, 1, 4]


def test_rejections_are_kept_with_the_thesaurus():
    [link] = Thesauri([Thesaurus.of("a", ()).rejecting([("a3", "b", "b3")])]).rejections()
    assert (link.source_scheme, link.source, link.target_scheme, link.target) == (
        "a",
        "a3",
        "b",
        "b3",
    )
    assert link.rejected


def test_metadata_beside_the_table_in_an_archive(tmp_path, notes):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        archive.writestr("m.sssom.tsv", "subject_id\tobject_id\nA:1\tB:2\n")
        archive.writestr("m.sssom.yml", "curie_map:\n  A: urn:a/\n  B: urn:b/\n")
    [rule] = read_rules([tmp_path / "set.zip"], notes=notes)
    assert (rule.source, rule.target, notes.lines()) == (("urn:a/1",), ("urn:b/2",), [])


def test_a_change_to_the_metadata_alone_is_built(write):
    config = write(
        "crossvoc.toml",
        '[thesauri.a]\n[thesauri.b]\n[sources.s]\npath = "s.csv"\n'
        '[concordances.m]\npath = "m.sssom.tsv"\nfrom = "a"\nto = "b"\n',
    )
    write("s.csv", "id,title,b\nold,Dikes,urn:old/2\nnew,Dunes,urn:new/2\n")
    write("m.sssom.tsv", "subject_id\tpredicate_id\tobject_id\nx1\tskos:exactMatch\tB:2\n")
    for edition in ("old", "new"):
        write("m.sssom.yml", f"curie_map:\n  B: urn:{edition}/\n")
        federation = Federation.open(config)
        federation.build()
        assert [hit.id for hit in federation.search("a:x1").hits] == [edition]


def test_a_code_fence_does_not_hide_the_prefixes(rules):
    text = "```tsv\n#curie_map:\n#  A: https://a.example/\nsubject_id\tobject_id\nA:1\tA:2\n```\n"
    assert [rule.source for rule in rules("a.sssom.tsv", text)] == [("https://a.example/1",)]
