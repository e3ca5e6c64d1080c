"""A model wrote these texts."""

from math import log, sqrt
from types import SimpleNamespace

import numpy as np
import pytest

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.bm25 import K1, B
from crossvoc.federation.ranking import ranker
from crossvoc.sources.index.postings import TITLE_WEIGHT


def scores(federation, query, **options):
    """Without the 1 that a match has above a related record."""
    return {h.id: h.score - h.match for h in federation.search(query, **options).hits}


def test_words_as_typed_are_ranked_by_bm25_however_records_are_divided_among_sources(project):
    records = [
        {"id": "a", "title": "dike clay", "text": "storm storm sand"},
        {"id": "b", "title": "storm peat", "text": "sand"},
        {"id": "c", "title": "sand", "text": "clay sand storm"},
        {"id": "d", "title": "wood"},
    ]

    def term(tf, length, df, uses):
        idf = log(1 + (8 - 2 * df + 0.5) / (2 * df + 0.5))  # as training records, they count again
        kwok = sqrt((uses + 3) / (df + 2))
        return kwok * idf * tf / (tf + K1 * (1 - B + B * length / (13 / 4)))

    dike, storm = (1, TITLE_WEIGHT), (3, 2 + TITLE_WEIGHT + 1)
    bm25 = {
        "a": term(TITLE_WEIGHT, 5, *dike) + term(2, 5, *storm),
        "b": term(TITLE_WEIGHT, 3, *storm),
        "c": term(1, 4, *storm),
    }
    expected = pytest.approx({id: each / bm25["a"] for id, each in bm25.items()}, abs=2e-3)
    for sources in {"whole": records}, {"first": records[:1], "second": records[1:]}:
        assert (
            scores(project.sources(**sources).built(), "dike storm", methods=["none"]) == expected
        )


def test_a_word_that_its_records_repeat_outweighs_one_that_is_as_rare(project):
    texts = {
        "passing": "recent sand",
        "topical": "dike sand",
        "once": "recent clay peat wood",
        "often": "dike dike dike dike",
    }
    federation = project.sources(own=[{"id": i, "title": t} for i, t in texts.items()]).built()
    found = scores(federation, "recent dike", methods=["none"])
    ratio = sqrt((5 * TITLE_WEIGHT + 3) / (2 * TITLE_WEIGHT + 3))
    assert found["topical"] / found["passing"] == pytest.approx(ratio, abs=5e-3)
    passage = " ".join(["recent dike", *(f"word{n}" for n in range(90))])
    found = scores(federation, passage, methods=["none"])
    assert found["topical"] / found["passing"] == pytest.approx(1, abs=0.02)


def test_a_subject_scores_as_its_probability(library):
    hits = library.federation.search("topics:T7", sources=["web"], limit=5).hits
    inferred = library.inferred("web")
    assert [hit.probability for hit in hits] == pytest.approx(
        [inferred[hit.id]["T7"] for hit in hits], abs=1e-3
    )
    assert hits[0].probability > 0.8 * max(each.get("T7", 0) for each in inferred.values())


def test_feedback_finds_more_and_keeps_the_first_hit(project):
    titles = {
        "exact": "parallel sorting today",
        "near": "parallel sorting by bitonic networks",
        "unsaid": "bitonic networks",
        "other": "balanced trees",
    }
    records = [{"id": id, "title": title} for id, title in titles.items()]
    assert list(scores(project.sources(own=records).built(), "parallel sorting")) == [*titles][:3]


def test_a_hit_rises_toward_its_neighbours_and_none_falls():
    words = sparse.matrix([0, 1, 2, 2], [0, 1, 0, 2], [1, 1, 0.6, 0.8], (3, 3))
    pool = SimpleNamespace(vectors=lambda rows: words)
    found = ranker._smoothed(np.array([1.0, 0.4, 0.3]), pool, np.arange(3), 0.5)
    assert found == pytest.approx([1, 0.4, 0.3 + 0.5 * (0.6 / (0.6 + ranker.FAR) - 0.3)])


def test_a_whole_passage_is_ranked_almost_by_its_own_words_alone(project, monkeypatch):
    """Their order counts too, and is left out here to show what the best hits' words add."""
    monkeypatch.setattr(ranker, "FOR_TEXT", ranker.FOR_TEXT * np.float32([1, 1, 1, 1, 1, 0]))
    passage = " ".join(f"word{n}" for n in range(150))
    titles = {"same": f"{passage} bitonic", "half": passage[: len(passage) // 2], "far": "bitonic"}
    federation = project.sources(own=[{"id": i, "title": t} for i, t in titles.items()]).built()
    found, typed = scores(federation, passage), scores(federation, passage, methods=["none"])
    assert found.pop("far", 0) < 0.01
    assert found == pytest.approx(typed, abs=0.02)


def test_feedback_among_foreign_hits_does_not_crowd_out_the_querys_language(project):
    """The German records are much alike, and all but one have only half the query."""
    shared = "bericht jahr amt zahlen"
    german = [{"id": f"de{n}", "title": f"Helgoland {shared}", "language": "de"} for n in range(8)]
    german.append({"id": "both", "title": f"Helgoland Amrum {shared}", "language": "de"})
    english = [{"id": "en", "title": "Helgoland, Amrum and other islands, seen from a small boat"}]
    english += [{"id": f"en{n}", "title": f"Amrum tides {n}"} for n in range(8)]
    federation, options = project.sources(de=german, en=english).built(), {"limit": 20}
    found = scores(federation, "Helgoland Amrum", **options)
    typed = scores(federation, "Helgoland Amrum", **options, methods=["none"])
    assert set(list(found)[:2]) == {"en", "both"}
    assert found["de0"] / found["both"] < typed["de0"] / typed["both"] + 0.2
