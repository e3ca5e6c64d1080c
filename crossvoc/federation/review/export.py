"""All mappings from one thesaurus to another, as a concordance for other tools."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from crossvoc.core_vectors.parallel import in_parallel
from crossvoc.core_vectors.term_vector import Term, TermVector, language_of
from crossvoc.federation.review.evidence import RecordCounts
from crossvoc.federation.review.mappings import Mappings
from crossvoc.federation.review.naming import Names
from crossvoc.federation.review.proposals import Proposal, Proposer, as_vector, is_stated
from crossvoc.files.errors import UsageError
from crossvoc.thesauri.concordance import Link

AT_ONCE = 512  # concepts


def concordance(
    names: Names,
    source: str,
    target: str,
    methods: Collection[str] | None,
    limit: int,
    min_confidence: float,
    min_records: int | None,
) -> list[Link]:
    """All curated and accepted mappings, and the learned ones that pass the thresholds."""
    snapshot = names.snapshot
    source, target = names.thesaurus(source), snapshot.scheme(target)
    if source == target or limit < 0:
        raise UsageError("An export needs two different schemes, and a limit of 0 or more.")
    interpreter, mapper = snapshot.interpreter(methods), snapshot.unreviewed_mapper(methods)
    interpreter.map(TermVector(source), target)  # says so if nothing connects them
    least = min(1, mapper.matrices.both(source, target)) if min_records is None else min_records
    decided: dict[str, list[Term]] = defaultdict(list)
    for concept, other in Mappings(names).decided(source):
        decided[concept.id] += [other] * (other.scheme == target)

    def proposed(evidence: RecordCounts, concepts: list[Term]) -> Iterator[list[Proposal]]:
        """Each concept's mappings. Only those with enough records are asked for learned ones."""
        asked = [each for each in concepts if evidence.with_scheme(each, target) >= least]
        if language_of(target):
            mapped = (interpreter.map(as_vector(each), target) for each in asked)
            found = [list(map(Proposal, own)) for own in mapped]
        else:
            most = limit + max(len(decided[each.id]) for each in concepts)
            proposer = Proposer(evidence, mapper, (source, target), interpreter.mapper)
            found = proposer.of(asked, 2 * most, min_confidence)
        learned = dict(zip(asked, found, strict=True))
        curated = interpreter.mapper.curated
        for each in concepts:
            yield learned.get(each) or list(map(Proposal, curated(as_vector(each), target)))

    def links_of(concepts: list[Term]) -> list[Link]:
        mappings, links = Mappings(names), list[Link]()
        for concept, own in zip(concepts, proposed(mappings.evidence, concepts), strict=True):
            found = [each.target for each in own if not mappings.decision(concept, each.target)]
            stated = [*decided[concept.id], *filter(is_stated, found)]
            learned = (
                term
                for term in found
                if not is_stated(term) and term.weight >= min_confidence
                if mappings.evidence.together(concept, term) >= least
            )
            links += (mappings.link(concept, t) for t in [*stated, *list(learned)[:limit]])
        return [link for link in links if not link.rejected]

    thesaurus = snapshot.thesauri[source]
    flagged = zip(thesaurus.ids, thesaurus.arrays["flags.deprecated"].tolist(), strict=True)
    concepts = [Term(source, id) for id, deprecated in sorted(flagged) if not deprecated]
    blocks = [concepts[at : at + AT_ONCE] for at in range(0, len(concepts), AT_ONCE)]
    return [each for links in in_parallel(links_of, blocks, least=4) for each in links]
