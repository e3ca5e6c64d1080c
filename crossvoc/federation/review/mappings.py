"""A mapping as a reviewer sees it: its evidence in words, and the decision on it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from crossvoc.core_vectors.term_vector import Relation, Scheme, Term, language_of
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.federation.review.evidence import RecordCounts
from crossvoc.federation.review.naming import Names, sides
from crossvoc.federation.review.proposals import Proposal, is_stated, relation_of
from crossvoc.federation.review.results import Mapped
from crossvoc.thesauri.concordance import INVERSE, Link
from crossvoc.transformers.decisions import METHOD

# Where one has so many records, a concept is inside another if this share of its records are.
LEAST_RECORDS, INSIDE = 5, 0.5
LEADS_BACK = 0.1  # the share of the target's records that must have the source
WORDS_NAMED, DIGITS = 4, 4
RELATIONS = {
    "exact": "an exact match",
    "close": "a close match",
    "broad": "broader",
    "narrow": "narrower",
    "related": "related",
}


class Mappings:
    """Describes mappings, under the decisions as they stood when it was made."""

    def __init__(self, names: Names) -> None:
        self.names, self.evidence = names, RecordCounts(names.snapshot)
        self._decided = names.snapshot.decisions.in_force()
        self._steps = names.snapshot.interpreter().mapper.decisions

    def decision(self, one: Term, other: Term) -> Link | None:
        return self._decided.get(frozenset((one[:2], other[:2])))

    def decided(self, source: Scheme) -> Iterator[tuple[Term, Term]]:
        """The decided pairs with a term of this scheme, which comes first."""
        for one, other in map(sides, self._decided.values()):
            yield from (pair for pair in ((one, other), (other, one)) if pair[0].scheme == source)

    def stands(self, concept: Term, proposal: Proposal) -> bool:
        """False for an undecided chain, one of whose steps was rejected."""
        target = proposal.target
        is_direct = not (target.origin and target.origin.origin)
        return is_direct or bool(
            self.decision(concept, target) or self._steps.cleared((), [target])
        )

    def shown(self, concept: Term, proposal: Proposal) -> Mapped:
        """A mapping with its status and evidence. Only a reviewer's target has no origin."""
        names, evidence, target = self.names, self.evidence, proposal.target
        link, basis = self.decision(concept, target), basis_of(target)
        records = evidence.together(concept, target)
        of = evidence.with_scheme(concept, target.scheme)
        relation = _relation(concept, target, link)
        undecided = "learned" if basis == "added" else basis
        status = "rejected" if link and link.rejected else "accepted" if link else undecided
        return Mapped(
            source=names.of(concept),
            target=names.of(target),
            status=status,
            basis=basis,
            relation=relation,
            proposed=relation
            or _suggested(records, of, evidence.with_scheme(target, concept.scheme)),
            weight=float(not link.rejected) if link else min(target.weight, 1.0),
            records=records,
            of=of,
            evidence=" ".join(self._reasons(concept, proposal)),
            examples=evidence.examples(concept, target, public=names.public) if records else (),
            affected=affected(evidence, concept, proposal),
            trail=names.labeller.trail(target) if target.origin else None,
            decision=names.decision(link) if link else None,
        )

    def link(self, concept: Term, target: Term) -> Link:
        """A mapping as a line of a concordance."""
        decided = self.decision(concept, target)
        rejected = bool(decided and decided.rejected)
        relation = None if rejected else _relation(concept, target, decided)
        link = Link(
            *(concept.scheme, concept.id, self.names.of(concept).label),
            relation,
            *(target.scheme, target.id, self.names.of(target).label),
            confidence=1.0 if relation or decided else round(min(target.weight, 1.0), DIGITS),
            records=self.evidence.together(concept, target),
            rejected=rejected,
            reviewed=bool(decided),
        )
        return replace(link, signature=self.names.signature(decided.signature)) if decided else link

    def _reasons(self, concept: Term, proposal: Proposal) -> Iterator[str]:
        target, name = proposal.target, self.names.text
        steps = target.trail()
        if proposal.words:
            words = ", ".join(f'"{word}"' for word in proposal.words[:WORDS_NAMED])
            yield f"A guess from the words that go with both: {words}."
        elif len(steps) > 2:
            for one, other in pairwise(steps):
                scheme = "" if language_of(other.scheme) else f"{other.scheme.upper()} "
                yield f"{name(one)} → {scheme}{name(other)}: {self._step(one, other)}."
        else:
            said = self._step(concept, target)
            yield f"{said[0].upper()}{said[1:]}."

    def _step(self, one: Term, other: Term) -> str:
        """What connects two neighbours on a trail."""
        evidence, is_word = self.evidence, bool(language_of(other.scheme))
        records, of = evidence.together(one, other), evidence.with_scheme(one, other.scheme)
        if language_of(one.scheme) and is_word:
            return "a translation"
        said = [other.note] if other.note and (other.together or not other.relation) else []
        if other.relation:
            how = "accepted" if other.method == METHOD else "curated"
            stated = f"{how} as {RELATIONS[other.relation]}"
            said.insert(0, self._label_of(one, other) if is_word else stated)
        if not other.origin:
            said.append("named by a reviewer")
        below = 0 if is_word or not other.relation else evidence.together_or_below(one, other)
        kind = "in this language" if is_word else f"with {other.scheme.upper()} subjects"
        counted = f"its {of:,} records {kind}" if of > 1 else f"its one record {kind}"
        if shared := max(below, records):
            held = f"{shared:,} of {counted}" if of > 1 else counted
            verb = "have" if shared > 1 else "has"
            said.append(f"{held} {verb} this{' or something narrower' * (below > records)}")
        elif of and not is_word:
            said.append(
                f"but none of {counted} has this" if of > 1 else f"but {counted} lacks this"
            )
        return "; ".join(said).replace("; but", ", but") or f"given by the method {other.method}"

    def _label_of(self, concept: Term, word: Term) -> str:
        own = self.names.snapshot.thesauri[concept.scheme][concept.id]
        language = language_of(word.scheme) or ""
        labels = " ".join([*own.labels.get(language, ()), *own.hidden.get(language, ())])
        is_own = word.id in analyzer(language).stems(labels)
        return "in its label" if is_own else "in the label of an exact match"


def affected(evidence: RecordCounts, concept: Term, proposal: Proposal) -> int:
    """The searched records that have one of the two, and can have the other only by a mapping.

    The target's count where the mapping also leads back. That a rare class suggests "United States"
    says nothing of all the records with that heading.
    """
    target = proposal.target
    if language_of(target.scheme):
        return 0
    leads_back = not proposal.words and all(
        other.relation
        or evidence.together(one, other) >= LEADS_BACK * evidence.with_scheme(other, one.scheme)
        for one, other in pairwise(target.trail())
    )
    forth = evidence.without(concept, target.scheme)
    return forth + evidence.without(target, concept.scheme) if leads_back else forth


def basis_of(target: Term) -> Literal["learned", "curated", "label", "added"]:
    if not target.origin:
        return "added"
    if not is_stated(target):
        return "learned"
    return "label" if language_of(target.scheme) else "curated"


def _relation(concept: Term, target: Term, decided: Link | None) -> Relation | None:
    if not decided or decided.rejected:
        return None if language_of(target.scheme) else relation_of(target)
    return accepted_relation(concept, decided)


def accepted_relation(concept: Term, decided: Link) -> Relation:
    """The relation of an accepted mapping, as seen from the one of its sides that is given."""
    relation = decided.relation or "close"
    is_reversed = (decided.source_scheme, decided.source) != concept[:2]
    return INVERSE.get(relation, relation) if is_reversed else relation


def _suggested(records: int, of_source: int, of_target: int) -> Relation:
    """What the target is to the source, going by how much of each lies in the other.

    >>> _suggested(9, 10, 80), _suggested(9, 10, 12), _suggested(9, 90, 80), _suggested(1, 1, 3)
    ('broad', 'close', 'related', 'close')
    """
    if not records or max(of_source, of_target) < LEAST_RECORDS:
        return "close"
    in_target, in_source = records >= INSIDE * of_source, records >= INSIDE * of_target
    if in_target:
        return "close" if in_source else "broad"
    return "narrow" if in_source else "related"
