import json
import time

import pytest

from benchmarks import partners
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.sources.request import AllOf, AnyOf, Not, Phrase, Prefix, Request, Years
from crossvoc.sources.servers.nested_fields import with_nested
from crossvoc.sources.servers.settings import OpenSearch


def outline(query):
    match query:
        case {"query_string": {"query": text}}:
            return text
        case {"nested": {"path": path, "query": inner}}:
            return path, outline(inner)
    parts = query["bool"].items()
    return {k: v if k == "boost" else list(map(outline, v)) for k, v in parts if v and v != 1}


def test_each_clause_on_a_nested_field_is_wrapped_in_its_deepest_path():
    query = r'((t:"a) OR \" b" OR by.org.name:c\(*)^0.5 AND y:[1 TO 2} NOT by.name:"d e"~2)'
    assert outline(with_nested(query, ["by", "by.org"])) == {
        "must": [
            {"should": [r't:"a) OR \" b"', ("by.org", r"by.org.name:c\(*")], "boost": 0.5},
            "y:[1 TO 2}",
        ],
        "must_not": [("by", 'by.name:"d e"~2')],
    }
    assert outline(with_nested(query, ["other"])) == query


def test_nested_fields_are_asked_for_once_and_only_an_author_reaches_them(serve, context):
    types = {"title": "text", "by": "nested", "by.name": "text"}
    asked = []

    def answer(exchange):
        if "_field_caps" in exchange.path:
            asked.append("fields")
            exchange.reply(json.dumps({"fields": {name: {of: {}} for name, of in types.items()}}))
        else:
            asked.append(exchange.body.decode().count('"path"'))
            exchange.reply(json.dumps({"hits": {}, "_shards": {"total": 1, "successful": 1}}))

    url = f"{serve(answer)}/books"
    source = OpenSearch(url=url, fields={"authors": "by.name"}).connect(context)
    for condition in (None, Phrase("Tide", "author")):
        request = Request((analyzer("en").vector("mills"),), condition)
        assert source.search(request, time.monotonic() + 30).status == "ok"
    assert asked == ["fields", 0, 1]


@pytest.mark.server
def test_a_real_index_with_nested_fields(real, context):
    documents = [
        {
            "id": "a",
            "title": "Mills",
            "year": 2001,
            "by": [{"name": "Tide Office"}, {"name": "Sea Board"}],
        },
        {"id": "b", "title": "Mills", "year": 2020, "by": [{"name": "Tide Board"}]},
        {"id": "c", "title": "Bees", "parts": [{"notes": [{"text": "On mills"}]}]},
    ]
    notes = {"type": "nested", "properties": {"notes": {"type": "nested"}}}
    mappings = {"mappings": {"properties": {"by": {"type": "nested"}, "parts": notes}}}
    fields = {"authors": "by.name", "text": "parts.notes.text"}
    url = real(partners.in_opensearch(documents, mappings))
    source = OpenSearch(url=url, fields=fields).connect(context)
    for condition, expected in [
        (None, "abc"),
        (Phrase("Tide Board", "author"), "b"),
        (Not(Prefix("offi", "author")), "bc"),
        (AnyOf((AllOf((Years(2000, 2010), Phrase("Sea", "author"))), Phrase("bees"))), "ac"),
    ]:
        request = Request((analyzer("en").vector("mills"),), condition)
        answer = source.search(request, time.monotonic() + 30)
        assert (answer.status, answer.unapplied) == ("ok", ())
        assert sorted(hit.id for hit in answer.candidates) == list(expected)
