"""Confirming and refusing the subjects that were inferred for one record."""

from collections.abc import Collection
from typing import get_args

import numpy as np

from crossvoc.core_vectors.term_vector import Term
from crossvoc.federation.enriching import inferred_subjects
from crossvoc.federation.identity import reference
from crossvoc.federation.review.deciding import Written, check_seen
from crossvoc.federation.review.naming import Names
from crossvoc.federation.review.results import InferredSubject, Named, SubjectDecision
from crossvoc.federation.store.snapshot import Snapshot
from crossvoc.federation.store.subject_file import SubjectLine, SubjectVerdict, Verdicts
from crossvoc.files.errors import UsageError
from crossvoc.thesauri.concordance import Signature


def subjects(names: Names, source: str, id: str, least: float) -> list[InferredSubject]:
    """A local record's inferred subjects, thesaurus by thesaurus, the likeliest first."""
    snapshot, found = names.snapshot, list[InferredSubject]()
    if snapshot.member(source).profile.name not in snapshot.local:
        return found
    rows, work = _rows(snapshot, source, id)
    space, carried = snapshot.model.matrices.space, snapshot.member(source).get(id).subjects
    decided = {
        key: line
        for (own, key), line in snapshot.subjects.in_force().by_work.items()
        if own == work
    }
    for scheme in (scheme for scheme in snapshot.thesauri if not carried.get(scheme)):
        columns, values = inferred_subjects(snapshot, np.array(rows), scheme)
        likely = dict.fromkeys((key for key in decided if key[0] == scheme), 0.0)
        likely |= {
            (scheme, concept): p
            for concept, p in zip(space.ids.taken(columns), values.tolist(), strict=True)
            if p >= np.float32(least) and concept in snapshot.thesauri[scheme]
        }
        found += (
            InferredSubject(
                **dict(names.of(Term(*key))),
                probability=p,
                decision=_shown(names, decided[key], Term(*key)) if key in decided else None,
            )
            for key, p in sorted(likely.items(), key=lambda each: -each[1])
        )
    return found


def decide(
    names: Names,
    verdict: SubjectVerdict,
    record: tuple[str, str],
    written: Written,
    signed: Signature,
    seen: Collection[str] | None,
) -> SubjectDecision | None:
    """Record a verdict on a record's subject. Returns the decision that stands afterwards."""
    snapshot, (source, id) = names.snapshot, record
    if verdict not in get_args(SubjectVerdict):
        raise UsageError(f"The verdicts are {', '.join(get_args(SubjectVerdict))}.")
    if snapshot.member(source).profile.name not in snapshot.local:
        raise UsageError(
            f'"{source}" is a server, which finds its records by its own index. '
            "Harvest or export them to decide on their subjects."
        )
    found = snapshot.member(source).get(id)
    concept = names.term(names.thesaurus(written[0]), written[1])
    space, key = snapshot.model.matrices.space, (_rows(snapshot, source, id)[1], concept[:2])
    if verdict != "undo" and found.subjects.get(concept.scheme):
        raise UsageError(
            f"This record has its own subjects of {concept.scheme}, so none are inferred. "
            "Change them in its source."
        )
    if verdict != "undo" and not space.is_known(space.columns_of([concept]))[0]:
        raise UsageError(f"{names.text(concept)} has neither a label nor a record to be found by.")

    def plan(verdicts: Verdicts) -> SubjectLine:
        standing = verdicts.by_work.get(key)
        shown = [_shown(names, standing, concept)] if standing else []
        said = "confirmed" if standing and standing.verdict == "confirm" else "refused"
        check_seen([(each, f"{said} {names.text(concept)}") for each in shown], seen)
        if verdict == "undo" and not standing:
            raise UsageError("There is no decision on this subject of this record.")
        _, now, digest = reference(source, found)
        return SubjectLine(
            verdict=verdict,
            source=source,
            id=now,
            record_digest=digest,
            scheme=concept.scheme,
            concept=concept.id,
            label=names.of(concept).label,
            **signed._asdict(),
        )

    line = snapshot.subjects.add(plan).by_work.get(key)
    return _shown(names, line, concept) if line else None


def decisions(names: Names) -> list[SubjectDecision]:
    """All decisions on records' subjects, oldest first."""
    verdicts = names.snapshot.subjects.in_force()
    standing = [_shown(names, line, Term(*key)) for (_, key), line in verdicts.by_work.items()]
    lapsed = [_shown(names, line, None) for line in verdicts.lapsed]
    return sorted([*standing, *lapsed], key=lambda each: each.time)


def _rows(snapshot: Snapshot, source: str, id: str) -> tuple[list[int], int]:
    """A record's rows, and the first of its work."""
    member = snapshot.local[source]
    rows = member.rows_of(id) or member.rows_of(member.get(id).id)  # `get` names what is missing
    return rows, min(snapshot.index.works.rows(rows[0]))


def _shown(names: Names, line: SubjectLine, concept: Term | None) -> SubjectDecision:
    """A line of the file as a decision. With no `concept`, it is no longer in force."""
    gone = Named(scheme=line.scheme, id=line.concept, label=line.label or line.concept)
    signature = Signature(line.reviewer, line.time, line.comment)
    return SubjectDecision(
        source=line.source,
        id=line.id,
        subject=names.of(concept) if concept else gone,
        confirmed=line.verdict == "confirm",
        in_force=concept is not None,
        **names.signed(signature, line.verdict, line.concept),
    )
