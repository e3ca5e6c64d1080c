"""The condition that a record meets if it has a heading, one below it, or an equivalent."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from crossvoc.core_vectors.term_vector import Scheme, Term, TermVector, language_of
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.federation.query import concepts
from crossvoc.sources.request import AllOf, AnyOf, Condition, Phrase, Terms, Tree, joined
from crossvoc.transformers.decisions import Key
from crossvoc.transformers.mapper import Mapper

LOOSE = 0.4  # the least weight of a broader or overlapping code that stands in for a heading
MOST_LABELS = 12  # of one concept, whose words stand in for it
REMEMBERED = 128  # headings; a broad one has thousands of concepts, and recurs in many queries


@dataclass(frozen=True, slots=True)
class Unindexed:
    """Met by a record with no subjects in `scheme`, if one of the concepts is probable enough.

    Where nothing was inferred for the record, it has to meet `otherwise`.
    """

    scheme: Scheme
    named: tuple[Term, ...]
    concepts: tuple[Term, ...]
    """The named ones, those below them, and their equivalents."""
    is_learned: bool
    """Whether training records carry any of them."""
    otherwise: Callable[[], Condition]


class HeadingSets:
    def __init__(self, mapper: Mapper, languages: Sequence[Scheme]) -> None:
        """`languages` are those of the sources' records."""
        self._mapper, self._languages = mapper, languages
        self.condition = lru_cache(REMEMBERED)(self._condition)

    def _condition(
        self, named: tuple[Term, ...], explode: bool, removed: frozenset[Key]
    ) -> Tree[Unindexed]:
        """For concepts of one thesaurus. With `explode`, those below them count too."""
        mapper, space = self._mapper, self._mapper.matrices.space

        def widened(terms: Sequence[Term]) -> Sequence[Term]:
            goes_down = explode and mapper.transformers
            return concepts.with_narrower(mapper.thesauri, terms) if goes_down else terms

        named = tuple(term.weighing(1.0) for term in named)
        reached = concepts.with_curated(mapper, widened(named), beside_own=1)
        within = ("exact", "close", "narrow") if explode else concepts.EQUIVALENT
        starts = set(map(id, named))
        inside = [term for term in reached if concepts.reached_by(term, within, after=starts)]
        crossed = [term for term in inside if term.scheme != named[0].scheme]
        inside += widened(crossed)[len(crossed) :]
        met = {named[0].scheme, *(term.scheme for term in crossed)}
        loose = [term for term in reached if term.weight >= LOOSE and term.scheme not in met]
        inside, loose = (
            concepts.without(mapper.decisions.cleared(named, own), removed, but=named)
            for own in (inside, loose)
        )
        inside = [t for t in inside if not any((t.scheme, p) in removed for p in t.together)]
        whole = [term for term in inside if not term.together]

        @cache
        def otherwise() -> Condition:
            same = (t for t in whole if concepts.reached_by(t, ("exact",), after=starts))
            return joined(AnyOf, [*_carrying(loose), *self._labels(same)])

        located = space.located(TermVector("", tuple(whole))).terms
        is_learned = bool(mapper.matrices.df[space.columns_of(located)].any())
        assigned = _carrying([*located, *(term for term in inside if term.together)])
        return AnyOf((*assigned, Unindexed(named[0].scheme, named, located, is_learned, otherwise)))

    def _labels(self, named: Iterable[Term]) -> Iterator[Condition]:
        """All the words of one label, in a language that records have."""
        for concept in (c for c in named if c.id in self._mapper.thesauri[c.scheme]):
            labels = self._mapper.thesauri[concept.scheme][concept.id].labels
            for language in filter(None, map(language_of, self._languages)):
                for label in labels.get(language, ())[:MOST_LABELS]:
                    words = [
                        w._replace(origin=concept, method="labels", relation="exact")
                        for w in analyzer(language).vector(label)
                    ]
                    each = (Terms(TermVector(word.scheme, (word,))) for word in words)
                    yield joined(AllOf, each) if words else Phrase(label)


def _carrying(terms: Sequence[Term]) -> Iterator[Condition]:
    """Any of the concepts, but the parts of a compound mapping only together."""
    yield from map(Terms, concepts.by_scheme(term for term in terms if not term.together).values())
    for way in concepts.ways(term for term in terms if term.together):
        yield AllOf(tuple(Terms(TermVector(term.scheme, (term,))) for term in way))
