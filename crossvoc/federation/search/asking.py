"""Asking all servers at the same time, so that the slowest costs no more than its time-out."""

import time
from collections.abc import Callable, Container, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace

import numpy as np

from crossvoc.core_vectors.parallel import in_background
from crossvoc.core_vectors.tokens import Description
from crossvoc.federation.search.options import MOST_HITS, Options
from crossvoc.federation.store.members import Remote
from crossvoc.sources.index.standalone import meeting
from crossvoc.sources.record import Record
from crossvoc.sources.request import (
    AllOf,
    Answer,
    AnyOf,
    Condition,
    Equals,
    Request,
    Years,
    leaves,
)
from crossvoc.thesauri.thesaurus import Thesauri

GRACE = 0.1  # seconds past its deadline in which an adapter may still say what it has
READING_SHARE = 0.25  # of the time left for a long list of hits: kept back to read and check it
NOT_ASKED = "not asked, after time-outs in a row"

_ATTRIBUTES = {
    "author": "authors",
    "abstract": "text",
    "subject": "subjects",
    "assigned": "subjects",
    "indexed": "subjects",
    "issn": "identifiers",
    "pmid": "identifiers",
}


@dataclass(frozen=True, slots=True)
class ServerQuery:
    """What one search asks of one server."""

    member: Remote
    request: Request
    """For its matches."""
    related: Request | None = None
    sieve: Condition | None = None
    """If given, only the hits of `request` that meet this are matches, and the others related."""


@dataclass(frozen=True, slots=True)
class Reply:
    member: Remote
    request: Request
    answer: Answer
    """Its `unapplied` holds only what we could not apply either."""
    records: tuple[Record, ...] = ()
    """The matches. Whatever the page, the first `request.depth` are the same."""
    related: tuple[Record, ...] = ()
    more: bool = False
    """Whether the server has matches that it did not give."""
    later: int = 0
    """How many of those a later page would fetch."""
    is_sifted: bool = False
    """Whether we applied a condition in the server's place."""
    coverage: str = ""


def ask(
    server_queries: Sequence[ServerQuery],
    thesauri: Thesauri,
    options: Options,
    silent: Container[str] = (),
) -> Callable[[], list[Reply]]:
    """Sends the requests, and gives a function that waits for the replies.

    The servers named in `silent` are not waited for again.
    """
    start = time.monotonic()

    def sent(server_query: ServerQuery) -> Callable[[], Reply]:
        member, request, related = server_query.member, server_query.request, server_query.related
        if member.profile.name in silent:
            return lambda: Reply(member, request, Answer(status="timeout", reason=NOT_ASKED))
        deadline = start + member.timeout
        first = in_background(_matches, member, request, thesauri, deadline, options)
        second = related and in_background(_reply, member, related, thesauri, deadline)

        def awaited() -> Reply:
            reply = _awaited(first, server_query, deadline)
            if server_query.sieve is not None:
                return _sieved(reply, server_query.sieve, thesauri)
            return (
                _with_related(reply, _awaited(second, server_query, deadline)) if second else reply
            )

        return awaited

    waiting = list(map(sent, server_queries))
    return lambda: [awaited() for awaited in waiting]


def checked(
    records: Sequence[Record], condition: Condition, thesauri: Thesauri
) -> tuple[Record, ...]:
    """Those that meet a condition."""
    if not records or condition == AnyOf(()):
        return ()
    subjects = {
        (s, id)
        for record in records
        for s, ids in record.subjects.items()
        for id in ids
        if id in thesauri[s]
    }
    labels = [
        Description(label, language, subjects={scheme: [id]})
        for scheme, id in sorted(subjects)
        for language, texts in thesauri[scheme][id].labels.items()
        for label in texts
    ]
    return tuple(
        record
        for record, meets in zip(records, meeting(records, condition, labels), strict=True)
        if meets
    )


def _awaited(future: Future[Reply], server_query: ServerQuery, deadline: float) -> Reply:
    try:
        return future.result(deadline + GRACE - time.monotonic())
    except TimeoutError:
        answer = Answer(
            status="timeout", reason=f"no answer within {server_query.member.timeout:g} s"
        )
    except Exception as error:  # one source's fault must not cost the others' hits
        answer = Answer(status="failed", reason=f"{type(error).__name__}: {error}")
    return Reply(server_query.member, server_query.request, answer)


def _matches(
    member: Remote, request: Request, thesauri: Thesauri, deadline: float, options: Options
) -> Reply:
    """The best matches, and after them as many others as the page needs.

    Where we have to filter or sort for the server, all pages are cut from one list of fixed length.
    """
    reply, depth = _reply(member, request, thesauri, deadline), request.depth
    ranks = "ranking" in member.profile.capabilities
    unsorted = options.sort != "relevance" and not reply.answer.is_sorted
    is_fixed = unsorted or reply.is_sifted
    while request.ranked_optional and reply.more and reply.answer.status == "ok":
        if depth >= (options.scan if is_fixed else MOST_HITS):
            break
        if not is_fixed and _count_works(reply.records) >= options.reach:
            reply = replace(
                reply, later=min(reply.answer.total or 0, MOST_HITS) - len(reply.records)
            )
            break
        depth = options.scan if is_fixed else min(max(depth, options.reach) * 5 // 4 + 1, MOST_HITS)
        further = replace(request, ranked=request.ranked if ranks else (), depth=depth)
        sooner = deadline - READING_SHARE * (deadline - time.monotonic())
        longer = _extended(reply, _reply(member, further, thesauri, sooner))
        reply, has_grown = longer, len(longer.records) > len(reply.records)
        if not has_grown:
            break
    total, count = reply.answer.total, len(reply.records)
    of = f"{total:,}" if total else "more"
    if reply.more and reply.is_sifted:
        return replace(reply, coverage=f"filtered its first {depth:,} hits, and has more")
    if reply.more and unsorted:
        return replace(reply, coverage=f"sorted {count:,} of {of}")
    if reply.more and not ranks:
        return replace(reply, coverage=f"ranked {min(count, request.depth):,} of {of}")
    return reply


def _count_works(records: Sequence[Record]) -> int:
    from crossvoc.federation.duplicates import work_keys, work_numbers

    keys = np.array(list(map(work_keys, records)), np.uint64)
    return len(set(work_numbers(keys, records.__getitem__).tolist())) if records else 0


def _extended(reply: Reply, longer: Reply) -> Reply:
    """The records that were there keep their places."""
    records = tuple({record.id: record for record in (*reply.records, *longer.records)}.values())
    if longer.answer.status != "ok":
        return replace(_in_part(reply, longer.answer), records=records)
    answer = replace(reply.answer, total=longer.answer.total)
    return replace(reply, answer=answer, records=records, more=longer.more)


def _with_related(reply: Reply, related: Reply) -> Reply:
    ids = {record.id for record in reply.records}
    reply = replace(reply, related=tuple(r for r in related.records if r.id not in ids))
    if reply.answer.status == "ok" != related.answer.status:
        return _in_part(reply, related.answer)
    return _in_part(reply, reply.answer) if reply.related and reply.answer.status != "ok" else reply


def _in_part(reply: Reply, fault: Answer) -> Reply:
    return replace(reply, answer=replace(reply.answer, status="partial", reason=fault.reason))


def _sieved(reply: Reply, sieve: Condition, thesauri: Thesauri) -> Reply:
    """Splits a server's hits into matches and related records by a condition.

    The matches are taken to come first, so a hit that fails it means that there are no more.
    """
    met = checked(reply.records, sieve, thesauri)
    more, ids = reply.more and len(met) == len(reply.records), {record.id for record in met}
    return replace(
        reply,
        answer=replace(
            reply.answer, total=len(met) if reply.answer.status == "ok" and not more else None
        ),
        records=met,
        related=tuple(record for record in reply.records if record.id not in ids),
        more=more,
    )


def _reply(member: Remote, request: Request, thesauri: Thesauri, deadline: float) -> Reply:
    """Applies the conditions that the server could not, as far as its records show enough."""
    if not any(request.ranked) and not request.ranked_optional:
        return Reply(member, request, Answer(total=0))
    answer, first = member.source.search(request, deadline), dict[str, Record]()
    for candidate in answer.candidates:
        first.setdefault(candidate.id, candidate.record or Record(candidate.id))
    records, given = tuple(first.values()), len(answer.candidates)
    more = given >= request.depth if answer.total is None else answer.total > given
    unapplied = [p for c in answer.unapplied for p in (c.parts if isinstance(c, AllOf) else [c])]
    beyond_us = tuple(c for c in unapplied if records and not _can_check(c, records))
    if ours := tuple(c for c in unapplied if c not in beyond_us):
        records = checked(records, AllOf(ours), thesauri)
        answer = replace(answer, total=None if more else len(records))
    answer = replace(answer, unapplied=beyond_us)
    return Reply(member, request, answer, records, more=more, is_sifted=bool(ours))


def _can_check(condition: Condition, records: Sequence[Record]) -> bool:
    """A field that none of the hits has is one that the server does not send."""
    return all(any(getattr(r, name) for r in records) for name in _attributes(condition))


def _attributes(condition: Condition) -> Iterator[str]:
    for leaf, _ in leaves(condition):
        if isinstance(leaf, Years):
            yield "year"
        elif isinstance(leaf, Equals) or leaf.field != "any":
            yield _ATTRIBUTES.get(leaf.field, leaf.field)
