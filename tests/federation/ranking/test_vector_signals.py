"""The settings of `[merge]`, as a user meets them. A model wrote the records."""

import sys

import numpy as np
import pytest

from crossvoc.core_vectors import sparse, syntax
from crossvoc.core_vectors.hrr import normalise
from crossvoc.core_vectors.relations import Relation
from crossvoc.federation.ranking import vector_signals
from crossvoc.federation.ranking.pool import Pool
from crossvoc.files.errors import CrossvocError
from crossvoc.sources.record import Record

RELATIONS = "[merge]\nrelations = true"
MIRRORED = ["library school", "school library", "dog bites man", "man bites dog"]
OTHERS = ["bond yields", "harbour dues"]
PASSIVES = ["The man was bitten by the dog.", "The dog was bitten by the man."]


def titled(titles):
    """No query is a whole title, which would come first anyway."""
    return [{"id": title, "title": f"On {title}"} for title in titles]


def scores(federation, query, **options):
    return {
        hit.id: hit.score - hit.match for hit in federation.search(query, limit=20, **options).hits
    }


@pytest.fixture
def no_parser(monkeypatch):
    monkeypatch.setattr(syntax, "has_parser", lambda language: False)


@pytest.fixture
def parser(missing):
    if not syntax.has_parser("en"):
        missing("needs crossvoc[syntax] and spaCy's English model (. .ci/models)")


@pytest.fixture(params=["no_parser", "parser"])
def either(request):
    request.getfixturevalue(request.param)


def test_the_order_of_a_titles_words_counts_by_default(project):
    federation = project.sources(all=titled(MIRRORED + OTHERS)).built()
    for query in MIRRORED:
        (first, best), (_, second), *_ = scores(federation, query).items()
        assert (first, best > 1.01 * second) == (query, True)


def test_with_relations_that_of_its_text_counts_too(project, either):
    records = [{"id": text, "title": "Notes", "text": text} for text in MIRRORED + OTHERS]
    federation = project.sources(RELATIONS, all=records).built()
    for query in MIRRORED:
        (first, best), (_, second), *_ = scores(federation, query).items()
        assert (first, best > 1.01 * second) == (query, True)


def test_a_servers_hits_have_the_same_relations_as_stored_records(project, scripted, either):
    project.sources(RELATIONS, all=titled([*OTHERS, "dog bites man"]))
    hits = tuple(Record(f"far {title}", f"{title}!", "en", year=1999) for title in MIRRORED)
    federation = project.built(far=scripted(records=hits))
    for query in MIRRORED:
        assert next(iter(scores(federation, query, sources=["far"]))) == f"far {query}"


def test_the_parser_reads_a_passive_as_its_active(project, parser):
    federation = project.sources(RELATIONS, all=titled(PASSIVES + OTHERS)).built()
    for query, own in zip(
        ("The dog bites the man.", "The man bites the dog."), PASSIVES, strict=True
    ):
        (first, best), (_, second), *_ = scores(federation, query).items()
        assert (first, best > 1.005 * second) == (own, True)


def test_a_parser_that_has_gone_is_named_and_a_build_does_without(project, parser, monkeypatch):
    project.sources(RELATIONS, all=titled(MIRRORED)).built()
    monkeypatch.setattr(syntax, "_parser", syntax._parser.__wrapped__)
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(CrossvocError, match=r"(?s)\[syntax\].*crossvoc build"):
        project.open().search("school library")
    assert next(iter(scores(project.built(), "school library"))) == "school library"


def test_a_parser_that_came_after_the_build_is_not_used(project, no_parser, monkeypatch):
    before = scores(project.sources(RELATIONS, all=titled(MIRRORED)).built(), "dog bites man")
    monkeypatch.setattr(syntax, "has_parser", lambda language: True)
    monkeypatch.setattr(vector_signals, "parsed_relations", None)
    assert scores(project.open(), "dog bites man") == before


def test_each_language_is_parsed_in_one_call_and_each_record_gets_its_own(project, monkeypatch):
    calls = []

    def parsed(texts, language):
        calls.append((language, texts))
        return (
            [Relation("subject_verb", text, str(n)) for n in range(len(text))] for text in texts
        )

    monkeypatch.setattr(syntax, "has_parser", lambda language: True)
    monkeypatch.setattr(vector_signals, "parsed_relations", parsed)
    titles = {"Sea": "en", "Deich": "de", "Digues": "fr", "Dike": "en"}
    records = [{"id": title, "title": title, "language": code} for title, code in titles.items()]
    index = project.sources(RELATIONS, all=records).built().snapshot().index
    assert sorted(calls) == [("de", ["Deich"]), ("en", ["Sea", "Dike"])]
    assert np.diff(index.ranked.descriptions["relations.starts"]).tolist() == [3, 5, 0, 4]


# "levee" never stands beside "dike", but beside the same word.
TEACHING = ["dike clay", "levee clay", "sluice gate", "bond yield", "bond coupon", "dike gate bond"]


def profile_cosines(project, settings):
    """The product's for the first record, and the records and that one as dense tf-idf vectors."""
    snapshot = project.sources(f"[merge]\n{settings}", all=titled(TEACHING)).built().snapshot()
    words, profile = snapshot.model.matrices.words, sparse.row(snapshot.index.inverted.vectors, 0)
    assert snapshot.index.inverted.vectors.toarray() == pytest.approx(words.toarray())
    found = snapshot.vectors.cosines(Pool([snapshot.index.ranked]), profile, np.arange(6))
    used = np.unique(words.indices)
    return found, words.toarray()[:, used], profile.get(used)


@pytest.mark.parametrize("representation", ["index", "dor", "tcor"])
def test_each_representation_gives_the_cosines_of_its_definition(project, representation):
    settings = f'representation = "{representation}"\ndimension = 32768'
    found, words, profile = profile_cosines(project, settings)
    together = words.T @ words
    contexts = {
        "index": np.eye(len(profile)),
        "dor": normalise(words.T),
        "tcor": normalise(together - np.diag(together.diagonal())),
    }
    expected = {
        name: normalise(words @ vectors) @ normalise(profile @ vectors) * np.linalg.norm(profile)
        for name, vectors in contexts.items()
    }
    assert [n for n, e in expected.items() if np.allclose(found, e, atol=0.01)] == [representation]


def test_few_dimensions_blur_the_cosines(project):
    found, words, profile = profile_cosines(project, "dimension = 64")
    assert 0.01 < abs(found - words @ profile).max() < 0.5


@pytest.mark.parametrize("representation", ["dor", "tcor"])
def test_there_need_be_no_record_to_learn_contexts_from(
    project, scripted, representation, no_parser
):
    project.sources(f'{RELATIONS}\nrepresentation = "{representation}"\n[sources.far]\npath = "x"')
    hits = tuple(Record(title, title, "en") for title in MIRRORED)
    found = scores(project.built(far=scripted(records=hits)), "school library")
    assert list(found)[:2] == ["school library", "library school"]
