"""The exact set of works that meet a query, in the local index and as far as servers tell."""

from collections.abc import Container, Sequence
from dataclasses import replace

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.sparse import Places
from crossvoc.federation.query import Query
from crossvoc.federation.query.expansion import expansion, ranked_terms
from crossvoc.federation.ranking.pool import Pool, Segment
from crossvoc.federation.search.asking import Reply, ServerQuery, ask
from crossvoc.federation.search.conditions import Conditions
from crossvoc.federation.search.hit_subjects import hit_subjects
from crossvoc.federation.search.known_items import Known, known_items
from crossvoc.federation.search.options import Options
from crossvoc.federation.search.plan import QueryPlan
from crossvoc.federation.search.result_set import Fetched, ResultSet
from crossvoc.federation.search.sets import sets_of
from crossvoc.federation.store.members import Remote
from crossvoc.federation.store.search_index import ADDED
from crossvoc.federation.store.snapshot import Snapshot
from crossvoc.federation.store.works import Works
from crossvoc.sources.index.boolean import BooleanIndex
from crossvoc.sources.index.entries import Entries
from crossvoc.sources.index.postings import InvertedIndex
from crossvoc.sources.request import AllOf, Not, Request, joined
from crossvoc.thesauri.terms import LabelTokens

# A server is asked for the records that have all of up to so many words. Those that have all of
# more are among its best for any of them.
MOST_REQUIRED_WORDS = 8
MOST_EXPLAINED = 50  # operands


def match(
    snapshot: Snapshot, plan: QueryPlan, options: Options, silent: Container[str] = ()
) -> ResultSet:
    members, index = options.members(snapshot), snapshot.index
    conditions = Conditions(snapshot, plan.mapper, plan.revisions, options.min_probability)
    servers = [m for m in members if isinstance(m, Remote) and not options.since_build]
    server_queries = [_server_query(server, plan, conditions, options) for server in servers]
    replies = ask(server_queries, snapshot.thesauri, options, silent)

    explained = plan.operands()[:MOST_EXPLAINED] if options.explain else []
    trees = [plan.required, plan.bare or AllOf(()), *explained]
    (required, bare, *own), chosen, faults = sets_of(conditions, trees, members, silent)
    totals = [(o, index.works.count(m & chosen)) for o, m in zip(explained, own, strict=True)]
    if options.since_build:
        added = index.boolean.with_value([ADDED] * snapshot.manifest.is_new)
        required &= index.works.spread(np.isin(np.arange(len(required)), added))
    allowed = matches = required & chosen
    if plan.bare:
        bare[_named_matches(plan, plan.known)] = True
        matches = index.works.spread(bare) & allowed
    found = ResultSet(
        snapshot,
        members,
        Pool([index.ranked]),
        index.works,
        matches,
        allowed,
        plan.known,
        faults,
        totals,
    )
    return _with_servers(found, plan, replies(), options.min_probability) if servers else found


def _named_matches(plan: QueryPlan, known: Sequence[Known]) -> Places:
    """A record that several bare words name is a match, even if it lacks one of them."""
    rows = (each.rows for each in known if _may_be_a_name(plan.query))
    return np.concatenate([np.zeros(0, np.int32), *rows])


def _may_be_a_name(query: Query) -> bool:
    return len(query.text.split()) > 1 and query.bare == query.text


def _server_query(
    server: Remote, plan: QueryPlan, conditions: Conditions, options: Options
) -> ServerQuery:
    """One request for the matches, and one for the related records. A long query has only one."""
    profile, meaning = server.profile, plan.meaning
    ranked = ranked_terms(meaning, expansion(plan.mapper, meaning, profile.schemes))
    required = conditions.for_server(plan.required, profile)
    order = options.sort if options.sort in ("newest", "oldest") else None
    matches = Request(ranked, required, options.depth, ranked_optional=True, order=order)
    if plan.bare is None:
        return ServerQuery(server, matches)
    bare = conditions.for_server(plan.bare, profile)
    if meaning.is_record or len(meaning.typed) > MOST_REQUIRED_WORDS:
        best = Request(ranked, None if required == AllOf(()) else required, options.depth)
        return ServerQuery(server, best, sieve=bare)
    related = Request(ranked, joined(AllOf, [Not(bare), required]), options.depth)
    matches = replace(matches, condition=joined(AllOf, [bare, required]))
    return ServerQuery(
        server, matches, related if options.related or _may_be_a_name(plan.query) else None
    )


def _with_servers(
    local: ResultSet, plan: QueryPlan, replies: Sequence[Reply], cut: float
) -> ResultSet:
    """Their hits are inferred in one batch, and from there on are like any others."""
    snapshot, fetched = local.snapshot, list[Fetched]()
    for reply in replies:
        depth = reply.request.depth
        fetched += [Fetched(reply.member, record, True) for record in reply.records[:depth]]
        fetched += [Fetched(reply.member, record, False) for record in reply.related]
        fetched += [
            Fetched(reply.member, r, True, n) for n, r in enumerate(reply.records[depth:], 1)
        ]
    if not fetched:
        return replace(local, replies=replies)
    records, model = [each.record for each in fetched], snapshot.model
    entries, is_series = (
        Entries.of(records),
        np.array([record.series is not None for record in records]),
    )
    schemes = {term.scheme for term in plan.meaning.concepts if plan.mapper.has_all_methods}
    subjects = hit_subjects(model, fetched, entries.tokens, schemes)
    index = InvertedIndex.of_tokens([entries.tokens], subjects, is_series, model.matrices)
    pool = Pool(
        [
            *local.pool.parts,
            Segment(index, snapshot.vectors.describe(index.vectors, [entries.tokens], records)),
        ]
    )
    works = Works(np.append(local.works.first_rows, _first_rows(snapshot, fetched)))
    allowed = np.append(local.allowed, np.ones(len(fetched), bool))
    known = (*local.known, *_known_among(fetched, entries, plan, len(local.matches)))
    early = np.append(local.matches, [each.is_match and each.is_ranked for each in fetched])
    if _may_be_a_name(plan.query):  # several words are also met by the concept that they mean
        meant = model.matrices.space.columns_of([*plan.meaning.named, *plan.meaning.stands_for])
        meets = np.isin(subjects.indices, meant) & (subjects.data >= np.float32(cut))
        rows = sparse.row_numbers(subjects)[meets].tolist()
        early[[len(local.matches) + row for row in rows if fetched[row].is_ranked]] = True
    early[_named_matches(plan, known[len(local.known) :])] = True
    matches = (
        works.spread(early | np.append(local.matches, [each.is_match for each in fetched]))
        & allowed
    )
    return replace(
        local,
        pool=pool,
        works=works,
        matches=matches,
        allowed=allowed,
        known=tuple(sorted(known, key=lambda each: -each.strength)),
        replies=replies,
        fetched=fetched,
        late=matches & ~works.spread(early),
        entries=entries,
    )


def _known_among(
    fetched: Sequence[Fetched], entries: Entries, plan: QueryPlan, start: int
) -> list[Known]:
    """The ranked hits that the query names outright. Their rows begin at `start`."""
    if not plan.query.text or plan.meaning.is_record:
        return []
    boolean = BooleanIndex.of([entries], {}, LabelTokens.own(), plan.mapper.matrices)
    found = known_items(boolean, plan.query.text, plan.meaning, lambda n: fetched[n].record)
    is_ranked = np.array([each.is_ranked for each in fetched])
    return [each._replace(rows=start + each.rows[is_ranked[each.rows]]) for each in found]


def _first_rows(snapshot: Snapshot, fetched: Sequence[Fetched]) -> Places:
    """For each hit, the first row of its work: among the local records, or else among the hits."""
    from crossvoc.federation.duplicates import WIDTH, work_keys, work_numbers

    index, start = snapshot.index, len(snapshot.index.inverted)
    keys = np.array([work_keys(each.record) for each in fetched], np.uint64)
    first, end = (index.work_keys.searchsorted(keys[keys != 0], side) for side in ("left", "right"))
    local = sparse.unique(index.work_key_rows[sparse.ranges(first, np.minimum(end - first, 100))])
    local = local[snapshot.live_rows[local]]
    records = [*map(snapshot.record, local.tolist()), *(each.record for each in fetched)]
    keys = np.vstack(
        [np.array(list(map(work_keys, records[: len(local)])), np.uint64).reshape(-1, WIDTH), keys]
    )
    rows = np.append(index.works.first_rows[local], start + np.arange(len(fetched)))
    found: Places = rows[work_numbers(keys, records.__getitem__)[len(local) :]]
    return found
