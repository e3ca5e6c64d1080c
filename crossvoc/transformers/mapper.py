"""A query from one scheme to another: one hop by all the methods that can make it, or a chain."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from math import hypot

import numpy as np
from pydantic import BaseModel, ConfigDict

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.batch import Batch
from crossvoc.core_vectors.matrices import Matrices
from crossvoc.core_vectors.sparse import Matrix, Sparse
from crossvoc.core_vectors.term_vector import Scheme, Term, TermVector, language_of
from crossvoc.thesauri.thesaurus import Thesauri
from crossvoc.transformers.decisions import Decisions
from crossvoc.transformers.ensemble import Ensemble, chunks
from crossvoc.transformers.graph import Pair, Route, SchemeGraph
from crossvoc.transformers.plugin import BatchTransformer, Edge, Transformer, explained, serving

CONCEPTS = 60  # that a hop gives at most
PASSED_ON = 30  # learned terms that go on to the next hop
INFERRED_FROM = 5  # of those, the concepts that a learned hop starts from; each costs an inference
BESIDE_STATED = 0.3  # what learned terms keep of their weight where people stated a mapping


class Measured(BaseModel):
    """What held-out records showed, each under its schemes with spaces between."""

    model_config = ConfigDict(defer_build=True)

    synonyms: list[Scheme] = []
    """The thesauri whose ensemble was trained to tell which concept a synonym means."""
    qualities: dict[str, float] = {}
    """For a pair, the mean nDCG@5 of the records' own concepts."""
    weights: dict[str, float] = {}
    """For a pair and a method that only maps queries, what its weights count as probabilities."""


class Mapper:
    def __init__(
        self,
        matrices: Matrices,
        thesauri: Thesauri,
        transformers: Mapping[str, Transformer],
        decisions: Decisions,
        ensembles: Callable[[Scheme], Ensemble] | None,
        measured: Measured,
        routes: Mapping[str, list[Route]],
    ) -> None:
        """`ensembles` is None where only some methods were chosen."""
        self.matrices, self.thesauri, self.transformers = matrices, thesauri, transformers
        self.decisions, self.measured, self._ensembles = decisions, measured, ensembles
        self.edges: dict[Pair, dict[str, Edge]] = defaultdict(dict)
        """For each pair of schemes its methods, the most confident first."""
        edges = [(name, edge) for name, each in transformers.items() for edge in each.edges()]
        for name, edge in sorted(edges, key=lambda named: -named[1].confidence):
            self.edges[edge.source, edge.target].setdefault(name, edge)
        stated = {edge[:2] for _, edge in edges if edge.stated}
        accepted = decisions.pairs() - stated
        self.edges = {pair: {} for pair in accepted} | self.edges
        confidences = {p: c for p in self.edges if (c := self._confidence(p, stated | accepted))}
        self.graph = SchemeGraph(
            confidences,
            stated | accepted,
            {} if accepted else routes,
            measured.qualities.keys() & map(" ".join, confidences),
        )

    @property
    def has_all_methods(self) -> bool:
        """Whether it has all methods, and so agrees with the subjects that the build inferred."""
        return self._ensembles is not None

    def is_fitted(self, to: Scheme) -> bool:
        """Whether an ensemble was trained for a thesaurus, so that its weights are not fixed."""
        return bool(self._ensembles and self._ensembles(to).arrays)

    def map(self, vector: TermVector, to: Scheme, *, is_query: bool = False) -> TermVector:
        """By the best route that leads anywhere. With `is_query`, a text is no record."""
        found = (
            self.follow(vector, route, is_query=is_query)
            for route in self.graph.routes(vector.scheme, to)
        )
        return next(filter(None, found), TermVector(to))

    def map_together(
        self, vectors: Sequence[TermVector], to: Scheme, needed: int, *, reasons: bool = False
    ) -> list[TermVector]:
        """At least the `needed` best of `map` for each, inferred in batches."""
        pairs = {(vector.scheme, to) for vector in vectors}
        direct = {
            pair for pair in pairs if pair in self.graph.routes(*pair)[:1] and self._infers(pair)
        }
        # Other methods and decisions may bring a concept up from further down.
        edges = (edge for pair in direct for edge in self.edges[pair].values())
        is_final = all(edge.inferred for edge in edges) and not self.decisions
        rows = [
            row
            for row, vector in enumerate(vectors)
            if (vector.scheme, to) in direct
            and not any(self.decisions.rejected_for(term[:2]) for term in vector)
        ]
        inferred = self._inferred(
            [vectors[row] for row in rows],
            to,
            needed if is_final and all(language_of(s) for s, _ in direct) else CONCEPTS,
            reasons=reasons or self.decisions.rejects_words(),
        )
        found = {
            row: self.hop(vectors[row], to, inferred=own)
            for row, own in zip(rows, inferred, strict=True)
        }
        return [found.get(row) or self.map(vector, to) for row, vector in enumerate(vectors)]

    def counterparts(self, concept: Term, found: TermVector) -> TermVector:
        """What one concept was mapped to, with more weight for what means the same.

        A broad class is likely for the records of many concepts, and equivalent to none of them.
        """
        learned = [term for term in found if term.probability and not term.relation]
        if len(learned) < 2:
            return found
        space, to = self.matrices.space, found.scheme
        weights = np.array([term.weight for term in learned])
        highest, others = weights.max(), space.columns_of(learned) - space.span(to).start
        for each in serving(self.transformers, to).values() if self.has_all_methods else ():
            weights *= each.likeness(concept, others, to)
        new = dict(zip(map(id, learned), (weights * highest / weights.max()).tolist(), strict=True))
        return TermVector.of(to, (term.weighing(new.get(id(term), term.weight)) for term in found))

    def curated(self, vector: TermVector, to: Scheme) -> TermVector:
        """By the mappings that people stated, and no others."""
        return self.curated_in(vector, [to])[0]

    def curated_in(self, vector: TermVector, schemes: Iterable[Scheme]) -> list[TermVector]:
        """`curated` for each scheme. The hops that their routes share are made once."""
        follow = partial(self.follow, vector, stated=True, reached={})
        return [
            next(
                filter(None, map(follow, self.graph.routes(vector.scheme, to, "curated"))),
                TermVector(to),
            )
            for to in schemes
        ]

    def follow(
        self,
        vector: TermVector,
        route: Route,
        *,
        stated: bool = False,
        is_query: bool = False,
        reached: dict[Route, TermVector] | None = None,
    ) -> TermVector:
        """`reached` has, and gets, what the beginnings of routes gave for this vector."""
        found, word_by_word = vector, all(map(language_of, route))
        reached = {} if reached is None else reached
        for hops, scheme in enumerate(route[1:]):
            if (so_far := route[: hops + 2]) not in reached:
                is_whole = stated or word_by_word or not hops
                passed = found if is_whole else found.strongest(PASSED_ON)
                by_chance = hops and not stated and not language_of(passed.scheme)
                inferred = self._from_each(passed, scheme) if by_chance else None
                reached[so_far] = self.hop(
                    passed, scheme, stated=stated, is_query=is_query, inferred=inferred
                )
            found = reached[so_far]
        if len(route) == 2:
            return found
        if language_of(route[-2]) and not (language_of(route[0]) or language_of(route[-1])):
            found = self._without_homonyms(vector, found)
        return self.decisions.applied(vector, found)

    def _from_each(self, likely: TermVector, to: Scheme) -> TermVector | None:
        """A batch takes concepts as assigned, so uncertain ones are inferred from one by one."""
        if not self._infers((likely.scheme, to)):
            return None
        concepts = likely.strongest(INFERRED_FROM)
        alone = [TermVector(likely.scheme, (concept,)) for concept in concepts]
        found = (
            term.weighing(term.weight * concept.weight)
            for concept, own in zip(concepts, self._inferred(alone, to, reasons=True), strict=True)
            for term in own
        )
        summed = TermVector.of(to, found, add=True)
        return TermVector(to, tuple(term.weighing(min(term.weight, 1)) for term in summed))

    def _without_homonyms(self, asked: TermVector, found: TermVector) -> TermVector:
        """Words must not lead to a concept of the same label that the direct hop turned down."""
        ours, theirs = self.thesauri[asked.scheme], self.thesauri[found.scheme]
        labels = (own[0] for t in asked if t.id in ours for own in ours[t.id].labels.values())
        namesakes = {match.id for label in labels for match in theirs.find(label)}
        if namesakes.isdisjoint(found.weights()):
            return found
        namesakes -= self.hop(asked, found.scheme).weights().keys()
        return TermVector(found.scheme, tuple(t for t in found if t.id not in namesakes))

    def hop(
        self,
        vector: TermVector,
        to: Scheme,
        *,
        stated: bool = False,
        is_query: bool = False,
        inferred: TermVector | None = None,
    ) -> TermVector:
        """With `stated`, only by the methods whose links people stated.

        `inferred` is what was inferred for the vector as a row of a batch.
        """
        every = self.edges.get((vector.scheme, to), {}).items() if vector else ()
        edges = {n: edge for n, edge in every if edge.confidence and (edge.stated or not stated)}
        answers = {
            n: self.transformers[n].map(vector, to) for n, e in edges.items() if not e.inferred
        }
        if not language_of(to):
            if len(answers) == len(edges):
                inferred = TermVector(to)
            elif inferred is None:
                inferred = self._unrejected(vector, to, is_query)
            found = self._concepts(vector, inferred, answers)
        elif language_of(vector.scheme):
            found = TermVector(to, tuple(_word_by_word(vector, answers.values())))
        else:
            total = sum(edges[name].confidence for name, answer in answers.items() if answer)
            unit = (
                a.scaled(edges[n].confidence / total / hypot(*a.weights().values()))
                for n, a in answers.items()
                if a
            )
            found = TermVector.of(to, (term for answer in unit for term in answer), add=True)
        return self.decisions.applied(vector, found)

    def hop_each(self, vectors: Sequence[TermVector], to: Scheme, most: int) -> list[TermVector]:
        """`hop` for each vector, with its `most` best inferred concepts and no reasons for them."""
        inferred = [TermVector(to)] * len(vectors)
        if vectors and self._infers((vectors[0].scheme, to)):
            inferred = self._inferred(vectors, to, most)
        return [self.hop(v, to, inferred=own) for v, own in zip(vectors, inferred, strict=True)]

    def spelt_alike(self, words: TermVector, to: Scheme) -> list[Term]:
        """Cognates: the terms of the methods of no confidence, which make no route."""
        edges = self.edges.get((words.scheme, to), {}).items()
        return [
            t
            for n, edge in edges
            if not edge.confidence
            for t in self.transformers[n].map(words, to)
        ]

    def _unrejected(self, vector: TermVector, to: Scheme, is_query: bool) -> TermVector:
        """Each concept as it is inferred from those terms that were not rejected for it."""
        infer = partial(self._inferred, to=to, is_query=is_query, reasons=not is_query)
        (found,), own = infer([vector]), {term[:2] for term in vector}
        if not self.decisions:
            return found
        barred = {t.id: frozenset(own & self.decisions.rejected_for(t[:2])) for t in found}
        kept = [term for term in found if not barred[term.id]]
        for without in set(filter(None, barred.values())):
            rest = TermVector(vector.scheme, tuple(t for t in vector if t[:2] not in without))
            again = infer([rest])[0] if rest else ()
            kept += (term for term in again if barred.get(term.id) == without)
        return TermVector.of(to, kept)

    def _infers(self, pair: Pair) -> bool:
        return any(edge.inferred for edge in self.edges.get(pair, {}).values())

    def _inferred(
        self,
        vectors: Sequence[TermVector],
        to: Scheme,
        most: int = CONCEPTS,
        *,
        is_query: bool = False,
        reasons: bool = False,
    ) -> list[TermVector]:
        """The likeliest concepts of each vector, as a row of a batch."""
        space, found = self.matrices.space, list[TermVector]()

        def best(scores: Sparse) -> Sparse:
            """The beginnings of codes may stand in for a hierarchy, but are not offered."""
            likely = scores.strongest(CONCEPTS // (1 + 3 * is_query))
            ids = map(space.ids.__getitem__, (likely.at + space.span(to).start).tolist())
            offered = (at for at, id in enumerate(ids) if id in self.thesauri[to])
            return likely.where(np.fromiter(islice(offered, most), int))

        for rows in chunks(len(vectors), sparse.FEW_ROWS):  # each gets what it would alone
            batch = self.matrices.batch_of(*vectors[rows], is_query=is_query)
            kept = [Sparse.of()] * len(batch)
            if known := batch.is_known().nonzero()[0].tolist():
                scores = self._scores(batch, to)
                for row in known:
                    kept[row] = best(sparse.row(scores, row))
            found += explained(
                serving(self.transformers, to) if reasons else {}, batch, vectors[rows], to, kept
            )
        return found

    def _scores(self, batch: Batch, to: Scheme) -> Matrix:
        """Rows by the concepts of `to`. A method that is alone gives its own scores."""
        methods = serving(self.transformers, to)
        if (
            methods
            and sum(isinstance(x, BatchTransformer) for x in self.transformers.values()) == 1
        ):
            return next(iter(methods.values())).scores(batch, to)
        return (self._ensembles(to) if self._ensembles else Ensemble({})).infer(methods, batch, to)

    def _concepts(
        self, asked: TermVector, inferred: TermVector, answers: Mapping[str, TermVector]
    ) -> TermVector:
        """What people stated comes first. The other methods' weights add up as chances do."""
        to, stated, chances = inferred.scheme, list[Term](), {term.id: term for term in inferred}
        source = asked.scheme
        if not (inferred.terms or any(answer.terms for answer in answers.values())):
            return inferred
        for name, answer in answers.items():
            unmeasured = self.edges[source, to][name].confidence if inferred else 1.0
            trust = (
                self.measured.weights.get(f"{source} {to} {name}", unmeasured)
                if self.has_all_methods
                else unmeasured
            )
            for term in answer:
                if term.relation:
                    stated.append(term)
                elif chance := min(trust * term.weight, 1):
                    other = chances.get(term.id, term.weighing(0))
                    best = term if chance > other.weight else other
                    chances[term.id] = best.weighing(1 - (1 - chance) * (1 - other.weight))
        stated = self.decisions.cleared(asked, stated)
        share = BESIDE_STATED * max(term.weight for term in stated) if stated else 1
        return TermVector.of(to, [*stated, *TermVector(to, tuple(chances.values())).scaled(share)])

    def _confidence(self, pair: Pair, stated: set[Pair]) -> float:
        """The measured quality of a learned mapping, or else what its best method claims."""
        claimed = max((edge.confidence for edge in self.edges[pair].values()), default=0.5)
        quality = self.measured.qualities.get(" ".join(pair))
        return claimed if quality is None or pair in stated else max(quality, 0.01)


def _word_by_word(vector: TermVector, answers: Iterable[TermVector]) -> Iterator[Term]:
    """Each method gets the part of a word's weight that the more confident ones left."""
    left = {id(word): 1.0 for word in vector}
    for answer in answers:
        shares = dict(left)
        for term in answer:
            word = term.origin_among(left)
            if word and (weight := term.weight * shares[id(word)]) > 0:
                left[id(word)] -= weight / word.weight
                yield term if weight == term.weight else term.weighing(weight)
