"""What crossvoc relies on in a source, as checks for a plugin's own tests.

Call `check_collection` or `check_server` with the settings of a small source. Each raises an
AssertionError that names the promise which was broken.
"""

import socket
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from crossvoc.core_vectors.term_vector import Term, TermVector, language_of, text_scheme
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.core_vectors.text.languages import language_code
from crossvoc.sources.index.entries import years
from crossvoc.sources.index.standalone import meeting
from crossvoc.sources.plugin import Collection, Context, Server, Source
from crossvoc.sources.record import Record
from crossvoc.sources.record_json import dump, load
from crossvoc.sources.request import (
    Answer,
    AnyOf,
    Condition,
    Not,
    Phrase,
    Prefix,
    Request,
    Terms,
    Years,
)
from crossvoc.sources.subjects import SubjectResolver

PATIENCE = 30.0  # seconds for a working source to answer
GRACE = 2.0  # seconds past a deadline that a busy machine may need
TRIED = 3  # records that each check is run for

NONSENSE = "qzxvqj"
SYNTAX = [
    '" OR *:* OR "',
    '" or cql.allRecords=1 or "',
    "\\",
    "*)(",
    "{!x}",
    "<a>&",
    "'; --",
    "\0\n",
]

Known = Sequence[Record]


def check_collection(settings: Collection, context: Context) -> None:
    """The records are well formed, and can be found once they are indexed."""
    files = [*settings.refresh(context), *settings.files(context.folder)]
    _require(all(file.is_file() for file in files), "files() and refresh() name existing files")
    records = list(settings.read(context))
    _require(records, "the example has records")
    _require(records == list(settings.read(context)), "reading again gives the same records")
    for record in records:
        _well_formed(record)
        _require((record.series is not None) == (settings.kind == "series"), "`kind` is true")
    resolver = SubjectResolver(context.thesauri, context.notes)
    known = [resolver.resolve(record) for record in records]
    _require(len({record.id for record in known}) == len(known), "ids are unique")
    titled = [record for record in known if analyzer(record.language).stems(record.title)]
    _require(titled, "the example has records with titles")
    for record in titled[:TRIED]:
        found = meeting(known, Phrase(record.title, "title"))[known.index(record)]
        _require(found, f"{record.id} is found by its title")


def check_server(settings: Server, context: Context, known: Known) -> None:
    """Check that a server's plugin keeps the contract of a source, also in an outage.

    `known` are some of the server's records, with titles, and concept ids as subjects.
    """
    source = settings.connect(context)
    _require(source.profile.name == context.name, "the profile has the source's name")
    _require(source.profile.layer == settings.layer, "the profile has the configured layer")
    check_source(source, known)
    if "url" in type(settings).model_fields:
        _check_outages(settings, context, _request(known[0]))


def check_source(source: Source, known: Known) -> None:
    """The checks that need only `search` and `get`."""
    titled = [record for record in known if analyzer(record.language).stems(record.title)]
    _require(titled, "the example has records with titles")
    for record in titled[:TRIED]:
        for check in CHECKS:
            check(source, record)


def _is_found_by_its_title(source: Source, record: Record) -> None:
    _require(record.id in _ids(source, _request(record)), f"{record.id} is found by its title")


def _is_found_by_its_subjects(source: Source, record: Record) -> None:
    for scheme in record.subjects.keys() & source.profile.schemes:
        vector = TermVector(scheme, (Term(scheme, record.subjects[scheme][0]),))
        found = _ids(source, Request((vector,), depth=1000))
        _require(record.id in found, f"{record.id} is found by its subject in {scheme}")


def _keeps_to_the_depth(source: Source, record: Record) -> None:
    _require(len(_ids(source, Request(_request(record).ranked, depth=1))) == 1, "depth 1 gives one")


def _finds_nothing_for_nothing(source: Source, record: Record) -> None:
    ranked = _request(record).ranked
    _require(not _ids(source, Request(())), "an empty request finds nothing")
    _require(not _ids(source, Request((_word(record, NONSENSE),))), "nonsense finds nothing")
    answer = _answer(source, Request(ranked, AnyOf(())))
    _require(answer.unapplied or not answer.candidates, "an impossible condition finds nothing")


def _applies_a_condition_or_says_so(source: Source, record: Record) -> None:
    ranked = _request(record).ranked
    for condition in _conditions(record):
        for asked in (condition, Not(condition)):
            answer = _answer(source, Request(ranked, asked, depth=1000))
            found = record.id in {hit.id for hit in answer.candidates}
            right = found if answer.unapplied else found == meeting([record], asked)[0]
            _require(right, f"{asked} is applied to {record.id}, or listed as unapplied")


def _takes_text_as_text(source: Source, record: Record) -> None:
    for syntax in SYNTAX:
        text = f"{NONSENSE}{syntax}{NONSENSE}"
        _require(not _ids(source, Request((_word(record, text),))), f"{text!r} is only a word")
        answer = _answer(source, Request((), Phrase(text), ranked_optional=True))
        _require(answer.unapplied or not answer.candidates, f"{text!r} is only a phrase")


def _answers_alike_from_several_threads(source: Source, record: Record) -> None:
    with ThreadPoolExecutor(3) as threads:
        first, *others = threads.map(lambda _: _ids(source, _request(record)), range(3))
    _require(all(other == first for other in others), "the same request gives the same ranking")


def _gets_a_record_by_its_id(source: Source, record: Record) -> None:
    _require(source.get(record.id).title == record.title, f"get() gives {record.id}")
    try:
        source.get(NONSENSE)
    except KeyError:
        return
    _require(False, "get() raises KeyError for an unknown id")


CHECKS: tuple[Callable[[Source, Record], None], ...] = (
    _is_found_by_its_title,
    _is_found_by_its_subjects,
    _keeps_to_the_depth,
    _finds_nothing_for_nothing,
    _applies_a_condition_or_says_so,
    _takes_text_as_text,
    _answers_alike_from_several_threads,
    _gets_a_record_by_its_id,
)


def _check_outages(settings: Server, context: Context, request: Request) -> None:
    """Check the answers when a port of our own refuses connections, and when it stays silent."""
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        moved = settings.model_copy(update={"url": f"http://127.0.0.1:{port.getsockname()[1]}/x"})
        answer = moved.connect(context).search(request, time.monotonic() + PATIENCE)
        _require(answer.status in ("failed", "timeout"), "a dead server is not taken for no hits")
        _require(answer.reason, "a fault has a reason")
        port.listen()
        source, deadline = moved.connect(context), time.monotonic() + 0.2
        _require(source.search(request, deadline).status == "timeout", "silence is a time-out")
        _require(time.monotonic() < deadline + GRACE, "search() keeps its deadline")


def _conditions(record: Record) -> Iterator[Condition]:
    vector = analyzer(record.language).vector(record.title)
    longest = max((term.spelling for term in vector), key=len)
    yield from (Terms(_word(record, longest)), Phrase(record.title, "title"), Phrase(NONSENSE))
    yield Prefix(longest[:4])
    yield from (Phrase(name, "author") for name in record.authors[:1])
    for year in years(record)[-1:]:
        yield from (Years(year, year), Years(year + 1, None), Years(None, year))


def _request(record: Record) -> Request:
    return Request((analyzer(record.language).vector(record.title),), depth=1000)


def _word(record: Record, spelling: str) -> TermVector:
    scheme, stem = text_scheme(record.language), analyzer(record.language).stem(spelling)
    return TermVector(scheme, (Term(scheme, stem, spelling=spelling),))


def _answer(source: Source, request: Request) -> Answer:
    answer = source.search(request, time.monotonic() + PATIENCE)
    hits = answer.candidates
    _require(answer.status == "ok", f"a working source answers ({answer.reason})")
    _require(len(hits) <= request.depth, "there are no more candidates than the depth")
    _require(len({hit.id for hit in hits}) == len(hits), "no candidate comes twice")
    _require(answer.total is None or answer.total >= len(hits), "the total counts all candidates")
    scores = [hit.score for hit in hits if hit.score is not None]
    _require(scores == sorted(scores, reverse=True), "the best candidate comes first")
    for hit in hits:
        _require(hit.record, "a candidate has its record")
        if hit.record:
            _require(hit.record.id == hit.id, "a candidate has its record's id")
            _well_formed(hit.record)
    return answer


def _ids(source: Source, request: Request) -> list[str]:
    return [hit.id for hit in _answer(source, request).candidates]


def _well_formed(record: Record) -> None:
    _require(record.id and isinstance(record.id, str), "each record has an id, as a string")
    codes = [record.language, *record.text]
    _require(all(c and c == language_code(c) for c in codes), 'languages are codes such as "de"')
    _require(not any(map(language_of, record.subjects)), "subjects are filed under thesauri")
    _require(load(dump(record)) == record, f"the fields of {record.id} have their declared types")


def _require(holds: object, promise: str) -> None:
    if not holds:
        raise AssertionError(f"The contract of a source requires that {promise}.")
