"""Each command, on the demo."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest

pytestmark = pytest.mark.usefixtures("demo")


def hits(result):
    assert result.status == 0, result.err
    return json.loads(result.out)["hits"]


def test_search_prints_one_ranking_as_table_json_and_csv(crossvoc):
    found = hits(crossvoc("search", "coastal protection", "--format", "json"))
    rows = csv.DictReader(io.StringIO(crossvoc("search", "coastal protection", "--format=csv").out))
    table = crossvoc("search", "coastal", "protection").out
    assert [row["id"] for row in rows] == [hit["id"] for hit in found]
    places = [table.index(f"{hit['source']}:{hit['id']}") for hit in found]
    assert len(places) == 10
    assert places == sorted(places)
    assert all(hit["title"] in table for hit in found)


@pytest.mark.parametrize(
    ("options", "key", "values"),
    [
        (["--source", "library", "--source", "preprints"], "source", {"library", "preprints"}),
        (["--source", "library,preprints"], "source", {"library", "preprints"}),
        (["--max-layer", "1"], "layer", {0, 1}),
        (["--type", "series"], "type", {"series"}),
        (["--method", "none"], "id", {"R9"}),
        (["--offset", "2", "--limit", "2"], "rank", {3, 4}),
    ],
)
def test_search_options(crossvoc, options, key, values):
    found = hits(crossvoc("search", "shipbuilding", "--format", "json", *options))
    assert {hit[key] for hit in found} == values


def test_an_exclusion_is_not_taken_for_options(crossvoc):
    ids = [
        {hit["id"] for hit in hits(crossvoc("search", *query, "--format", "json"))}
        for query in (["dike"], ["dike", "-clay"], ["-clay dike"])
    ]
    assert ["R2" in found for found in ids] == [True, False, False]


def test_explain_shows_what_was_asked_and_the_trail(crossvoc):
    out = crossvoc("search", "Küstenschutz", "--source", "library", "--explain").out
    assert "topics: Küstenschutz (1.00)" in out
    assert "E10 Hydraulic engineering (learned from" in out


def test_like_finds_other_sources_records(crossvoc):
    found = hits(crossvoc("search", "--like", "institute:R7", "--format", "json"))
    assert "2024.11" in [hit["id"] for hit in found[:5]]


def test_no_hits_is_an_answer(crossvoc):
    result = crossvoc("search", "xyzzyq")
    assert (result.status, result.out[:7], result.err) == (0, "No hits", "")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["search"], 2, "a query, --file FILE or --like"),
        (["search", "dike", "--limt", "3"], 2, "--limit"),
        (["search", "dike", "--limit", "0"], 2, "--limit"),
        (["search", "dike", "--source", "libary"], 2, 'Did you mean "library"'),
        (["search", "dike", "--method", "lables"], 2, 'Did you mean "labels"'),
        (["search", "--like", "R7"], 2, "SOURCE:ID"),
        (["search", "dike", "--store", "elsewhere"], 1, "crossvoc build"),
        (["search", "dike", "-c", "other.toml"], 1, "crossvoc init"),
        (["map", "--from", "topics", "--to", "classes"], 2, "--batch"),
        (["map", "x", "--from", "topic", "--to", "classes"], 2, 'Did you mean "topics"'),
        (["run", "missing.tsv"], 1, "missing.tsv"),
        (["feedback", "dike", "library:4107"], 2, "GRADE"),
        (["inspect", "topics.ttl", "--as", "records"], 1, "topics.ttl"),
        (["inspect", "topics.ttl", "--as", "thesaurus", "--decimal", ","], 2, "for series"),
        (["init"], 1, "--force"),
    ],
)
def test_a_mistake_gives_a_message_and_no_result(crossvoc, arguments, status, message):
    result = crossvoc(*arguments)
    assert (result.status, result.out) == (status, "")
    assert message in result.err


def test_an_unknown_short_option_is_named(crossvoc):
    """Versions of click word it in two ways."""
    result = crossvoc("search", "dike", "-n", "3")
    assert (result.status, result.out) == (2, "")
    assert "No such option: -n" in result.err or "No such option '-n'" in result.err


def test_the_environment_names_configuration_and_store(crossvoc, demo, monkeypatch):
    monkeypatch.chdir(demo.parent)
    monkeypatch.setenv("CROSSVOC_CONFIG", str(demo / "crossvoc.toml"))
    monkeypatch.setenv("CROSSVOC_STORE", str((demo / ".crossvoc").rename(demo.parent / "moved")))
    assert "institute:R1" in crossvoc("search", "coastal protection").out


def test_a_search_outlives_its_input_and_a_build_names_what_is_missing(crossvoc, demo):
    (demo / "library.csv").rename(demo / "library2.csv")
    result = crossvoc("search", "herring")
    assert (result.status, "library:4170" in result.out, "Warning" in result.err) == (0, True, True)
    result = crossvoc("build")
    assert result.status == 1
    assert "crossvoc.toml, line" in result.err
    assert 'Did you mean "library2.csv"' in result.err


def test_build_reports_what_it_read_and_what_it_skipped(crossvoc, demo):
    assert "Nothing has changed" in crossvoc("build").out
    with (demo / "library.csv").open("a") as file:
        file.write("9000,Tide tables,en,2020,Book,Z99\n")
    result = crossvoc("build")
    assert "classes (95%)" in result.out  # 20 of 21
    assert '"Z99"' in result.err
    assert json.loads(crossvoc("build", "--relearn", "--format", "json").out)["learned"]


def test_eval_gives_what_ir_measures_makes_of_the_run(crossvoc, demo):
    import ir_measures

    (demo / "run").write_text(crossvoc("run", "queries.tsv").out)
    qrels, run = ir_measures.read_trec_qrels("queries.qrels"), ir_measures.read_trec_run("run")
    expected = ir_measures.calc_aggregate([ir_measures.AP], qrels, run)[ir_measures.AP]
    arguments = ["eval", "queries.tsv", "queries.qrels", "--method", "none", "--method", "all"]
    plain, best = json.loads(crossvoc(*arguments, "--format", "json").out)["runs"]
    assert best["means"]["AP"] == pytest.approx(expected)
    assert best["means"]["AP"] > 2 * plain["means"]["AP"]
    assert best["p_values"]["AP"] < 0.01
    assert f"{expected:.3f}" in crossvoc(*arguments).out


def test_map_prints_labels_and_in_a_run_uris_or_notations(crossvoc, demo):
    out = crossvoc("map", "Küstenschutz", "--from", "topics", "--to", "classes").out
    assert "E10 Hydraulic engineering" in out.splitlines()[1]
    (demo / "batch.tsv").write_text("a\tHerring quotas\nb\tTurbines\n")
    for scheme, ids in [("classes", ["W10", "E20"]), ("topics", ["topics/t31", "topics/t21"])]:
        options = ["--from", "text:en", "--to", scheme, "--format", "trec", "--limit", "1"]
        run = crossvoc("map", "--batch", "batch.tsv", *options).out
        assert [
            line.split()[2].removeprefix("https://example.org/") for line in run.splitlines()
        ] == ids


def test_show_prints_a_record_with_its_labels(crossvoc):
    assert "Coastal protection; Storm surge" in crossvoc("show", "institute:R2").out
    assert json.loads(crossvoc("show", "institute:R2", "--format", "json").out)["year"] == 2017
    [row] = csv.DictReader(io.StringIO(crossvoc("show", "library:4107", "--format", "csv").out))
    assert row["classes"] == "E10 Hydraulic engineering"


def test_show_plots_and_exports_a_series(crossvoc):
    def shown(format):
        return crossvoc("show", "statistics:capture", "--format", format).out

    assert "16,300 ┤" in shown("table")
    assert json.loads(shown("json"))["observations"][0]["value"] == 14200
    assert list(csv.DictReader(io.StringIO(shown("csv"))))[-1]["value"] == "9400"
    assert ElementTree.fromstring(shown("svg")).tag.endswith("svg")


def test_translate_prints_the_query_alone(crossvoc):
    result = crossvoc("translate", "topics:Aquaculture AND feed", "--to", "classes")
    assert len(result.out.splitlines()) == 1
    assert ["Aquaculture" in result.out, "feed" in result.out] == [False, True]
    assert "W15" in result.err


def test_feedback_is_kept_beside_the_configuration(crossvoc, demo):
    assert "Kept 1 judgement." in crossvoc("feedback", "dikes", "library:4107", "2").out
    (demo / "more.qrels").write_text("q1 0 R1 1\nq1 0 R2 0\nq1 0 nowhere 1\n")
    result = crossvoc("feedback", "--queries", "queries.tsv", "--qrels", "more.qrels")
    assert ("Kept 2 judgements" in result.out, "nowhere" in result.err) == (True, True)
    assert len((demo / "crossvoc.feedback").read_text().splitlines()) == 3


@pytest.mark.parametrize(
    ("file", "role", "count", "first"),
    [
        (
            "classes.csv",
            "thesaurus",
            18,
            {"id": "E", "labels": {"en": ["Engineering"]}, "broader": []},
        ),
        ("topics-classes.csv", "concordance", 6, {"relation": "exact", "target": ["E25"]}),
        ("library.csv", "records", 20, {"id": "4107", "subjects": {"classes": ["E10"]}}),
        ("statistics.csv", "series", 6, {"id": "capture", "unit": "tonnes"}),
    ],
)
def test_inspect_prints_one_object_a_line(crossvoc, file, role, count, first):
    arguments = ["inspect", file, "--as", role, "--scheme", "classes"]
    items = list(map(json.loads, crossvoc(*arguments, "--format", "json").out.splitlines()))
    assert (len(items), {key: items[0][key] for key in first}) == (count, first)
    assert f"read: {count}; these are the first 2." in crossvoc(*arguments, "--limit", "2").out


def test_what_init_writes_builds(crossvoc, demo):
    assert "crossvoc build -c mine.toml" in crossvoc("init", "-c", "mine.toml").out
    built = crossvoc("build", "-c", "mine.toml", "--store", "mine")
    assert (built.status, "Warning" in built.err) == (0, False)


def test_the_demo_shows_what_it_claims(crossvoc, demo):
    out = crossvoc("demo", ".").out
    coastal, german, series = out.split("$ crossvoc search")[1:]
    gained = [line.partition("* ")[2].lower() for line in coastal.splitlines() if " * " in line]
    assert len(gained) > 2
    assert not any("coastal" in title or "protection" in title for title in gained)
    assert "Mussels between the turbines" in german
    assert "Floating structures: employees" in series


def test_the_demo_overwrites_nothing(crossvoc, demo):
    (demo / "library.csv").write_text("mine")
    assert crossvoc("demo", ".").status == 1
    assert (demo / "library.csv").read_text() == "mine"


def test_run_explains_beside_a_clean_run(crossvoc):
    options = ("run", "queries.tsv", "--source", "library", "--limit", "1")
    why = '"aquaculture" -> TOPICS Aquaculture -> CLASSES W15'
    explained = crossvoc(*options, "--explain")
    assert (explained.out, why in explained.err) == (crossvoc(*options).out, True)
    rows = csv.DictReader(io.StringIO(crossvoc(*options, "--explain", "--format", "csv").out))
    assert next(row for row in rows if row["query"] == "q5")["trail"].startswith(why)


def test_a_misspelt_thesaurus_is_not_taken_for_one_with_no_subjects(crossvoc):
    result = crossvoc("mappings", "subjects", "library:4107", "--to", "topcs")
    assert (result.status, result.out) == (2, "")
    assert 'Did you mean "topics"?' in result.err


def test_explain_names_each_spelling_once(crossvoc):
    out = crossvoc("search", "coastal protection", "--source", "library", "--explain").out
    assert out.count("küstenschutz (") == 1


def test_no_summary_of_a_command_is_cut_short(crossvoc):
    listed = crossvoc("--help").out.partition("Commands:")[2]
    assert "translate" in listed
    assert "..." not in listed
