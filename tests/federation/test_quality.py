"""Floors on generated data, so that a broken signal shows without the benchmarks."""

import numpy as np
import pytest

from crossvoc.core_vectors.tokens import Tokens
from crossvoc.federation import Federation
from crossvoc.transformers.ensemble import Ensemble
from tests.federation.generated import TOPICS


def mean_average_precision(library, texts, source="web", **options):
    queries = {str(n): texts[n] for n in TOPICS[::2]}
    run = library.federation.run(queries, sources=[source], limit=100, **options)
    precisions = []
    for topic, hits in run.rankings.items():
        right = {
            id for id, own in library.truth.items() if id[0] == source[0] and int(topic) in own
        }
        ranks = [rank for rank, (id, _) in enumerate(hits, 1) if id in right]
        precisions.append(sum(n / rank for n, rank in enumerate(ranks, 1)) / len(right))
    return np.mean(precisions)


def test_a_label_finds_records_far_better_than_its_word_does(library):
    found = mean_average_precision(library, library.labels)
    assert found > 0.65 and found > 3 * mean_average_precision(library, library.labels, methods=[])


def test_classes_add_to_what_the_words_say(library):
    found = mean_average_precision(library, library.labels, "partner")
    assert found > max(0.75, mean_average_precision(library, library.labels))


def test_free_text_finds_the_records_of_its_concept(library):
    signs = [own[0] for own in library.signs]
    found = mean_average_precision(library, signs)
    assert found > 0.42 and found > 1.5 * mean_average_precision(library, signs, methods=[])


@pytest.mark.parametrize("merge", ["cosine", "cosimir", "rrf"])
def test_every_merge_ranks_well(library, merge):
    assert mean_average_precision(library, library.labels, merge=merge) > 0.6


@pytest.mark.parametrize("method", ["association", "similarity", "network"])
def test_each_method_alone_leads_from_a_sign_to_its_topic(library, method):
    def best(sign):
        return library.federation.map(sign, "text:en", "topics", methods=[method]).terms[0].id

    assert sum(best(library.signs[n][0]) == f"T{n}" for n in TOPICS) >= 34


def said_and_true(library, inferred):
    pairs = (
        (own.get(f"T{n}", 0), n in library.truth[id])
        for id, own in inferred.items()
        for n in TOPICS
    )
    return np.array(list(pairs)).T


def test_the_probabilities_are_calibrated(library):
    said, true = said_and_true(library, library.inferred("web") | library.inferred("partner"))
    for low, high in (0, 0.1), (0.1, 0.5), (0.5, 1):
        band = (said >= low) & (said < high)
        assert band.sum() > 50 and said[band].mean() == pytest.approx(true[band].mean(), abs=0.2)


def test_the_fitted_ensemble_errs_less_than_fixed_weights(library):
    federation = Federation.open(library.config)
    fitted, model = library.inferred("web"), federation.snapshot().model
    assert model.ensemble("topics").arrays
    model.ensemble = lambda to: Ensemble({})
    records = list(federation.snapshot().local["web"].records())
    columns = model.matrices.space.columns(("topics", f"T{n}") for n in TOPICS)
    inferred = model.subjects(Tokens.of(records), {"topics": np.ones(len(records), bool)})
    fixed = inferred[:, columns].toarray().ravel()
    said, true = said_and_true(library, fitted)
    assert np.mean((said - true) ** 2) < 0.85 * np.mean((fixed - true) ** 2)


def test_like_finds_records_of_the_same_topics(library):
    """One in ten would by chance."""
    shared = [
        bool({*library.truth[hit.id]} & {*library.truth[f"w{n}"]})
        for n in range(20)
        for hit in library.federation.like("web", f"w{n}", limit=5).hits
    ]
    assert len(shared) == 100 and np.mean(shared) > 0.45


def test_a_text_is_mapped_to_its_class_whichever_route_is_taken(library):
    def best(sign):
        return library.federation.map(sign, "text:en", "classes").terms[0].id

    assert sum(best(library.signs[n][0]) == f"C{n // 4}" for n in TOPICS) >= 34
