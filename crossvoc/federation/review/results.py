"""What browsing and review answer, as the JSON of the command line and the HTTP API."""

from typing import Literal

from crossvoc.core_vectors.term_vector import Relation
from crossvoc.federation.build_reports import MappingReport
from crossvoc.federation.results import Kind, Outcome, Result, SourceStatus, Trail

Verdict = Literal["accept", "reject", "undo", "forget"]


class Named(Result):
    """A concept or a word."""

    scheme: str
    id: str
    label: str
    notation: str = ""


class Completion(Named):
    matched: str
    """The label or notation that begins with what was typed."""


class Example(Result):
    source: str
    """A source, or a corpus."""
    id: str
    title: str
    searched: bool = True
    """False for a record that was only learned from, and so has no page."""


class Signed(Result):
    reviewer: str
    time: str
    """As in ISO 8601. Like the reviewer, it is empty where it was not recorded."""
    comment: str
    version: str
    """Differs for each decision. Passed on in `seen`, it says that this one may be replaced."""


class Decision(Signed):
    source: Named
    target: Named
    relation: Relation | None
    rejected: bool
    in_force: bool
    """False if the thesauri no longer have one of the two."""


class Mapped(Result):
    """A mapping from a concept, with its evidence."""

    source: Named
    target: Named
    status: Literal["learned", "curated", "label", "accepted", "rejected"]
    basis: Literal["learned", "curated", "label", "added"]
    """What gave the mapping before any decision."""
    relation: Relation | None = None
    """As people stated it for just these two."""
    proposed: Relation = "close"
    """The stated relation or, failing that, the one which the counts suggest."""
    weight: float = 0.0
    records: int = 0
    """How many of the records that were learned from carry both."""
    of: int = 0
    """How many carry the concept and any term of the target's scheme."""
    evidence: str = ""
    """In sentences, why the two are connected."""
    examples: tuple[Example, ...] = ()
    """Some of the `records`."""
    affected: int = 0
    """The searched records with one of the two, which can have the other only by a mapping."""
    trail: Trail | None = None
    decision: Decision | None = None


class Queued(Mapped):
    position: int
    """Its place in the whole queue, which no decision changes."""


class Queue(Result):
    """A page of the mappings from one thesaurus to another, the most worth a decision first."""

    source: str
    target: str
    mappings: list[Queued]
    next: int | None
    """The `start` of the following page."""
    open: int
    """This and the next two count all that pass the filters, whatever their status."""
    accepted: int
    rejected: int
    concepts_left_out: int
    """The less used ones, whose learned mappings were not worked out."""


class StillFound(Example):
    why: str


class OtherWays(Result):
    """How a target is reached, other than by one mapping."""

    total: int
    """The records with the target that match a search for the mapping's source."""
    records: list[StillFound]
    mappings: list[Mapped]
    """From the target to other terms of the source's scheme. They hold in both directions."""


class SubjectDecision(Signed):
    source: str
    id: str
    subject: Named
    confirmed: bool
    in_force: bool
    """False if the record or the concept is gone."""


class InferredSubject(Named):
    probability: float
    """1 if it was confirmed, and 0 if it was refused."""
    decision: SubjectDecision | None = None


class Node(Named):
    narrower: int
    """How many concepts are directly below it."""
    records: int
    """How many of the sources' records were given it."""


class Branch(Result):
    """A page of the concepts directly below one, or at the top of a thesaurus."""

    concepts: list[Node]
    total: int


class ConceptPage(Result):
    concept: Named
    labels: dict[str, list[str]]
    """By language, the preferred one first."""
    ancestors: list[Named]
    """One way down from the top of the hierarchy."""
    broader: list[Named]
    narrower: list[Named]
    related: list[Named]
    replaced_by: list[Named]
    records: int
    """How many of the records that were learned from carry it."""
    assigned: int
    """How many of the sources' records were given it."""
    examples: tuple[Example, ...]
    """Some of those."""
    mappings: list[Mapped]


class Contradiction(Result):
    source: Named
    relation: Relation
    target: Named
    records: int
    """How many carry the source, and the target or something narrower."""
    of: int
    instead: Named
    """What the source's records carry most."""
    instead_records: int


class Gap(Result):
    source: Named
    records: int
    suggestion: Mapped | None


class Audit(Result):
    """The contradicted and the missing curated mappings between two thesauri."""

    source: str
    target: str
    checked: int
    """How many of them had enough records to be checked."""
    contradicted: list[Contradiction]
    unmapped: list[Gap]


class SourceDescription(Result):
    name: str
    layer: int
    type: Kind
    schemes: list[str]
    records: int | None
    """Null for somebody else's server."""


class SchemeDescription(Result):
    name: str
    concepts: int | None
    """Null for the words of a language."""
    records: int
    """How many of the records that were learned from have it."""


class SchemePair(MappingReport):
    curated: bool
    records: int
    """How many of the records that were learned from have both schemes."""


class Overview(Result):
    language: str
    sources: list[SourceDescription]
    schemes: list[SchemeDescription]
    mappings: list[SchemePair]


class Health(Result):
    outcome: Outcome
    sources: list[SourceStatus]
    warnings: list[str]
