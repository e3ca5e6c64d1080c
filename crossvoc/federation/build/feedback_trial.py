"""Tests what judgements do for other queries than their own, and trains COSIMIR on them."""

import numpy as np

from crossvoc.core_vectors.cosimir import Judged
from crossvoc.core_vectors.sparse import Sparse
from crossvoc.federation.query import parse, plain
from crossvoc.federation.ranking import merges
from crossvoc.federation.search.matching import match
from crossvoc.federation.search.options import Options
from crossvoc.federation.search.plan import interpret
from crossvoc.federation.search.scoring import signals_of
from crossvoc.federation.store.model_files import Tuning
from crossvoc.federation.store.snapshot import Snapshot
from crossvoc.files.errors import UsageError

LEAST_QUERIES, MOST_QUERIES = 10, 500


def with_feedback(snapshot: Snapshot) -> Tuning:
    """Each judged query is answered as if it had never been judged, with the others and without."""
    network, tuning = snapshot.query_network(), snapshot.tuning
    options = Options(sources=list(snapshot.local) or None, merge="cosimir")
    hashes = snapshot.model.matrices.space.hashes
    precisions, samples = list[float](), list[Judged]()
    for key, judged in list(network.queries.items())[: MOST_QUERIES * bool(snapshot.local)]:
        if not (relevant := judged.rows.at[judged.rows.values > 0]).size:
            continue
        try:
            query = parse(judged.text, snapshot.thesauri)
        except UsageError:  # a file of queries is plain text, whatever it looks like
            query = plain(judged.text)
        plan = interpret(snapshot, query, options.but(language=judged.language))
        found = match(snapshot, plan, options)
        hidden = network.hidden(key, plan.meaning.typed, generalises=True, blind=True)
        unaided, improved = (
            signals_of(snapshot, plan, found, options, terms)
            for terms in (Sparse.of(), network.terms(hidden))
        )
        good = np.isin(np.arange(len(found.pool)), relevant).astype(np.float32)
        precisions += [
            merges.average_precision(each.scores[each.best], good[each.best], len(relevant))
            for each in (unaided, improved)
        ]
        if len(improved.best):
            votes = network.votes(hidden, improved.best)
            inputs = merges.cosimir_inputs(found.pool, improved, hashes, votes)
            samples.append(merges.training_sample(inputs, judged.rows.get(improved.best)))
    before, after = np.array(precisions).reshape(-1, 2).T
    generalises = len(before) >= LEAST_QUERIES and merges.is_sure_gain(after - before)
    verdict = "too few queries are judged to tell whether they improve others"
    if len(before) >= LEAST_QUERIES:
        figures = (
            f"average precision {before.mean():.3f} without the other queries' judgements, "
            f"{after.mean():.3f} with them"
        )
        reach = "similar queries too" if generalises else "only their own"
        verdict = f"{figures}, so they improve {reach}"
    told = {
        "generalises": generalises,
        "judged_queries": len(network.queries),
        "reason": f"{tuning.choices.reason}; {verdict}",
    }
    return Tuning(
        tuning.choices.model_copy(update=told), merges.trained_cosimir(samples, tuning.cosimir)
    )
