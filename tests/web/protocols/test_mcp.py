"""`crossvoc mcp`, through the official client."""

import asyncio
import sys

import pytest
from mcp import Client, StdioServerParameters

from crossvoc.federation import Federation
from crossvoc.web.protocols import mcp as served


def called(config, tool, **arguments):
    async def call():
        async with Client(served.create_server(Federation.open(config))) as client:
            return await client.call_tool(tool, arguments)

    return asyncio.run(call())


def answer(config, tool, **arguments):
    result = called(config, tool, **arguments)
    assert not result.is_error, result.content
    return result.structured_content


def test_the_command_serves_read_only_tools_on_its_standard_streams(config, http):
    command = ["-m", "crossvoc", "mcp", "-c", str(config)]

    async def session():
        async with Client(StdioServerParameters(command=sys.executable, args=command)) as client:
            asked = {"query": "coastal protection", "limit": 3, "offset": 1}
            return (await client.list_tools()).tools, await client.call_tool("search", asked)

    tools, found = asyncio.run(session())
    names = "describe search fetch_record fetch_series map look_up_concept"
    assert [tool.name for tool in tools] == names.split()
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
    page = http.get("api/search?q=coastal+protection&limit=3&offset=1").json()
    assert found.structured_content["total"] == page["total"]
    assert [x["id"] for x in found.structured_content["hits"]] == [x["id"] for x in page["hits"]]


def test_a_record_has_labels_and_a_long_text_comes_in_parts(config):
    record = answer(config, "fetch_record", source="institute", id="R1")
    assert (record["year"], record["subjects"]) == (2021, {"topics": ["Coastal protection"]})
    assert "next_offset" not in record
    first = answer(config, "fetch_record", source="odd", id="long")
    rest = answer(config, "fetch_record", source="odd", id="long", offset=first["next_offset"])
    assert first["text"]["en"] + rest["text"]["en"] == ("ebb and flow " * 2000).strip()


def test_a_series_has_its_figures_and_citation_and_comes_in_parts(config, monkeypatch):
    which = {"source": "statistics", "id": "capture"}
    whole = answer(config, "fetch_series", **which)
    assert whole["observations"][0] == {"period": "2015", "value": 14200, "flag": None}
    assert (whole["unit"], whole["earlier"]) == ("tonnes", 0)
    assert "statistics.csv" in whole["citation"]
    monkeypatch.setattr(served, "MOST_OBSERVATIONS", len(whole["observations"]) - 1)
    late = answer(config, "fetch_record", **which)
    early = answer(config, "fetch_series", **which, skip=late["next_skip"])
    assert early["observations"] + late["observations"] == whole["observations"]


def test_vocabularies(config):
    assert "topics" in [scheme["name"] for scheme in answer(config, "describe")["schemes"]]
    mapped = answer(config, "map", text="Fisheries", scheme="topics", to="classes")
    assert mapped["terms"][0]["notation"] == "W10"
    page = answer(config, "look_up_concept", thesaurus="topics", concept="Sturmflut")
    assert page["broader"][0]["label"] == "Coast and climate"


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("search", {"query": "a", "sources": ["libary"]}, 'Did you mean "library"?'),
        ("search", {"query": "a", "limit": 101}, "100"),
        ("search", {"query": "a " * 10_001}, "20,000"),
        ("fetch_series", {"source": "institute", "id": "R1"}, "not a series"),
    ],
)
def test_a_fault_is_a_tool_error_that_says_why(config, tool, arguments, message):
    result = called(config, tool, **arguments)
    assert result.is_error
    assert message in result.content[0].text


def test_a_source_that_is_down_is_named(with_source_down):
    found = answer(with_source_down, "search", query="dike")
    assert (found["outcome"], found["warnings"][0][:15]) == ("partial", "partner: failed")
    alone = called(with_source_down, "search", query="dike", sources=["partner"])
    assert alone.is_error
    assert "partner: failed" in alone.content[0].text


def test_the_command_says_what_it_lacks(demo, crossvoc, monkeypatch):
    assert "crossvoc build" in crossvoc("mcp", "--store", "nowhere").err
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert "pip install '.[mcp]'" in crossvoc("mcp").err


def test_an_unknown_argument_is_refused(config):
    result = called(config, "search", query="dike", year=2010)
    assert result.is_error
    assert 'no argument "year". It takes query, sources' in result.content[0].text


def test_a_misspelt_query_is_offered_its_correction(config):
    found = answer(config, "search", query="costal protction")
    assert found["did_you_mean"] == "coastal protection"
