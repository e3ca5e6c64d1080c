"""A text or some concepts, as the weighted terms of another scheme."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from crossvoc.core_vectors.term_vector import Scheme, TermVector, language_of
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.federation.query import Heading, plain
from crossvoc.federation.query.interpretation import Interpreter
from crossvoc.federation.results import MapResult
from crossvoc.federation.search.trails import Labeller
from crossvoc.federation.store.snapshot import Snapshot
from crossvoc.files.errors import UsageError


class _MapInput(NamedTuple):
    text: str
    vector: TermVector
    warnings: list[str]


def map_texts(
    snapshot: Snapshot,
    texts: Sequence[str],
    source: Scheme,
    target: Scheme,
    methods: Collection[str] | None,
    limit: int,
) -> list[MapResult]:
    """Each text's strongest terms of the `target` scheme, with their trails."""
    source, target = snapshot.scheme(source), snapshot.scheme(target)
    language, interpreter = language_of(source), snapshot.interpreter(methods)
    labeller = Labeller(snapshot.thesauri, language or snapshot.config.language)
    foreign = snapshot.foreign(language, language_of(target))
    every = [_read(snapshot, plain(text).text, source) for text in texts]
    found = map_vectors(interpreter, [asked.vector for asked in every], target, limit, reasons=True)
    return [
        MapResult(
            text=asked.text,
            source=source,
            target=target,
            concepts=[] if language else [labeller.term(t, trail=False) for t in asked.vector],
            terms=list(map(labeller.term, mapped)),
            warnings=[*foreign, *asked.warnings],
        )
        for asked, mapped in zip(every, found, strict=True)
    ]


def map_vectors(
    interpreter: Interpreter, vectors: list[TermVector], to: Scheme, limit: int, *, reasons: bool
) -> list[TermVector]:
    """Each vector's strongest terms of another scheme. Concepts are inferred in one batch."""
    if limit < 0:
        raise UsageError("The limit cannot be negative.")
    if language_of(to):
        return [interpreter.map(each, to).strongest(limit) for each in vectors]
    inferred = interpreter.mapper.map_together(vectors, to, limit, reasons=reasons)
    pairs = zip(vectors, inferred, strict=True)
    return [interpreter.map(each, to, own).strongest(limit) for each, own in pairs]


def _read(snapshot: Snapshot, text: str, scheme: Scheme) -> _MapInput:
    if language := language_of(scheme):
        return _MapInput(text, analyzer(language).vector(text), [])
    # A label may have a semicolon of its own.
    names = [text] if snapshot.thesauri[scheme].find(text) else text.split("; ")
    named = (Heading(scheme, name.strip(" ;")) for name in names if name.strip(" ;"))
    headings = snapshot.headings()
    vector = TermVector.of(scheme, (term for each in named for term in headings.concepts(each)))
    return _MapInput(text, vector, headings.warnings)
