"""Graded judgements from users, in a plain file of theirs beside the configuration."""

import json
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import NamedTuple, Protocol, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from crossvoc.federation.config import Config
from crossvoc.federation.identity import RecordLookup, Reference, in_place, reference, relocated
from crossvoc.files.errors import CrossvocError, InputError, Notes
from crossvoc.files.members import members
from crossvoc.files.writing import file_stamp, rewriting, write_atomically

Sources = Mapping[str, RecordLookup | None]
"""By name. None stands for a server, whose ids are taken on trust."""

Moves = dict[tuple[str, Reference], str]
"""For a source and a record that is no longer in its place, today's id, or "" if it is gone."""


class OfARecord(Protocol):
    """A line of a user's file that is about one record."""

    @property
    def record(self) -> tuple[str, Reference]: ...


class Judgement(BaseModel):
    """A line of the file. Keys that the user added are kept."""

    model_config = ConfigDict(
        frozen=True, defer_build=True, coerce_numbers_to_str=True, extra="allow"
    )

    query: str = Field(min_length=1)
    """As typed, with its operators."""
    language: str | None = None
    source: str
    id: str
    grade: int = Field(ge=0)
    """0 is not relevant, and higher is better."""
    record_digest: str | None = None
    """Only where the id is a position. See `identity`."""

    @property
    def record(self) -> tuple[str, Reference]:
        return self.source, Reference(self.id, self.record_digest or "")


class InForce(NamedTuple):
    judgements: list[Judgement]
    """With today's ids, and the latest grade for each query, language and record."""
    warnings: list[str]


def feedback_file(config: Config) -> Path:
    """The file of judgements: JSON Lines, under a suffix that no `*.jsonl` takes for records."""
    return config.beside(".feedback")


def read_feedback(path: Path) -> list[Judgement]:
    judgements = []
    for member in members(path) if path.exists() else ():
        for number, line in member.lines():
            try:
                judgements += [Judgement.model_validate_json(line)] if line.strip() else []
            except ValidationError:
                expected = '"query", "source", "id" and a "grade" of 0 or more'
                problem = f"Expected a judgement with {expected}. Mend or remove this line."
                raise InputError(member.place(number), problem) from None
    return judgements


def same_query(query: str) -> str:
    """A form that is equal for queries that differ only in spacing, or in their words' case.

    >>> same_query("Dike  NOT Sea"), same_query("dike not sea")
    ('dike NOT sea', 'dike not sea')
    """
    words = unicodedata.normalize("NFC", query).split()
    return " ".join(word if word in ("AND", "OR", "NOT") else word.casefold() for word in words)


def in_force(judgements: Sequence[Judgement], sources: Sources, moves: Moves) -> InForce:
    """The judgements that apply today, and a warning that names the others.

    `moves` spares reading a source whole for what it already holds, and gains what is found out.
    """
    notes, latest = Notes(), {}
    for judgement, id in zip(judgements, todays_ids(judgements, sources, moves), strict=True):
        if id:
            latest[_key(judgement, id)] = judgement.model_copy(update={"id": id})
            continue
        cause = "record is gone or changed" if judgement.source in sources else "source is gone"
        named = f'"{judgement.query}" {judgement.source}:{judgement.id}'
        notes.add(f"of the judgements no longer apply, since their {cause}", named)
    remedy = "`crossvoc feedback QUERY SOURCE:ID --withdraw` removes one."
    return InForce(list(latest.values()), [f"{line}. {remedy}" for line in notes.lines()])


def todays_ids(judgements: Sequence[OfARecord], sources: Sources, moves: Moves) -> list[str]:
    """The id that each judgement's record has now, or "" if there is no such record."""
    ids: Moves = {}
    for name, source in sources.items():
        lost = []
        for wanted in {each.record[1] for each in judgements if each.record[0] == name}:
            if source is None:
                ids[name, wanted] = wanted.id
            elif record := in_place(source, wanted):
                ids[name, wanted] = record.part_of or wanted.id
            elif (name, wanted) not in moves:
                lost.append(wanted)
        if source is not None and lost:
            moves.update({(name, each): id for each, id in relocated(source, lost).items()})
    return [ids.get(each.record) or moves.get(each.record, "") for each in judgements]


def add_digests(path: Path, sources: Sources) -> None:
    """Tie judgements that name only a position to the record that is there now, if we may write."""

    def tied(judgement: Judgement) -> Judgement:
        source = sources.get(judgement.source)
        if source is None or judgement.record_digest or "#" not in judgement.id:
            return judgement
        digest = (record := in_place(source, Reference(judgement.id))) and reference(record).digest
        return judgement.model_copy(update={"record_digest": digest}) if digest else judgement

    with suppress(CrossvocError):
        if any(tied(each) is not each for each in read_feedback(path)):
            _change(path, lambda written: map(tied, written))


class FeedbackFile:
    """A configuration's judgements, applied to the sources of one build.

    `memo` is a file of that build alone, where `remember` notes which records have moved.
    """

    def __init__(self, config: Config, sources: Sources, memo: Path) -> None:
        self.path, self._sources, self._memo = feedback_file(config), sources, memo
        self._known: tuple[object, InForce] | None = None
        self._moves: Moves = {}
        self._held_out: Set[str] = frozenset()
        with suppress(OSError, ValueError, TypeError):
            noted = json.loads(memo.read_bytes())
            self._moves = {(name, Reference(*was)): id for name, was, id in noted}

    def in_force(self) -> InForce:
        """The judgements that apply today, cached for as long as the file is unchanged."""
        stamp, known = file_stamp(self.path), self._known
        if known is None or known[0] != stamp:
            try:
                written = read_feedback(self.path)
                heeded = [j for j in written if same_query(j.query) not in self._held_out]
                found = in_force(heeded, self._sources, self._moves)
            except InputError as error:
                found = InForce([], [f"No judgement applies. {error.without_folder()}"])
            known = self._known = stamp, found
        return known[1]

    def without(self, queries: Set[str]) -> Self:
        """A view in which these queries, given as by `same_query`, were never judged."""
        view = copy(self)
        view._held_out, view._known = {*self._held_out, *queries}, None
        return view

    def ids_today(self, lines: Sequence[OfARecord]) -> list[str]:
        """Today's ids of the records that the lines of another file are about."""
        return todays_ids(lines, self._sources, self._moves)

    def add_digests(self) -> None:
        add_digests(self.path, self._sources)

    def remember(self) -> None:
        """After a build, note which records have moved, so that no search has to look."""
        self.add_digests()
        self.in_force()
        with suppress(OSError):
            if self._moves:
                noted = [(*record, id) for record, id in self._moves.items()]
                write_atomically(self._memo, json.dumps(noted))

    def add(self, judgements: Sequence[Judgement]) -> None:
        """Keep judgements. A new grade for the same query and record replaces the old one."""

        def edit(written: list[Judgement]) -> Iterable[Judgement]:
            kept: dict[object, Judgement] = {}
            given = [*written, *judgements]
            for each, id in zip(given, todays_ids(given, self._sources, self._moves), strict=True):
                key = _key(each, id or each.record)
                theirs = (kept[key].model_extra or {}) if key in kept else {}
                kept[key] = each.model_copy(update=theirs | (each.model_extra or {}))
            return kept.values()

        _change(self.path, edit)

    def withdraw(self, query: str, source: str, id: str, language: str | None) -> int:
        """Remove a query's judgements of a record, in any language unless one is given.

        One that no longer applies goes by the id that it was made with. Returns how many went.
        """
        asked, removed = (same_query(query), source, id), []

        def edit(written: list[Judgement]) -> Iterable[Judgement]:
            ids = todays_ids(written, self._sources, self._moves)
            for each, today in zip(written, ids, strict=True):
                named = (same_query(each.query), each.source, today or each.id) == asked
                if named and (not language or each.language in (language, None)):
                    removed.append(each)
                else:
                    yield each

        if self.path.exists():
            _change(self.path, edit)
        return len(removed)


def _key(judgement: Judgement, record: object) -> object:
    return same_query(judgement.query), judgement.language, judgement.source, record


def _change(path: Path, edit: Callable[[list[Judgement]], Iterable[Judgement]]) -> None:
    with rewriting(path) as file:
        written = read_feedback(path)
        if (edited := list(edit(written))) != written:
            write_atomically(file, "".join(map(_line, edited)))


def _line(judgement: Judgement) -> str:
    unset = {name for name in Judgement.model_fields if getattr(judgement, name) is None}
    return judgement.model_dump_json(exclude=unset) + "\n"
