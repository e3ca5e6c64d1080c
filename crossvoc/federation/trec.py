"""Queries and judgements as people save them, and runs as trec_eval reads them."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from crossvoc.files.delimited import Row
from crossvoc.files.errors import InputError, Notes, Place
from crossvoc.files.json import JSON_SUFFIXES, json_values
from crossvoc.files.members import Member, members
from crossvoc.files.spreadsheets import SPREADSHEET_SUFFIXES
from crossvoc.files.tables import HEADER_WITHIN, header_key, sheets

Warn = Callable[[Iterable[str]], None]

QUERY_IDS = ("id", "qid", "queryid", "topicid", "topic", "num", "number", "no", "nr")
TEXTS = ("text", "query", "querytext", "question", "title", "anfrage", "suchanfrage")
RECORD_IDS = ("docid", "docno", "doc", "document", "documentid", "corpusid", "recordid", "record")
GRADES = ("grade", "relevance", "rel", "score", "label", "judgement", "judgment", "relevanz")
_TREC_LINE = re.compile(r"\s*\S+\s+(?:Q?\d+\s+)?\S+\s+[+-]?\d+(?:\.0+)?\s*")
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,4})(?:[.,]0+)?")


def trec_id(id: str) -> str:
    """An id as one column of a run.

    >>> trec_id("Annual report.pdf")
    'Annual%20report.pdf'
    """
    return "".join(c if c.isprintable() and c != " " else quote(c, errors="replace") for c in id)


def trec_run(rankings: Mapping[str, Sequence[tuple[str, float]]], offset: int = 0) -> str:
    """The lines of a run, with ties broken as ranked: evaluation tools sort by score alone."""
    return "".join(
        f"{trec_id(query)} Q0 {id} {rank} {score:.9g} crossvoc\n"
        for query, ranking in rankings.items()
        for rank, (id, score) in enumerate(untied(ranking).items(), offset + 1)
    )


def untied(ranking: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Scores by `trec_id` that fall strictly, also in the single precision of trec_eval."""
    scores: dict[str, float] = {}
    most = math.inf
    for id, score in ranking:
        if (name := trec_id(id)) not in scores:
            scores[name] = score = min(score, most)
            most = score - max(abs(score) * 1e-6, 1e-30)
    return scores


def read_queries(path: Path | str, warn: Warn | None = None) -> dict[str, str]:
    """Texts by id, from `id TAB text` lines, or a table or JSON objects with those two."""
    queries: dict[str, str] = {}
    notes = Notes()
    for member in _in_memory(path):
        for place, id, text in _queries(member, notes):
            if not id or queries.setdefault(id, text) != text:
                problem = f'The id "{id}" is used twice' if id else "This query has no id"
                raise InputError(place, f"{problem}. Give each query an id of its own.")
            if not text:
                notes.add("queries with no text", place)
    if not any(queries.values()):
        raise InputError(Place(str(path)), "Expected a line for each query: id, a tab, the text.")
    if warn:
        warn(notes.lines())
    return queries


def _queries(member: Member, notes: Notes) -> Iterator[tuple[Place, str, str]]:
    lines = _first_lines(member)
    opening = "".join(lines).lstrip()
    if re.match(r"<(\?xml|top(ics?)?)\b", opening, re.IGNORECASE):
        problem = "Topics in TREC's markup or XML are not read. Save them as id, a tab, the text."
        raise InputError(member.place(), problem)
    if member.suffix in JSON_SUFFIXES and opening.startswith(("{", "[")):
        yield from (_json_query(place, value) for place, value in json_values(member))
        return
    tabbed = any("\t" in line for line in lines)
    for sheet in sheets(member, "\t" if tabbed else None):
        columns, width, rows = _below_header(list(sheet.rows), (QUERY_IDS, TEXTS), notes)
        id_at, text_at = columns or ((1, 0) if _text_comes_first(rows) else (0, 1))
        for place, cells in rows:
            if len(cells) == 1 and len(cells[0].split()) > 1:
                raise InputError(place, "Expected a tab between the query's id and its text.")
            is_last = text_at > id_at and text_at >= width - 1
            parts = list(filter(None, cells[text_at : None if is_last else text_at + 1]))
            if len(parts) > 1:
                notes.add("queries with further cells, which were added to the text", place)
            yield place, "".join(cells[id_at : id_at + 1]), "; ".join(parts)


def _json_query(place: Place, value: object) -> tuple[Place, str, str]:
    items = value.items() if isinstance(value, dict) else ()
    stated = {header_key(key): str(it).strip() for key, it in items if isinstance(it, str | int)}
    id, text = (next((stated[n] for n in ns if n in stated), None) for ns in (QUERY_IDS, TEXTS))
    if id is None or text is None:
        raise InputError(place, 'Expected a query such as {"id": "q1", "text": "sea dikes"}.')
    return place, id, text


def _text_comes_first(rows: list[Row]) -> bool:
    """Words with spaces in the first of two columns, and a distinct code in each of the second."""
    if any(len(cells) != 2 or not re.fullmatch(r"\S*\d\S*", cells[1]) for _, cells in rows):
        return False
    worded = sum(" " in cells[0] and not cells[0][-1].isdigit() for _, cells in rows)
    return worded > len(rows) / 2 and len({cells[1] for _, cells in rows}) == len(rows)


def read_qrels(path: Path | str, warn: Warn | None = None) -> dict[str, dict[str, int]]:
    """Grades by query and record, from `query 0 record grade` lines or a table of those three."""
    qrels: dict[str, dict[str, int]] = {}
    notes = Notes()
    for member in _in_memory(path):
        for place, cells in _judgements(member, notes):
            grade = _WHOLE_NUMBER.fullmatch(cells[-1])
            if len(cells) not in (3, 4) or not grade or not cells[0] or not cells[-2]:
                expected = 'a query id, a record id and a whole number, as in "q1 0 doc7 2"'
                raise InputError(place, f"Expected {expected}.")
            if qrels.setdefault(cells[0], {}).setdefault(cells[-2], int(grade[1])) != int(grade[1]):
                raise InputError(place, "This record already has another grade. Keep one of them.")
    if not qrels:
        raise InputError(Place(str(path)), 'Expected judgements, as in "q1 0 doc7 2".')
    if warn:
        warn(notes.lines())
    return qrels


def _judgements(member: Member, notes: Notes) -> Iterator[Row]:
    lines = _first_lines(member)
    parts: Iterable[Iterable[Row]]
    if any(
        "\t" not in line and _TREC_LINE.fullmatch(line) and not re.search("[,;] ", line)
        for line in lines
    ):
        parts = [((member.place(n), line.split()) for n, line in member.lines() if line.strip())]
    else:
        tabbed = any("\t" in line for line in lines)
        parts = (sheet.rows for sheet in sheets(member, "\t" if tabbed else None))
    for part in parts:
        names = ((*QUERY_IDS, "query"), RECORD_IDS, GRADES)
        columns, _, rows = _below_header(list(part), names, notes)
        for place, cells in rows:
            while not cells[-1]:
                cells.pop()
            if columns and len(cells) > max(columns):
                yield place, [cells[at] for at in columns]
            else:
                yield place, cells if len(cells) > 2 else " ".join(cells).split()


def _in_memory(path: Path | str) -> Iterator[Member]:
    """A file's members in memory, since a pipe such as /dev/stdin cannot be read twice."""
    return (Member.of(member.bytes(), member.name) for member in members(Path(path)))


def _first_lines(member: Member) -> list[str]:
    if member.suffix in SPREADSHEET_SUFFIXES:
        return []
    return [line for _, line in islice(member.lines(), HEADER_WITHIN)]


def _below_header(
    rows: list[Row], names: Sequence[Sequence[str]], notes: Notes
) -> tuple[list[int], int, list[Row]]:
    """Where the named columns are, the header's width, and the rows. Most files have no header."""
    rows = [row for row in rows if not re.match(r"#(\s|$)", row[1][0])]
    for at, (_, cells) in enumerate(rows[:HEADER_WITHIN]):
        keys = [header_key(cell) for cell in cells]
        columns = [keys.index(found[0]) for c in names if (found := [n for n in c if n in keys])]
        if len(columns) == len(names):
            return columns, len(cells), rows[at + 1 :]
    start = next((at for at, (_, cells) in enumerate(rows) if not _is_title(cells)), 0)
    for place, cells in rows[:start]:
        notes.add("lines at the top taken as a title", place, "".join(cells))
    return [], 0, rows[start:]


def _is_title(cells: list[str]) -> bool:
    """One cell that does not begin with something like an id."""
    return sum(map(bool, cells)) == 1 and not re.match(r"\S*\d", "".join(cells))
