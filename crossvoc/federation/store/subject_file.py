"""Which inferred subjects reviewers confirmed or refused, in a file of theirs that only grows."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from crossvoc.core_vectors.sparse import Sparse
from crossvoc.core_vectors.term_vector import Scheme
from crossvoc.federation.feedback import FeedbackFile
from crossvoc.federation.identity import Reference
from crossvoc.federation.store.decision_file import DecisionFile
from crossvoc.federation.store.members import Local
from crossvoc.files.errors import InputError, Notes
from crossvoc.files.members import members
from crossvoc.files.writing import file_stamp, rewriting, write_atomically
from crossvoc.transformers.decisions import Key

SubjectVerdict = Literal["confirm", "refuse", "undo"]


class SubjectLine(BaseModel):
    """A line of the file. Keys that the user added are kept."""

    model_config = ConfigDict(
        frozen=True, defer_build=True, coerce_numbers_to_str=True, extra="allow"
    )

    verdict: SubjectVerdict
    """With "undo", the line before for this record and concept no longer counts."""
    source: str
    id: str
    record_digest: str = ""
    """Only where the id is a position. See `identity`."""
    scheme: Scheme
    concept: str
    label: str = ""
    reviewer: str = ""
    time: str = ""
    comment: str = ""

    @property
    def record(self) -> tuple[str, Reference]:
        return self.source, Reference(self.id, self.record_digest)


class Verdicts(NamedTuple):
    stamp: object = None
    lines: Sequence[SubjectLine] = ()
    by_work: Mapping[tuple[int, Key], SubjectLine] = {}
    """For a work's first row and a concept, the line that holds, with today's id."""
    by_concept: Mapping[Key, Sparse] = {}
    """The rows for which it is confirmed, with 1, or refused, with 0."""
    lapsed: Sequence[SubjectLine] = ()


class SubjectFile:
    """A verdict holds for all copies of a work, but for none that has the thesaurus's subjects."""

    def __init__(
        self, sources: Mapping[str, Local], feedback: FeedbackFile, decisions: DecisionFile
    ) -> None:
        """It finds moved records as `feedback` does, and replaced concepts as `decisions` does."""
        # JSON Lines, under a suffix that no source's pattern would take for records.
        self.path = decisions.path.with_name("subjects.decisions")
        self._sources, self._feedback, self._decisions = sources, feedback, decisions
        self._known = Verdicts()
        self._places: dict[tuple[str, Reference], tuple[str, list[int]]] = {}
        """For each record that a line has named: today's id, and the rows of its work."""

    def in_force(self) -> Verdicts:
        """One `stat`, while the file is unchanged."""
        known = self._known
        if (stamp := file_stamp(self.path)) != known.stamp:
            known = self._known = self._replayed(stamp, list(self._read()) if stamp else [])
        return known

    def warnings(self) -> list[str]:
        try:
            lapsed = self.in_force().lapsed
        except InputError as error:
            return [error.without_folder()]
        notes = Notes()
        for each in lapsed:
            notes.add(
                "of the decisions on subjects no longer apply, since a record or concept is gone",
                f"{each.source}:{each.id} {each.scheme}:{each.concept} {each.label}".rstrip(),
            )
        file = f"{self.path.parent.name}/{self.path.name}"
        return [f"{line}. Correct or remove their lines in {file}." for line in notes.lines()]

    def add(self, plan: Callable[[Verdicts], SubjectLine]) -> Verdicts:
        """`plan` gets the verdicts in force, which nobody else can change meanwhile."""
        with rewriting(self.path) as file:
            known = self.in_force()
            lines = [*known.lines, plan(known)]
            text = "".join(line.model_dump_json(exclude_defaults=True) + "\n" for line in lines)
            write_atomically(file, text)
            known = self._known = self._replayed(file_stamp(self.path), lines)
        return known

    def _read(self) -> Iterator[SubjectLine]:
        for member in members(self.path):
            for number, line in member.lines():
                try:
                    yield from [SubjectLine.model_validate_json(line)] if line.strip() else []
                except ValidationError:
                    problem = (
                        'Expected a decision with "source", "id", "scheme", "concept" and the '
                        '"verdict" confirm, refuse or undo. Mend or remove this line.'
                    )
                    raise InputError(member.place(number), problem) from None

    def _replayed(self, stamp: object, lines: list[SubjectLine]) -> Verdicts:
        self._locate([line for line in lines if line.record not in self._places])
        made: dict[tuple[object, Key], list[SubjectLine]] = defaultdict(list)
        for line in lines:
            rows = self._places[line.record][1]
            concepts = self._decisions.today(line.scheme, line.concept) if rows else []
            lost = [(line.record, (line.scheme, line.concept))]
            for key in [(rows[0], concept) for concept in concepts] or lost:
                made[key] = made[key][:-1] if line.verdict == "undo" else [*made[key], line]
        by_work, lapsed = {}, []
        values: dict[Key, dict[int, bool]] = defaultdict(dict)
        for (work, concept), line in ((key, own[-1]) for key, own in made.items() if own):
            id, rows = self._places[line.record]
            if isinstance(work, int):
                by_work[work, concept] = (
                    line if id == line.id else line.model_copy(update={"id": id})
                )
                values[concept] |= dict.fromkeys(rows, line.verdict == "confirm")
            else:
                lapsed.append(line)
        return Verdicts(stamp, lines, by_work, dict(self._unindexed(values)), lapsed)

    def _locate(self, lines: list[SubjectLine]) -> None:
        for line, id in zip(lines, self._feedback.ids_today(lines), strict=True):
            source = self._sources.get(line.source)
            own = source.rows_of(id) if source and id else []
            rows = sorted({*own, *source.index.works.rows(own[0])}) if source and own else []
            self._places[line.record] = id, rows

    def _unindexed(self, values: Mapping[Key, Mapping[int, bool]]) -> Iterator[tuple[Key, Sparse]]:
        for scheme in {scheme for scheme, _ in values}:
            index = next(iter(self._sources.values())).index
            indexed = np.zeros(len(index.inverted), bool)
            indexed[index.boolean.with_value([f"indexed:{scheme}"])] = True
            for concept, own in values.items():
                if concept[0] == scheme:
                    rows = Sparse.of(list(own), list(own.values()))
                    yield concept, rows.where(~indexed[rows.at])
