"""What crossvoc relies on in a transformer, as checks for a plugin's own tests."""

import math
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.matrices import Counts, Matrices
from crossvoc.core_vectors.numbering import term_space_of
from crossvoc.core_vectors.term_vector import Scheme, Term, TermVector, language_of
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.core_vectors.tokens import Indexed, Tokens
from crossvoc.files.arrays import load_arrays, save_arrays
from crossvoc.thesauri.terms import hierarchy, label_rows
from crossvoc.thesauri.thesaurus import Thesauri
from crossvoc.transformers.plugin import Edge, Transformer

NONSENSE = "qzxvqj"
TRIED = 5  # terms for each pair of schemes


def matrices_of(records: Iterable[Indexed], thesauri: Thesauri) -> Matrices:
    """As a build would make them from records whose subjects are concept ids."""
    tokens, (labels, kinds) = Tokens.of(records), label_rows(thesauri)
    space = term_space_of([tokens], labels, hierarchy(thesauri))
    return Matrices.of(space, Counts.of([tokens], space), Counts.of([labels], space), kinds)


def check_transformer(
    kind: type[Transformer], records: Iterable[Indexed], thesauri: Thesauri
) -> None:
    """Raise an AssertionError that names the promise which was broken.

    The records and thesauri must be enough for the transformer to offer some pair of schemes.
    """
    nothing = matrices_of((), Thesauri())
    untaught = kind(nothing, Thesauri(), kind.learn(nothing, Thesauri(), {}))
    _require(not list(untaught.edges()), "with nothing to learn from, there are no edges")

    matrices = matrices_of(records, thesauri)
    first, again = (kind.learn(matrices, thesauri, {}) for _ in range(2))
    same = first.keys() == again.keys() and all(np.array_equal(first[n], again[n]) for n in first)
    _require(same, "learning twice gives the same arrays")
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        save_arrays(Path(folder, "learned"), kind.learn(matrices, thesauri, first))
        opened = Thesauri(thesauri.values())  # a search has no concordances but those learned
        transformer = kind(matrices, opened, load_arrays(Path(folder, "learned")))
        edges = list(transformer.edges())
        answers = [_check_edge(transformer, matrices, edge) for edge in edges]
        _require(any(answers), "the example is mapped to something")


def _check_edge(transformer: Transformer, matrices: Matrices, edge: Edge) -> bool:
    """Whether anything was found."""
    _require(0 <= edge.confidence <= 1, "a confidence lies between 0 and 1")
    space, span = matrices.space, matrices.space.span(edge.source)
    common = sparse.top((space.in_use + matrices.df)[span.start : span.stop], TRIED) + span.start
    terms = [space.term(column) for column in common.tolist()]
    vectors = [_vector(edge.source, some) for some in (terms, *([term] for term in terms))]
    unknown = _vector(edge.source, [Term(edge.source, NONSENSE, spelling=NONSENSE)])
    _require(not transformer.map(unknown, edge.target), "an unknown term maps to nothing")
    answers = [transformer.map(vector, edge.target) for vector in vectors]
    for vector, answer in zip(vectors, answers, strict=True):
        _require(answer == transformer.map(vector, edge.target), "a vector always maps alike")
        _require(answer.scheme == edge.target, "the answer is in the scheme asked for")
        for term in answer:
            _require(term.scheme == edge.target, "each term is in the scheme asked for")
            _require(0 < term.weight < math.inf, "weights are positive numbers")
            _require(term.method and term.origin, "each term has its method and its origin")
            _require(term.spelling or not language_of(term.scheme), "each word has its spelling")
    return any(answers)


def _vector(scheme: Scheme, terms: list[Term]) -> TermVector:
    if language := language_of(scheme):
        return analyzer(language).vector(" ".join(term.spelling for term in terms))
    return TermVector(scheme, tuple(terms))


def _require(holds: object, promise: str) -> None:
    if not holds:
        raise AssertionError(f"The contract of a transformer requires that {promise}.")
