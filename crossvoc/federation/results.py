"""What a federation answers. These models are the JSON of the command line and the HTTP API."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Kind = Literal["text", "series"]
Status = Literal["ok", "partial", "timeout", "failed"]
Outcome = Literal["ok", "partial", "failed"]
FacetName = Literal["source", "layer", "type", "language", "year", "subject"]
Sort = Literal["relevance", "newest", "oldest", "title"]


class Result(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Step(Result):
    """One term on a trail, and how it was reached from the one before."""

    scheme: str
    id: str
    label: str
    """A concept's label, or a word as people spell it."""
    notation: str = ""
    method: str = ""
    """The transformer that gave the term; empty if the user did."""
    relation: str | None = None
    """Where people stated the link: exact, close, broad, narrow or related."""
    records: int = 0
    """How many records the link was learned from."""
    note: str = ""
    probability: float | None = None
    """Where the link was inferred: how likely an indexer would be to assign the concept."""


class Trail(Result):
    """The way from the query to a term."""

    text: str
    """For example: "Küstenschutz" -> GND Küstenschutz -> BK 56.30 (learned from 41 records)"""
    steps: list[Step]


class WeightedTerm(Result):
    scheme: str
    id: str
    """A concept's URI (its notation where it has none), or a word's stem."""
    label: str
    notation: str = ""
    weight: float
    trail: Trail | None = None


class Snippet(Result):
    text: str
    highlights: list[tuple[int, int]] = []
    """Start and end of each matching word, in characters."""


class Figure(Result):
    period: str
    value: float
    unit: str = ""
    flag: str = ""
    """As the file has it, such as "p" for provisional."""


class SeriesCitation(Result):
    """What the file does not tell is empty."""

    text: str = ""
    """All parts as one line."""
    agency: str = ""
    dataset: str = ""
    released: str = ""
    file: str = ""
    link: str = ""


class Choice(Result):
    code: str
    label: str
    id: str
    """Of the series that has this value, and is otherwise most like the one that was opened."""
    chosen: bool
    """Whether that is the opened series itself."""


class SeriesDimension(Result):
    name: str
    choices: list[Choice]


class SeriesSummary(Result):
    unit: str = ""
    region: str = ""
    frequency: str = ""
    first_period: str = ""
    last_period: str = ""
    """That of the last value."""
    last_value: float | None = None
    values: list[float | None] = []
    """For a sparkline: values evenly spread from the first to the last; null where missing."""
    asked_period: str = ""
    """The one that the query names, such as 2015, 2020-03 or 2010/2015."""
    figure: Figure | None = None
    """The value for that period, or the last one within it; with none asked, the last of all."""
    citation: SeriesCitation = SeriesCitation()
    folded: int = 0
    """How many series of its data set differ from it in nothing that the query asks for."""
    folded_by: list[str] = []
    """The dimensions in which they differ."""
    folded_into: str | None = None
    """For one of those, the id of the hit that stands for it. They follow the other hits."""


class Holding(Result):
    """A record of the same work as a hit."""

    source: str
    id: str
    layer: int
    url: str = ""


class Hit(Result):
    id: str
    """The record's own id; for a report, that of its file."""
    source: str
    layer: int
    type: Kind
    title: str
    score: float
    rank: int
    """Its place in the whole ranking, counted from 1."""
    match: bool = True
    """False for a related record, which follows the matches."""
    probability: float | None = None
    """Of the subject that it was found by, if that was inferred and not assigned."""
    subjects: list[WeightedTerm] = []
    """Those of the query that it has, weighing 1 if assigned and else their probability. Filled
    with `explain`."""
    title_highlights: list[tuple[int, int]] = []
    snippet: Snippet | None = None
    authors: list[str] = []
    year: int | None = None
    language: str = ""
    genre: str = ""
    journal: str = ""
    url: str = ""
    doi: str = ""
    page: int | None = None
    """Of the report's best passage."""
    series: SeriesSummary | None = None
    relation: Literal["broader", "narrower"] | None = None
    """Set where the hit's code is broader or narrower than the one asked for."""
    notes: list[str] = []
    """What changed between the editions of a nomenclature: "also includes ..."."""
    also_in: list[Holding] = []
    trails: list[Trail] = []
    """Why it was found, strongest reason first. Filled with `explain`."""


class SourceStatus(Result):
    name: str
    status: Status
    layer: int
    type: Kind = "text"
    reason: str = ""
    """Why the status is not "ok"."""
    fetched: int = 0
    """How many of its records were ranked."""
    total: int | None = None
    """How many matched, unless a server does not say."""
    coverage: str = ""
    """For a server whose matches we could rank, sort or filter only in part: "ranked 50 of 900"."""
    unapplied: list[str] = []
    """Filters that neither the source nor we could apply, so that its hits may not meet them."""
    asked: list[WeightedTerm] = []
    """The terms that it was sent. Filled with `explain`."""
    sent: str = ""
    """The query in the source's own syntax. Filled with `explain`."""


class FacetValue(Result):
    value: str
    label: str
    count: int
    filter: str = ""
    """What keeps only these, among the `filters` or added to the query."""


class Facet(Result):
    name: FacetName
    counts: Literal["all", "fetched"]
    """Whether every matching record was counted, or only those that were fetched and ranked."""
    values: list[FacetValue]


class OperandReport(Result):
    """What stood in for a word or heading of the query."""

    operand: str
    text: str
    terms: list[WeightedTerm]
    total: int
    """The works that meet it, in the sources that are no servers."""


class Line(Result):
    """Of a search strategy."""

    number: str
    text: str
    total: int


class SearchResult(Result):
    hits: list[Hit]
    total: int = 0
    """The number of matches, counted as works. Related records are not among them."""
    sources: list[SourceStatus]
    query: str
    outcome: Outcome
    """It is "partial" if a source did not answer in full, and "failed" if none answered."""
    language: str
    """The language that the query was taken to be in."""
    concepts: list[WeightedTerm] = []
    """What the query was taken to mean."""
    removed: list[WeightedTerm] = []
    """The terms that were to be left out, with their labels."""
    suggestion: str = ""
    """The query as it may have been meant, if it finds little and has a word that no record has."""
    operands: list[OperandReport] = []
    """Filled with `explain`."""
    lines: list[Line] = []
    """Filled with `lines`, for a strategy."""
    merge: str = ""
    offset: int = 0
    limit: int = 10
    pool: int = 0
    """Where the ranking ends: how many hits all its pages hold."""
    exhaustive: bool = True
    """False if a server has matches that it did not send: facets and sorting leave those out."""
    facets: list[Facet] = []
    """Filled with `facets`."""
    warnings: list[str] = []


class RunResult(Result):
    rankings: dict[str, list[tuple[str, float]]]
    """For each query, record ids with their scores, best first."""
    reasons: dict[str, dict[str, str]] = {}
    """For each query and record id, the strongest trail. Filled with `explain`."""
    sources: list[SourceStatus]
    """Each source's worst status over all queries."""
    outcome: Outcome
    warnings: list[str] = []


class MapResult(Result):
    text: str
    source: str
    target: str
    concepts: list[WeightedTerm] = []
    """The concepts that the text names, unless it is running text."""
    terms: list[WeightedTerm]
    warnings: list[str] = []


class Suggestion(Result):
    """A concept that is proposed for a text."""

    id: str
    label: str
    notation: str = ""
    score: float
    """From 0 to 1."""
    certain: bool = False
    """Whether the text is a name of this concept, and of no other as much."""
    broader: tuple[str, ...] = ()
    """The labels of its broader concepts, which tell namesakes apart. Filled by `reconcile`."""


class Replacement(Result):
    heading: str
    terms: list[WeightedTerm]


class Translation(Result):
    query: str
    """Ready to paste."""
    syntax: str
    replaced: list[Replacement] = []
    unmapped: list[str] = []
    """Headings with no mapping. They are kept as phrases."""
    warnings: list[str] = []
