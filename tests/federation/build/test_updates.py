"""What an update must count, drop or infer again beside the changed records themselves."""

import numpy as np
import pytest

from crossvoc.core_vectors import numbering, sparse
from crossvoc.federation.build import corpus, relearning
from crossvoc.transformers import network
from crossvoc.transformers.association import Association

FILLERS = [{"id": f"f{n}", "title": "Tides", "topics": ["Sea"]} for n in range(40)]


@pytest.fixture(autouse=True)
def always_updating(monkeypatch):
    monkeypatch.setattr(corpus, "WORTH_UPDATING", 0)
    monkeypatch.setattr(relearning, "CHANGED_SHARE", 100)


@pytest.fixture
def build(project):
    """Builds from the records of each source. Each build after the first must be an update."""

    def built(**sources):
        is_first = not project.store.exists()
        federation = project.sources("[thesauri.topics]\n[thesauri.lcc]", **sources).open()
        assert federation.build().learned == is_first
        return federation

    return built


def records(prefix, count, title, **fields):
    return [{"id": f"{prefix}{n}", "title": title, **fields} for n in range(count)]


def associated(federation, scheme, id):
    """The number of the term's records that have topics, and the topics that it speaks for."""
    model = federation.snapshot().model
    space = model.matrices.space
    factors = model.transformers["association"].tables("topics").anywhere
    (column,) = space.columns([(scheme, id)])
    topics = sparse.row(factors.z, column).at + space.span("topics").start
    return factors.f[column], {space.ids[topic] for topic in topics.tolist()}


def inferred(federation, topic, least=0.2):
    hits = federation.search(
        f"topics:{topic}", sources=["web"], min_probability=least, limit=50
    ).hits
    return {hit.id: hit.probability for hit in hits if hit.probability}


def test_the_class_above_a_deleted_code_no_longer_speaks_for_its_records_topics(build):
    kept = [*FILLERS, *records("a", 1, "Sums", lcc=["QA76.5"], topics=["Computers"])]
    gone = records("b", 1, "Tables", lcc=["QA76.9"], topics=["Databases"])
    assert associated(build(books=kept + gone), "lcc", "QA76") == (2, {"Computers", "Databases"})
    assert associated(build(books=kept), "lcc", "QA76") == (1, {"Computers"})


def test_a_new_range_of_classes_counts_the_older_records_below_it(build):
    kept = [*FILLERS, *records("a", 2, "Sums", lcc=["QA76"], topics=["Computers"])]
    build(books=kept)
    federation = build(books=kept + records("b", 1, "Abacus", lcc=["QA75-77"], topics=["Tools"]))
    assert associated(federation, "lcc", "QA75-77") == (3, {"Computers", "Tools"})
    neighbours = federation.snapshot().model.transformers["similarity"].tables("topics")
    assert len(neighbours.keys) == 43


def test_a_part_that_went_and_came_back_does_not_speak_for_a_deleted_compound(build):
    kept = FILLERS + records("k", 4, "Hafen", language="de")
    part = records("p", 4, "Zeppelin", language="de")
    compound = records("c", 1, "Zeppelinhafen", language="de", topics=["Airships"])
    federation = build(books=kept + part + compound)
    assert associated(federation, "text:de", "zeppelin") == (1, {"Airships"})
    build(books=kept + compound)
    build(books=kept)
    assert associated(build(books=kept + part), "text:de", "zeppelin") == (0, set())


def test_no_neighbour_keeps_a_deleted_word_or_concept(build):
    build(books=FILLERS + records("a", 1, "Tides of kelp", topics=["Algae", "Sea"]))
    model = build(books=FILLERS + records("b", 1, "Tides", topics=["Sea"])).snapshot().model
    space, tables = model.matrices.space, model.transformers["similarity"].tables("topics")
    words, topics = (tables.postings @ tables.subjects).nonzero()
    found = zip(words.tolist(), (topics + space.span("topics").start).tolist(), strict=True)
    pairs = {(space.ids[word], space.ids[topic]) for word, topic in found}
    assert ("tide", "Sea") in pairs
    assert not {"kelp", "Algae", ""} & {id for pair in pairs for id in pair}


def test_corrected_subjects_are_inferred_for_the_records_with_the_same_words(build):
    kept = FILLERS + records("g", 80, "Gulls", topics=["Birds"])
    web = records("w", 1, "Zeppelin")
    federation = build(books=kept + records("z", 3, "Zeppelin", topics=["Birds"]), web=web)
    assert inferred(federation, "Birds")
    federation = build(books=kept + records("z", 3, "Zeppelin", topics=["Airships"]), web=web)
    assert (set(inferred(federation, "Airships")), inferred(federation, "Birds")) == ({"w0"}, {})


@pytest.mark.parametrize(
    ("taught", "searched"),
    [
        ({"title": "Zeppelin"}, {"title": "Zeppelinhafen"}),
        (
            {"title": "Gondel", "authors": ["Quaxby, U"]},
            {"title": "Mast", "authors": ["Quaxby, U"]},
        ),
    ],
)
def test_a_new_code_is_inferred_from_a_part_or_an_author(build, taught, searched):
    kept = FILLERS + records("k", 4, "Hafen Zeppelin", language="de")
    web = records("w", 1, language="de", **searched)
    build(books=kept, web=web)
    new = records("z", 9, language="de", topics=["Airships"], **taught)
    assert set(inferred(build(books=kept + new, web=web), "Airships", 0.01)) == {"w0"}


def test_changes_too_small_to_notice_do_not_add_up(build, monkeypatch):
    monkeypatch.setattr("crossvoc.federation.build.inference.NOTABLE", 0.05)  # each step is less
    kept, web = records("a", 100, "Cranes", topics=["Birds"]), records("w", 20, "Cranes")
    kept += records("h", 100, "Quays", topics=["Harbours"])
    before = inferred(build(books=kept, web=web), "Birds")
    for count in range(4, 28, 4):
        federation = build(books=kept + records("b", count, "Cranes", topics=["Harbours"]), web=web)
    after = inferred(federation, "Birds")
    assert len(before) == 20 and all(after[id] < before[id] for id in before)


def test_the_first_aligned_text_joins_two_languages(build):
    kept = records("e", 9, "Dikes") + records("d", 9, "Deiche", language="de")
    build(books=kept)
    federation = build(books=[*kept, {"id": "a", "text": {"en": "gull", "de": "Möwe"}}])
    found = federation.map("gull", "text:en", "text:de", methods=["alignment"])
    assert "möwe" in [term.label for term in found.terms]


def test_the_classifier_drops_a_code_that_it_knew_only_by_its_label(build, monkeypatch):
    monkeypatch.setattr(corpus, "sampled_rows", lambda sizes, ids: {"books": np.arange(120)})
    kept = records("a", 60, "Tides", topics=["Sea"]) + records("b", 60, "Gulls", topics=["Birds"])

    def codes(federation):
        model = federation.snapshot().model
        own, space = model.transformers["classifier"].tables("topics").codes, model.matrices.space
        return {space.ids[space.span("topics")[code]] for code in own.tolist()}

    assert "Kelp" in codes(build(books=kept + records("unsampled", 1, "Weeds", topics=["Kelp"])))
    assert codes(build(books=kept)) == {"Sea", "Birds"}


def test_the_network_goes_on_serving_just_below_its_least_records(build, monkeypatch):
    monkeypatch.setattr(network, "LEAST_RECORDS", len(FILLERS))
    build(books=FILLERS)
    assert "network" in build(books=FILLERS[1:]).snapshot().model.methods("topics")


def test_a_transformer_that_is_not_incremental_counts_all_records(build, monkeypatch):
    monkeypatch.setattr(Association, "incremental", False)
    build(books=FILLERS)
    federation = build(books=FILLERS + records("a", 1, "Tides", topics=["Moon"]))
    assert associated(federation, "text:en", "tide") == (41, {"Sea", "Moon"})


def test_repeats_in_a_corpus_count_as_changed_records(project, monkeypatch):
    monkeypatch.setattr(relearning, "CHANGED_SHARE", 0.05)
    project.sources('[thesauri.topics]\n[corpora.old]\npath = "old.jsonl"', web=FILLERS[:1])
    project.write("old.jsonl", FILLERS).built()
    report = project.append("old.jsonl", FILLERS).open().build()
    assert report.learned and report.learning_reason.startswith("40 of 41 records changed")


def test_too_many_new_authors_are_named_as_such(build, project, monkeypatch):
    monkeypatch.setattr(numbering, "SPARE_OTHERS", 0)
    build(books=FILLERS)
    project.append("books.jsonl", records("a", 1, "Tides", authors=["Quaxby, Una"]))
    assert "too many new authors" in project.open().build().learning_reason


def test_the_build_names_the_scheme_that_made_it_learn_again(build, project):
    build(books=FILLERS)
    project.append("books.jsonl", records("a", 1, "Marées", language="fr"))
    reason = project.open().build().learning_reason
    assert reason == 'The records of "books" gained or lost text:fr.'
