"""Curated mappings that the records contradict, and frequent concepts that have none."""

from collections.abc import Iterator
from itertools import islice

from crossvoc.core_vectors.term_vector import Scheme
from crossvoc.federation.review.mappings import Mappings
from crossvoc.federation.review.naming import Names
from crossvoc.federation.review.proposals import Proposer, curated_pairs, stated_targets
from crossvoc.federation.review.queue import IMPLYING, LEARNED
from crossvoc.federation.review.results import Audit, Contradiction, Gap
from crossvoc.files.errors import UsageError
from crossvoc.transformers.graph import Pair

# A mapping is doubted if less than this share of at least so many records bear it out. Indexers
# often choose a neighbouring class, so a higher share would list many sound mappings.
LEAST_SHARE, LEAST_RECORDS = 0.1, 5


def audit(names: Names, source: str | None, target: str | None, limit: int) -> list[Audit]:
    """Audit two thesauri or, with neither named, every pair that has a concordance."""
    pairs = list[Pair]()
    if source and target:
        pairs.append((names.thesaurus(source), names.thesaurus(target)))
    elif source or target:
        raise UsageError("Name both schemes, or neither.")
    else:
        for pair in curated_pairs(names.snapshot.unreviewed_mapper()):
            if pair[::-1] not in pairs:
                pairs.append(pair)
    if not pairs:
        raise UsageError("There is no concordance to audit. Name two thesauri to see their gaps.")
    return [_Auditor(names).audit(*pair, limit) for pair in pairs]


class _Auditor:
    def __init__(self, names: Names) -> None:
        self._names, self._mappings = names, Mappings(names)
        self._evidence, self._mapper = self._mappings.evidence, names.snapshot.interpreter().mapper

    def audit(self, source: Scheme, target: Scheme, limit: int) -> Audit:
        checked = [*self._checks(source, target), *self._checks(target, source)]
        pairs = [frozenset((each.source, each.target)) for each in checked]
        doubted: dict[object, Contradiction] = {}
        for pair, each in zip(pairs, checked, strict=True):
            if each.records < LEAST_SHARE * each.of:
                doubted.setdefault(pair, each)
        return Audit(
            source=source,
            target=target,
            checked=len(set(pairs)),
            contradicted=sorted(doubted.values(), key=lambda each: each.records - each.of),
            unmapped=list(self._gaps(source, target, max(limit, 0))),
        )

    def _checks(self, source: Scheme, to: Scheme) -> Iterator[Contradiction]:
        """Each mapping that no reviewer has decided on, with what the records say."""
        names, evidence = self._names, self._evidence
        for concept in evidence.by_frequency(source, LEAST_RECORDS):
            for term in stated_targets(self._mapper, concept, to):
                if term.relation not in IMPLYING or self._mappings.decision(concept, term):
                    continue
                records, counts = evidence.cooccurrences(concept, to)
                if records < LEAST_RECORDS:
                    break
                commonest = counts.strongest(1)
                yield Contradiction(
                    source=names.of(concept),
                    relation=term.relation,
                    target=names.of(term),
                    records=evidence.together_or_below(concept, term),
                    of=records,
                    instead=names.of(self._mapper.matrices.space.term(int(commonest.at[0]))),
                    instead_records=int(commonest.values[0]),
                )

    def _gaps(self, source: Scheme, to: Scheme, limit: int) -> Iterator[Gap]:
        used, mappings, mapper = (
            self._evidence.by_frequency(source, 1),
            self._mappings,
            self._mapper,
        )
        concepts = list(islice((c for c in used if not stated_targets(mapper, c, to)), limit))
        proposer = Proposer(
            self._evidence, self._names.snapshot.unreviewed_mapper(), (source, to), mapper
        )
        for concept, found in zip(concepts, proposer.of(concepts, LEARNED, 0), strict=True):
            best = (each for each in found if not mappings.decision(concept, each.target))
            yield Gap(
                source=self._names.of(concept),
                records=int(concept.weight),
                suggestion=next((mappings.shown(concept, each) for each in best), None),
            )
