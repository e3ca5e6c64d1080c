import pytest

from crossvoc.federation import UsageError


def test_structure_and_words_are_kept_and_headings_replaced(coast):
    query = '(topics:Fisheries OR herring) AND "north sea" NOT topics:Dikes'
    result = coast.translate(query, to="partner")
    assert result.query == '(classes:"F 200" OR "herring") AND "north sea" NOT classes:"W 110"'
    assert [(r.heading, r.terms[0].id) for r in result.replaced] == [
        ('topics:"Fisheries"', "F 200"),
        ('topics:"Dikes"', "W 110"),
    ]
    assert result.unmapped == []


def test_a_heading_with_no_mapping_is_listed_and_kept_as_words(coast):
    result = coast.translate("topics:T4 AND tall*", to="classes", syntax="cql")
    assert result.unmapped == ['topics:"T4"']
    assert result.query.lower() == '"lighthouses" and "tall*"'


def test_a_compound_rule_becomes_a_conjunction(project):
    project.coast().append("topics-classes.csv", "T3,exact,H 1 AND H 2\n")
    assert project.built().translate("topics:T3", to="classes").query == (
        'classes:"H 1" AND classes:"H 2"'
    )


def test_an_unknown_target_is_named(coast):
    with pytest.raises(UsageError, match='Did you mean "partner"'):
        coast.translate("herring", to="partnr")


STRATEGY = """1 exp Coastal protection/
2 (dike$ adj3 clay).ti,ab.
3 Fisheries/
4 (1 or 2) not 3
"""


@pytest.fixture
def mesh(project):
    """The coast, with its topics under the name by which strategies find them."""
    config = project.coast().config.read_text().replace("thesauri.topics", "thesauri.mesh")
    project.write("crossvoc.toml", config.replace('"topics"', '"mesh"'))
    project.write("nucleus.jsonl", [{"id": "n1", "title": "Clay", "mesh": ["T11"]}])
    return project.built()


def test_a_strategy_keeps_its_lines_and_has_its_headings_mapped(mesh):
    result = mesh.translate(STRATEGY, to="classes", syntax="embase")
    assert result.query.splitlines() == [
        "#1 'W 100'/exp OR 'W 110'/exp",
        "#2 (dike* NEAR/3 clay):ti,ab",
        "#3 'F 200'/de",
        "#4 (#1 OR #2) NOT #3",
    ]
    assert "concordance" in result.replaced[0].terms[0].trail.text

    result = mesh.translate(STRATEGY, syntax="scopus")
    assert result.query.startswith('#1 INDEXTERMS("Coastal protection" OR "Dikes")\n')
    assert (result.replaced, result.unmapped) == ([], [])

    result = mesh.translate(STRATEGY, syntax="cql")
    assert result.query.endswith(') not dc.subject="Fisheries"')
    assert "cannot explode" in result.warnings[0]

    result = mesh.translate("Dikes/economics[mh] OR Polders[majr]", to="mesh", syntax="ovid")
    assert result.query == 'exp "Dikes"/ec or exp *"Polders"/'
    assert 'no concept "Polders"' in result.warnings[0]

    result = mesh.translate("Dikes/economics[mh]", to="classes", syntax="ovid")
    assert result.query == 'exp "W 110"/'
    assert "Dikes/economics" in result.warnings[0]


def test_a_strategy_is_read_from_a_file(coast, crossvoc, tmp_path):
    (tmp_path / "s.txt").write_bytes("1 café$.ti.\r\n2 b.ab.\r\n3 1 or 2".encode("utf-16"))
    config = coast.config.folder / "crossvoc.toml"
    done = crossvoc("translate", "--file", tmp_path / "s.txt", "--syntax", "wos", "-c", config)
    assert done.out == "#1 TI=(café*)\n#2 AB=(b)\n#3 #1 OR #2\n"


def test_function_words_are_no_alternatives(coast):
    result = coast.translate("the safety of IT dikes", syntax="scopus", language="en")
    assert result.query == 'TITLE-ABS-KEY(safety OR "IT" OR dikes)'


def test_a_thesaurus_with_no_file_is_enough_to_change_the_syntax(project):
    project.write("crossvoc.toml", "[thesauri.mesh]")
    result = project.built().translate("exp Asthma/ and inhal$.ti.", syntax="pubmed")
    assert (result.query, result.warnings) == ('"Asthma"[mh] AND inhal*[ti]', [])


def test_the_syntax_changes_with_no_configuration(crossvoc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = crossvoc("translate", "exp Asthma/ and inhal$.ti.", "--syntax", "pubmed")
    assert (done.out, done.err) == ('"Asthma"[mh] AND inhal*[ti]\n', "")
    assert "no such configuration" in crossvoc("translate", "a", "-c", "other.toml").err
    assert list(tmp_path.iterdir()) == []


def test_only_a_target_needs_a_store(project, crossvoc):
    config = ["-c", project.coast().config]
    done = crossvoc("translate", 'topics:"Coastal protection"', "--syntax", "scopus", *config)
    assert done.out == 'INDEXTERMS("Coastal protection" OR "Dikes")\n'
    assert "crossvoc build" in crossvoc("translate", "dike", "--to", "classes", *config).err


def test_an_exploded_heading_brings_what_the_target_does_not_have_below_it(project):
    project.write("topics.csv", "notation,label,broader\nA,Water,\nB,Rivers,A\nC,Seas,A\n")
    project.write("classes.csv", "notation,label,broader\nH,Hydrology,\nP,Streams,H\nO,Oceans,\n")
    project.write("links.csv", "source,relation,target\nA,exact,H\nB,exact,P\nC,exact,O\n")
    head = """
        [thesauri.topics]
        path = "topics.csv"
        [thesauri.classes]
        path = "classes.csv"
        [concordances.links]
        path = "links.csv"
        from = "topics"
        to = "classes"
    """
    federation = project.sources(head, texts=[{"id": "1", "title": "Tides"}]).built()
    translated = (
        federation.translate(q, to="classes", syntax="ovid")
        for q in ("exp Water/", "assigned:topics:A")
    )
    assert [each.query for each in translated] == [
        'exp "Hydrology"/ or exp "Oceans"/',
        '"Hydrology"/',
    ]


def test_a_wider_term_under_not_is_named(coast):
    result = coast.translate(
        "(dike[ti] OR news[pt]) NOT (letter[pt] OR comment[pt])", syntax="scopus"
    )
    assert result.query.endswith("AND NOT (DOCTYPE(le) OR TITLE-ABS-KEY(comment))")
    assert result.warnings[-1].endswith('the original kept. Check: genre:"comment"')


def test_a_substance_is_sought_in_all_fields(coast):
    for query in ("clay[nm]", "clay.nm."):
        assert coast.translate(query, syntax="pubmed").query == '"clay"[tw]'
