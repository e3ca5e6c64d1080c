"""Federations that lack nearly everything answer every call, or refuse it in words."""

from contextlib import suppress

import pytest

from crossvoc.federation import InputError, UsageError
from crossvoc.sources.record import Record

TOPICS = '[thesauri.topics]\npath = "topics.csv"'
SERIES = '[sources.figures]\ntype = "series"\npath = "figures.csv"'
DIKE = {"id": "1", "title": "Sea dikes"}
SERVED = (Record("1", "Sea dikes", "en", subjects={"topics": ("T1",)}), Record("2"))
SHAPES = {
    "one record": ("", {"a": [DIKE]}),
    "one indexed record": (TOPICS, {"a": [DIKE | {"topics": ["T1"]}]}),
    "an unused thesaurus": (TOPICS, {"a": [DIKE]}),
    "an empty thesaurus": ("[thesauri.topics]", {"a": [DIKE]}),
    "no words": (TOPICS, {"a": [{"id": "1", "topics": ["T1"]}, {"id": "2", "topics": ["T2"]}]}),
    "only function words": ("", {"a": [{"id": "1", "title": "To be"}, {"id": "2", "title": "?"}]}),
    "only a series": (f"{TOPICS}\n{SERIES}", {}),
    "only a server": (f'{TOPICS}\n[sources.far]\npath = "x"', {}),
    "a corpus and a server": (
        f'{TOPICS}\n[corpora.c]\npath = "c.csv"\n[sources.far]\npath = "x"',
        {},
    ),
    "many code lists": (
        "\n".join(f"[thesauri.{name}]" for name in ["topics", *(f"s{n}" for n in range(4))]),
        {"a": [DIKE | {"id": str(n), f"s{n}": ["X1"], "topics": ["T1"]} for n in range(4)]},
    ),
    "all records alike": (
        TOPICS,
        {"a": [DIKE | {"id": str(n), "topics": ["T1"]} for n in range(320)], "b": [DIKE]},
    ),
    "a subject of its own for each": (
        "[thesauri.topics]",
        {
            "a": [{"id": str(n), "title": f"Dike w{n}", "topics": [f"T{n}"]} for n in range(1100)],
            "b": [DIKE],
        },
    ),
    "one subject for all": (
        TOPICS,
        {
            "a": [{"id": str(n), "title": f"Dike w{n}", "topics": ["T1"]} for n in range(1100)],
            "b": [DIKE],
        },
    ),
}
QUERIES = [
    "sea dikes",
    "dikes",
    "topics:T1",
    '"sea dikes" OR di*',
    "-dikes",
    "the",
    "author:x 1999",
]


@pytest.mark.parametrize("shape", SHAPES)
def test_every_call_is_answered(project, scripted, shape):
    head, sources = SHAPES[shape]
    project.write("topics.csv", "notation,label\nT1,Dikes\nT2,Dunes\n")
    project.write("c.csv", "title,topics\nSea walls,T1\n")
    project.write("figures.csv", "id,title,topics,2020,2021\n1,Sea dikes,T1,1,2\n")
    server = scripted(records=SERVED, schemes=("text:en", "topics"))
    federation = project.sources(head, **sources).built(**{"far": server} if "far" in head else {})
    source = next(iter(federation.config.sources))
    everything = federation.search("*:*", facets=True)
    assert everything.total >= 1 and everything.outcome == "ok"
    for query in QUERIES:
        for options in {}, {"sort": "title", "merge": "rrf"}, {"methods": ["association"]}:
            result = federation.search(query, explain=True, facets=True, **options)
            assert result.outcome == "ok" and result.total <= everything.total
            assert all(0 < hit.score < 100 for hit in result.hits)
        assert len(federation.matches(query)) == federation.search(query).total
    assert federation.like(source, "1", explain=True).outcome == "ok"
    federation.feedback("dikes", source, "1", 1)
    assert not federation.build().learned
    for call in (
        lambda: federation.map("sea dikes", "text:en", "topics"),
        lambda: federation.map("T1", "topics", "text:en"),
        lambda: list(federation.enrich(source, "topics", format="marcxml")),
        lambda: federation.search("dikes", merge="cosimir"),
        lambda: federation.translate("topics:T1 AND dikes", to=source),
        lambda: federation.review.concept("topics", "T1"),
    ):
        with suppress(UsageError):
            call()


def test_a_source_that_has_become_empty_is_named_and_the_store_still_answers(project):
    federation = project.sources(a=[DIKE]).built()
    with pytest.raises(InputError, match=r"a\.jsonl"):
        project.write("a.jsonl", "").built()
    assert federation.search("dikes").total == 1
