"""`enrich`, and `search` with `--all`, `--file` and `--since-build`. A model wrote the records."""

import csv
import io
import json

import bibtexparser
import pymarc
import pytest
import rispy
from pymarc import Field, Indicators, Subfield

CONFIG = """language = "en"
[thesauri.topics]
path = "topics.csv"
[corpora.catalogue]
path = "catalogue.csv"
[sources.shelf]
path = "shelf.mrc"
"""
TOPICS = "uri,label\nhttp://t.example/1,Dikes\nhttp://t.example/2,Fisheries\n"
TITLES = [*(f"Clay embankment {n}" for n in range(12)), "Herring trawl", "Sonnets"]


def field(tag, **subfields):
    return Field(tag, Indicators("0", "0"), [Subfield(*each) for each in subfields.items()])


def marc(number, title):
    record = pymarc.Record(force_utf8=True, leader="00000nam a2200000 a 4500")
    record.add_field(Field("001", data=f"m{number}"), field("245", a=title))
    record.add_field(field("260", c=str(2000 + number)), field("999", z="Größe: ours alone"))
    return record


@pytest.fixture
def shelf(tmp_path, monkeypatch, crossvoc):
    rows = [f"{n},{('Clay embankment,Dikes', 'Herring trawl,Fisheries')[n % 2]}" for n in range(20)]
    (tmp_path / "catalogue.csv").write_text("\n".join(["id,title,topics", *rows]))
    (tmp_path / "topics.csv").write_text(TOPICS)
    (tmp_path / "crossvoc.toml").write_text(CONFIG)
    (tmp_path / "shelf.mrc").write_bytes(b"".join(marc(*t).as_marc() for t in enumerate(TITLES)))
    monkeypatch.chdir(tmp_path)
    assert crossvoc("build").status == 0
    return tmp_path / "shelf.mrc"


def enrich(crossvoc, *options):
    result = crossvoc("enrich", "--source", "shelf", "--to", "topics", *options)
    assert result.status == 0, result.err
    return result.out


def read_marc(text, format):
    file = io.BytesIO(text.encode())
    return list(pymarc.MARCReader(file)) if format == "marc" else pymarc.parse_xml_to_array(file)


def test_enrich_gives_each_record_its_subjects_from_the_cut_on(shelf, crossvoc):
    lines = list(map(json.loads, enrich(crossvoc).splitlines()))
    assert [[each["label"] for each in line["subjects"]] for line in lines] == (
        [["Dikes"]] * 12 + [["Fisheries"], []]
    )
    assert (lines[0]["id"], lines[0]["subjects"][0]["id"]) == ("m0", "http://t.example/1")
    assert 0.5 < lines[0]["subjects"][0]["probability"] < 1
    assert "Dikes" not in enrich(crossvoc, "--min-probability", "1")
    rows = list(csv.reader(io.StringIO(enrich(crossvoc, "--format", "csv"))))
    assert sum("Dikes" in row for row in rows) == 12


@pytest.mark.parametrize("format", ["marc", "marcxml"])
def test_enriched_marc_is_whole_and_a_second_run_adds_no_duplicates(shelf, crossvoc, format):
    records = read_marc(enrich(crossvoc, "--format", format), format)
    for number, (title, record) in enumerate(zip(TITLES, records, strict=True)):
        kept = [str(each) for each in record.fields if each.tag not in ("650", "883")]
        assert kept == list(map(str, marc(number, title).fields))
    (subject,), (provenance,) = records[0].get_fields("650"), records[0].get_fields("883")
    assert [subject[code] for code in "a02"] == ["Dikes", "http://t.example/1", "topics"]
    assert subject["8"] == provenance["8"] and 0.5 < float(provenance["c"]) < 1
    assert "crossvoc" in provenance["a"] and len(provenance["d"]) == 8

    shelf.write_bytes(b"".join(record.as_marc() for record in records))
    assert crossvoc("build").status == 0
    again = read_marc(enrich(crossvoc, "--format", format), format)
    assert [list(map(str, r.fields)) for r in again] == [list(map(str, r.fields)) for r in records]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--source", "shelv", "--to", "topics"], 'Did you mean "shelf"'),
        (["--source", "shelf", "--to", "topic"], 'Did you mean "topics"'),
        (["--source", "catalogue", "--to", "topics"], "is a corpus"),
        (["--source", "shelf", "--to", "text:en"], "Nothing is known"),
        (["--source", "shelf", "--to", "topics", "--min-probability", "0"], "from 0.01 to 1"),
    ],
)
def test_enrich_names_what_is_wrong(shelf, crossvoc, arguments, message):
    result = crossvoc("enrich", *arguments)
    assert (result.status, result.out, message in result.err) == (2, "", True)


READERS = {
    "json": lambda text: [hit["title"] for hit in json.loads(text)["hits"]],
    "csv": lambda text: [row["title"] for row in csv.DictReader(io.StringIO(text))],
    "ris": lambda text: [entry["title"] for entry in rispy.loads(text)],
    "bibtex": lambda text: [
        e["title"].strip("{}") for e in bibtexparser.parse_string(text).entries
    ],
    "csl": lambda text: [item["title"] for item in json.loads(text)],
    "marcxml": lambda text: [record.title for record in read_marc(text, "marcxml")],
    "table": lambda text: [t for line in text.splitlines() for t in TITLES if f"{t} (" in line],
}


def test_all_prints_every_match_in_order_in_each_format(shelf, crossvoc):
    for format, read in READERS.items():
        options = "--all", "--sort", "newest", "--format", format
        assert read(crossvoc("search", "topics:Dikes", *options).out) == TITLES[11::-1], format
        assert read(crossvoc("search", "sonnets qqqq", *options).out) == [], format
        if format != "table":
            page = crossvoc("search", "topics:Dikes", "--limit", "2", *options[1:]).out
            assert read(page) == TITLES[11:9:-1], format


def test_a_strategy_is_read_from_a_file_and_each_line_is_counted(shelf, crossvoc):
    lines = ["1. embankment.ti.", "2. herring.ti.", "3. 1 or 2", "4. limit 3 to yr=2010-2020"]
    shelf.with_name("strategy.txt").write_text("\n".join(lines))
    options = "search", "--file", "strategy.txt", "--lines"
    result = json.loads(crossvoc(*options, "--format", "json").out)
    assert ([line["total"] for line in result["lines"]], result["total"]) == ([12, 1, 13, 3], 3)
    assert any("1 or 2" in row and "13" in row for row in crossvoc(*options).out.splitlines())
    missing = crossvoc("search", "--file", "nowhere.txt")
    assert missing.status and "nowhere.txt" in missing.err


def test_since_build_makes_a_search_an_alert(shelf, crossvoc):
    shelf.write_bytes(shelf.read_bytes() + marc(20, "Clay embankment repairs").as_marc())
    for expected in ["Clay embankment repairs"], []:
        crossvoc("build")
        alert = crossvoc("search", "topics:Dikes", "--since-build", "--all", "--format", "ris")
        assert READERS["ris"](alert.out) == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--source statistics --to topics", "finds series by their labels and codes"),
        ("--source statistics --to industries", "from its indexers"),
        ("preprints.jsonl --to topics --min-probability 1", "Lower --min-probability"),
        ("--source preprints --to topics", ""),
    ],
)
def test_enrich_says_why_it_inferred_nothing(demo, crossvoc, options, cause):
    done = crossvoc("enrich", *options.split())
    assert done.status == 0 and cause in done.err
    assert ("No subject was inferred" in done.err) == bool(cause)


def test_similar_records_are_not_called_matches(demo, crossvoc):
    out = crossvoc("search", "--like", "institute:R7", "--explain").out
    assert " similar records. Hits 1 to 10" in out and "matches" not in out.lower()


def test_all_matches_are_explained_or_the_option_is_refused(demo, crossvoc):
    assert "why:" not in crossvoc("search", "dikes", "--all").out
    out = crossvoc("search", "dikes", "--all", "--explain").out
    assert "Asked for" in out and out.count("why:") >= 5
    for options in ["--all", "--format", "csv"], ["--format", "ris"]:
        done = crossvoc("search", "dikes", "--explain", *options)
        assert done.status == 2 and "no place for --explain" in done.err
