"""Final scores: merged signals in [0, 1), plus bands for matches, known items and judgements."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.sparse import Floats, Places, Sparse
from crossvoc.core_vectors.term_vector import language_of
from crossvoc.federation.feedback import same_query
from crossvoc.federation.query.expansion import MAPPED_CODES, expansion
from crossvoc.federation.ranking import merges
from crossvoc.federation.ranking.judged import METHOD
from crossvoc.federation.ranking.ranker import FurtherEvidence, Ranker, Signals
from crossvoc.federation.search.options import MOST_HITS, Options
from crossvoc.federation.search.plan import QueryPlan
from crossvoc.federation.search.result_set import ResultSet
from crossvoc.federation.search.series_hits import Folds, with_series
from crossvoc.federation.store.snapshot import Snapshot
from crossvoc.files.errors import UsageError

# Related records score below 1, matches from 1, known items from 2, and judged ones from RELEVANT.
RELEVANT, NOT_RELEVANT = 10, 1e-12
_JUDGE = "Give some with `crossvoc feedback`."


class Scored(NamedTuple):
    scores: Floats
    """Above 0 for the one record by which each work is listed."""
    signals: Signals
    merge: str
    improved: Sparse
    """The terms that judgements added to the query."""
    folds: Folds | None = None


def score(
    snapshot: Snapshot, text: str, plan: QueryPlan, found: ResultSet, options: Options
) -> Scored:
    network, merge = snapshot.query_network(), options.merge or snapshot.tuning.choices.merge
    key = network.key_of(same_query(text), plan.meaning.language)
    forced = METHOD in (options.methods or ())
    if forced and not network.queries:
        raise UsageError(f'The method "{METHOD}" has no judgements to go by. {_JUDGE}')
    hidden, heeded = (
        Sparse.of(),
        (forced or options.methods is None) and not plan.meaning.is_record,
    )
    if heeded:
        hidden = network.hidden(
            key, plan.meaning.typed, generalises=forced or snapshot.tuning.choices.generalises
        )
    improved = network.terms(hidden)
    signals = signals_of(snapshot, plan, found, options, improved)

    scores = _merged(snapshot, merge, found, signals, hidden)
    scores *= np.float32(0.999) / (scores.max(initial=0) + sparse.TINY)
    scores += found.matches
    unnamed = found.allowed.copy() if found.known else found.allowed
    for known in found.known:
        rows = sparse.unique(known.rows[unnamed[known.rows]])
        scores[rows] += np.where(
            found.matches[rows], known.strength, (1 - scores[rows]) * known.strength / 6
        )
        unnamed[rows] = False
    folds = None
    if plan.answers:
        listable = scores * (found.allowed if options.related else found.matches)
        folds = Folds.of(listable, plan.answers, signals.subjects.rows)
        folds.put_last(scores)
    if found.late is not None:  # between the other matches and the related records
        scores[found.late] = 0
        places = np.array([each.place for each in found.fetched])
        late = np.flatnonzero(places * found.late[found.local_rows :])
        scores[found.local_rows + late] = 1 - 0.001 * places[late] / MOST_HITS
    if heeded and key in network.queries:
        _follow_grades(scores, found, network.queries[key].grades)
    if not (listed := found.allowed if options.related else found.matches).all():
        scores *= listed
    return Scored(found.works.best_only(scores), signals, merge, improved, folds)


def signals_of(
    snapshot: Snapshot, plan: QueryPlan, found: ResultSet, options: Options, improved: Sparse
) -> Signals:
    """`improved` are the terms that judgements add to the query."""
    meaning, mapper, matrices = plan.meaning, plan.mapper, snapshot.model.matrices
    if meaning.banned:
        improved = improved.where(~np.isin(improved.at, matrices.space.columns(meaning.banned)))
    merge = options.merge or snapshot.tuning.choices.merge
    more = FurtherEvidence(
        profile=improved, learned=mapper.has_all_methods, needs_profile=merge == "cosimir"
    )
    if mapper.has_all_methods:
        dense = snapshot.dense if meaning.typed and meaning.focus < 1 else None
        more = replace(
            more,
            revised=plan.revisions.of([*meaning.concepts, *meaning.companions]),
            dense=partial(dense.records, meaning.typed.text, _known_share(plan)) if dense else None,
        )
    elif mapper.transformers:  # the chosen methods transform the query, as for a server
        schemes = dict.fromkeys(
            s for member in snapshot.members.values() for s in member.profile.schemes
        )
        vectors = expansion(mapper, meaning, schemes)
        words = [matrices.space.sparse(vector) for vector in vectors if language_of(vector.scheme)]
        codes = [t for v in vectors if not language_of(v.scheme) for t in v.scaled(MAPPED_CODES)]
        more = replace(more, concepts=codes, profile=Sparse.sum([more.profile, *words]))
    weights = snapshot.tuning.choices.weights if options.merge != "cosine" else []
    ranker = Ranker(matrices, snapshot.vectors, *[np.array(weights, np.float32)] * bool(weights))
    ranked = found.allowed.copy() if found.fetched else found.allowed
    ranked[found.local_rows :] = [each.is_ranked for each in found.fetched]
    if not plan.answers:
        return ranker.signals(found.pool, meaning, ranked, more)
    texts = ranked.copy()
    texts[plan.answers.index.rows] = False
    more = more if texts.any() else replace(more, dense=None)
    return with_series(ranker.signals(found.pool, meaning, texts, more), plan.answers, plan, found)


def _known_share(plan: QueryPlan) -> float:
    """Of the query's words, those that the records have, or have a translation of."""
    uses, space = dict[str, float](), plan.mapper.matrices.space
    for slot in (
        slot for slots in plan.meaning.words.values() for slot in slots if not slot.word.note
    ):
        known = sum(
            t.weight
            for t, n in zip(slot.terms, space.uses[space.columns_of(slot.terms)], strict=True)
            if n
        )
        uses[slot.word.id] = max(uses.get(slot.word.id, 0.0), min(known, 1.0))
    return sum(uses.values()) / max(len(uses), 1)


def _merged(
    snapshot: Snapshot, merge: str, found: ResultSet, signals: Signals, hidden: Sparse
) -> Floats:
    choices, cosimir = snapshot.tuning
    if merge == "rrf":
        sources = np.zeros(len(found.pool), np.int32)
        for number, rows in enumerate(map(found.rows_of, found.members)):
            sources[rows.start : rows.stop] = number
        return merges.reciprocal_ranks(signals.scores, sources)
    if merge == "learned" and not choices.weights:
        raise UsageError(f"The build kept no learned merge: {choices.reason}.")
    if merge == "cosimir":
        if not cosimir:
            raise UsageError(
                "COSIMIR has had neither enough indexed records nor judgements to learn from. "
                f"{_JUDGE} Then build."
            )
        votes, hashes = (
            snapshot.query_network().votes(hidden, signals.best),
            snapshot.model.matrices.space.hashes,
        )
        if len(signals.best):
            return merges.by_cosimir(
                cosimir, merges.cosimir_inputs(found.pool, signals, hashes, votes), signals
            )
    return signals.scores.astype(np.float32, copy=False)


def _follow_grades(scores: Floats, found: ResultSet, grades: Mapping[tuple[str, str], int]) -> None:
    fetched = {
        (each.member.profile.name, each.record.id): at
        for at, each in enumerate(found.fetched, found.local_rows)
    }
    for (source, id), grade in sorted(grades.items(), key=lambda graded: graded[1]):
        member = found.snapshot.local.get(source)
        for row in (
            member.rows_of(id)
            if member
            else [fetched[source, id]]
            if (source, id) in fetched
            else []
        ):
            rows: Places = np.array(found.works.rows(row))
            scores[rows] = (
                RELEVANT + grade + scores[rows] % 1 if grade else NOT_RELEVANT * (scores[rows] > 0)
            )
