import json

import pytest

from crossvoc.federation import CrossvocError, copy_demo, load_config, write_starter

HEADINGS = "notation,label\nA1,Dikes\nA2,Sea walls\nB1,Herring\n"


@pytest.fixture
def start(tmp_path):
    def write_and_start(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        write_starter(tmp_path, tmp_path / "crossvoc.toml")
        config = load_config(tmp_path)
        config.check_files()
        return config

    return write_and_start


def test_the_demo_s_files_are_recognised_for_what_they_are(tmp_path):
    written = load_config(copy_demo(tmp_path))
    write_starter(tmp_path, tmp_path / "found.toml")
    found = load_config(tmp_path / "found.toml")
    assert (found.thesauri, found.concordances) == (written.thesauri, written.concordances)
    assert found.sources.pop("catalogue").layer == 1  # nothing tells it from a source
    assert found.sources == written.sources
    assert (set(found.corpora), found.language) == ({"bulletins", "industry-index"}, "en")


def test_codes_with_titles_and_descriptions_are_records_also_beside_others(start):
    reports = (
        "Code,Title,Description\nR1,Coffee in Spain,Sales rose.\nR2,Tea in Italy,Sales fell.\n"
    )
    config = start({"reports.csv": reports, "more.csv": "id,title,abstract\n1,Milk,About milk\n"})
    assert (config.thesauri, set(config.sources)) == ({}, {"reports", "more"})


def test_a_column_is_tied_to_the_thesaurus_that_knows_its_values(start):
    books = "Nr;Kurztitel;Indexed as;Shelf;DDC\n1;Deiche;dikes|Sea walls;X9;627\n2;Fang;B1;X8;639\n"
    config = start({"Our headings.csv": HEADINGS, "Bücher.csv": books})
    assert config.sources["bücher"].columns == {
        "Nr": "id",
        "Kurztitel": "title",
        "Indexed as": "our-headings",
    }
    assert {name: t.path for name, t in config.thesauri.items()} == {
        "our-headings": "Our headings.csv",
        "ddc": None,
    }


def test_a_thesaurus_takes_the_name_that_records_call_it_by(start):
    lines = [{"id": n, "title": "Dikes"} for n in range(600)]
    lines.append({"id": "late", "title": "Herring", "subjects": {"coast": ["B1"]}})
    config = start({"vocab.csv": HEADINGS, "books.jsonl": "\n".join(map(json.dumps, lines))})
    assert {name: t.path for name, t in config.thesauri.items()} == {"coast": "vocab.csv"}


def test_editions_that_share_their_codes_stay_apart(start):
    config = start(
        {
            "wz2008.csv": HEADINGS,
            "wz2003-wz2008.csv": "source,target\nA1,A1\nA2,A2\nB01,B1\nB02,B1\nB03,B1\n",
            "output.csv": "branch,2001,2002\nB01,1,2\nB02,3,4\nB03,5,6\n",
        }
    )
    concordance = config.concordances["wz2003-wz2008"]
    assert (concordance.from_, concordance.to) == ("wz2003", "wz2008")
    assert config.sources["output"].thesauri == {"branch": "wz2003"}


def test_records_with_a_year_and_a_number_are_no_series(start):
    config = start({"books.csv": "title,year,pages\nDikes,2001,120\nWeirs,2002,80\n"})
    assert config.sources["books"].type == "records"


def test_numbered_parts_are_one_source_unless_their_ids_collide(start):
    files = {f"part-{n}.csv": f"id,title\n{n},Dikes\n" for n in (1, 2)}
    config = start(files | {f"lib{n}.csv": "id,title\n1,Dikes\n" for n in (1, 2)})
    assert {name: source.path for name, source in config.sources.items()} == {
        "lib1": "lib1.csv",
        "lib2": "lib2.csv",
        "part": ["part-1.csv", "part-2.csv"],
    }


@pytest.mark.parametrize(
    ("files", "section", "columns"),
    [
        ({"a.csv": "user,message\nu1,the dike broke last night\n"}, "sources", {"message": "text"}),
        ({"a.json": '{"items": [{"id": 1, "title": "Dikes"}]}'}, "sources", {}),
        ({"a.tsv": "de\ten\nDer Deich\tThe dike\n"}, "corpora", {}),
        ({"a.de": "Der Deich\n", "a.en": "The dike\n"}, "corpora", {}),
    ],
)
def test_other_shapes_of_texts(start, files, section, columns):
    config = start({"b.csv": "id,title\n1,Dikes\n", **files})
    assert (getattr(config, section)["a"].columns, config.thesauri) == (columns, {})


def test_the_vocabularies_of_marc_records_are_declared(start):
    record = """<record xmlns="http://www.loc.gov/MARC21/slim">
      <leader>00000nam a2200000 a 4500</leader><controlfield tag="001">1</controlfield>
      <datafield tag="245" ind1="0" ind2="0"><subfield code="a">Dikes</subfield></datafield>
      <datafield tag="082" ind1="0" ind2="4"><subfield code="a">627</subfield></datafield>
    </record>"""
    assert list(start({"books.xml": record}).thesauri) == ["ddc"]


def test_documents_and_their_language(start):
    text = "Der Deich wird im Sommer erhöht, und die Buhnen werden mit Steinen verstärkt."
    config = start({"papers/a.md": text, "papers/b.txt": text, "note.md": text, "README.md": "Hi"})
    paths = {name: source.path for name, source in config.sources.items()}
    assert (paths, config.language) == ({"papers": "papers", "note": "note.md"}, "de")


def test_what_is_left_out_is_listed_and_nothing_is_overwritten(start, tmp_path):
    start({"a.csv": "id,title\n1,Dikes\n", "broken.jsonl": "{", "photo.png": "x"})
    written = (tmp_path / "crossvoc.toml").read_text()
    assert ["broken.jsonl" in written, "photo.png" in written] == [True, True]
    with pytest.raises(CrossvocError, match="already exists"):
        start({})


@pytest.mark.parametrize("files", [{}, {"headings.csv": HEADINGS}])
def test_a_folder_with_nothing_to_search_gets_no_configuration(start, tmp_path, files):
    with pytest.raises(CrossvocError, match="nothing to search"):
        start(files)
    assert not (tmp_path / "crossvoc.toml").exists()


def test_one_record_does_not_set_the_language_of_many_that_state_none(start):
    config = start(
        {
            "a.csv": "id,title\n1,Der Deich\n2,Buhnen und Siele\n",
            "b.csv": "id,title\n1,Fang im Watt\n2,Häfen\n",
            "c.csv": "id,title,language\n1,เขื่อน,th\n",
        }
    )
    assert config.language == "de"


def test_our_own_files_are_not_taken_for_data(start, tmp_path):
    decisions = "subject_id\tpredicate_id\tobject_id\na:1\tskos:exactMatch\tb:2\n"
    config = start(
        {
            "a.csv": "id,title\n1,Dikes\n",
            "crossvoc.review/decisions.sssom.tsv": decisions,
            "crossvoc-parts/records.jsonl": '{"id": 1, "title": "Dikes"}',
            "crossvoc-store.json": "{}",
        }
    )
    assert (list(config.sources), config.concordances) == (["a"], {})
    assert "Left out" not in (tmp_path / "crossvoc.toml").read_text()


def test_a_code_list_may_begin_with_what_looks_like_a_language(start):
    output = "country,period,value\nDE,2001,1\nFR,2001,2\n"
    config = start({"places.tsv": "DE\tGermany\nFR\tFrance\n", "output.csv": output})
    assert config.sources["output"].thesauri == {"country": "places"}


def test_codes_that_fit_a_thesaurus_by_chance_are_not_tied_to_it(start):
    config = start(
        {
            "functions.csv": "notation,label\n1,Defence\n2,Health\nJAN,Jamaica\n",
            "people.csv": "sex,indic,2020,2021\n1,JAN,5,6\n2,JAN,7,8\n",
            "spending.csv": "Item Code,Item,2020,2021\n1,Defence,5,6\n2,Health,7,8\n",
        }
    )
    ties = {source.path: source.thesauri for source in config.sources.values()}
    assert ties == {"people.csv": {}, "spending.csv": {"Item": "functions"}}


def test_series_get_an_encoder_only_where_its_extra_is_installed(start, tmp_path, monkeypatch):
    assert start({"dues.csv": "geo,2020,2021\nChad,1,2\n"}).merge.encoder is None
    monkeypatch.setattr("crossvoc.federation.starter.survey.recipe.installed", lambda: True)
    (tmp_path / "crossvoc.toml").unlink()
    assert "multilingual" in start({}).merge.encoder


def test_headers_with_years_hold_series_unless_they_hold_codes(start):
    config = start(
        {
            "ports.csv": "port,ships2020,ships2021,crew2020,crew2021\nHull,1,20,300,400\n",
            "old-new.csv": "naics2012,naics2017\n111110,111110\n211111,211120\n",
        }
    )
    assert (config.sources["ports"].type, list(config.concordances)) == ("series", ["old-new"])


def test_a_search_strategy_is_no_document(tmp_path):
    (tmp_path / "asthma.txt").write_text("1 exp Asthma/\n2 inhal$.ti,ab.\n3 1 and 2\n")
    (tmp_path / "steps.txt").write_text("1 Raise the dike.\n2 Sow grass and clover on it.\n")
    starter = write_starter(tmp_path, tmp_path / "crossvoc.toml")
    assert [entry.keys["path"] for entry in starter.entries] == ["steps.txt"]
    assert "asthma.txt: This is a search strategy" in starter.left_out[0]


@pytest.mark.parametrize(
    ("title", "place", "sexes", "language"),
    [
        ("Gestorbene", "Deutschland", "männlich;weiblich", "de"),
        ("Défunts", "Bretagne", "Hommes;Femmes", "fr"),
        ("Deaths", "Germany", "Male;Female", "en"),
    ],
)
def test_series_with_no_function_words_tell_their_language(start, title, place, sexes, language):
    table = f"GENESIS-Tabelle: 1\n{title};;\n{place};;\n;{sexes}\n2020;1;2\n2021;3;4\n"
    assert start({"1.csv": table}).language == language


@pytest.mark.parametrize(
    ("labels", "language"),
    [
        ("Deichbau Küstenschutz Fischerei Landwirtschaft Hochwasser", "de"),
        ("Dikes Dunes Weirs Eelgrass Groynes", None),
        ("ibuprofen paracetamol metformin atorvastatin omeprazole warfarin", None),
    ],
)
def test_the_language_of_a_word_list_is_told_by_its_spelling(start, labels, language):
    rows = "".join(f"A{at},{label}\n" for at, label in enumerate(labels.split()))
    books = "title\nThe dikes of the north and how they were built\n"
    config = start({"terms.csv": f"code,label\n{rows}", "books.csv": books})
    assert (config.language, config.thesauri["terms"].language) == ("en", language)


def test_files_from_spreadsheets_meet_and_keep_what_was_stored(tmp_path, crossvoc, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "goods.csv": "code,label\n41.0,Hides\n4107.0,Leather\nTotal,\n",
        "places.csv": "Level 1,Level 2\nCoast,Dunes\n,Dikes\n",
        "books.xls": "<table><tr><th>id<th>title<th>goods<th>places"
        "<tr><td>7001.0<td>Tanning<td>'4107<td>Dunes<tr><td>7002.0<td>Curing<td>41<td></table>",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    judged = {"query": "saddles", "source": "books", "id": "7002.0", "grade": 1}
    (tmp_path / "crossvoc.feedback").write_text(json.dumps(judged) + "\n")
    assert crossvoc("init", ".").status == crossvoc("build").status == 0
    for query, id in [("goods:4107", "7001"), ("places:Coast", "7001"), ("saddles", "7002")]:
        answer = json.loads(crossvoc("search", query, "--format", "json").out)
        assert (answer["hits"][0]["id"], answer["warnings"]) == (id, [])


def test_a_decision_follows_a_code_that_was_saved_with_marks(project):
    project.write("topics.csv", 'code,label\n"=""01""",Bees\n').write("s.csv", "title\nBees\n")
    project.write("classes.csv", "code,label\n4107.0,Stamps\n")
    project.write("topics-classes.csv", "source,target\n01,4107\n")
    write_starter(project.folder, project.config)
    federation = project.built()
    federation.review.decide("reject", ("topics", "Bees"), ("classes", "Stamps"))
    stored = project.folder / "crossvoc.review/decisions.sssom.tsv"
    before = stored.read_text("utf-8")
    stored.write_text(
        before.replace(":4107", ":4107.0").replace(":01\t", ":%3D%2201%22\t"), "utf-8"
    )
    assert stored.read_text("utf-8").count("%22") == 2
    federation = project.built()
    assert not federation.map("Bees", "topics", "classes").terms
    assert "no longer" not in str(federation.warnings())
