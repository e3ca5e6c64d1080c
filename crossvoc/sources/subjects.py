"""Subjects as catalogues write them, turned into the ids of concepts."""

from collections.abc import Mapping
from dataclasses import replace

from crossvoc.core_vectors.term_vector import Scheme
from crossvoc.files.errors import Notes, suggestion
from crossvoc.sources.record import Record
from crossvoc.thesauri.codes import CodeList, Supplement
from crossvoc.thesauri.spelling import broader_headings, is_placeholder, is_words
from crossvoc.thesauri.thesaurus import Thesaurus


class SubjectResolver:
    """Resolves the subjects of one collection, and keeps count of how that went."""

    def __init__(
        self, thesauri: Mapping[Scheme, Thesaurus | CodeList | Supplement], notes: Notes
    ) -> None:
        self._thesauri, self._notes = thesauri, notes
        self._known: dict[Scheme, dict[str, tuple[str, ...]]] = {}
        self.tally: dict[Scheme, tuple[int, int]] = {}
        """For each scheme, how many subjects resolved and how many were written."""

    def resolve(self, record: Record) -> Record:
        """The record with concept ids, each once.

        What does not resolve is noted and, if it is words, kept as a keyword to search by.
        """
        subjects, keywords = {}, list[str]()
        for scheme, written in record.subjects.items():
            if scheme not in self._thesauri:
                self._undeclared(scheme, record)
            elif ids := self._ids(scheme, written, record):
                subjects[scheme] = ids
            keywords += (f"keyword:{each}" for each in written if self._is_keyword(scheme, each))
        if subjects == record.subjects:
            return record
        return replace(record, subjects=subjects, other_values=(*record.other_values, *keywords))

    def _is_keyword(self, scheme: Scheme, subject: str) -> bool:
        is_unknown = self._known.get(scheme, {}).get(subject) == ()
        return is_unknown and is_words(subject) and not is_placeholder(subject)

    def _ids(self, scheme: Scheme, written: tuple[str, ...], record: Record) -> tuple[str, ...]:
        known = self._known.setdefault(scheme, {})
        ids: list[str] = []
        resolved, total = self.tally.get(scheme, (0, 0))
        for subject in written:
            if (found := known.get(subject)) is None:
                found = known[subject] = _concepts(self._thesauri[scheme], subject)
            if found:
                ids += found
                resolved += 1
            else:
                self._unresolved(scheme, subject, record)
        self.tally[scheme] = resolved, total + len(written)
        return tuple(dict.fromkeys(ids))

    def _unresolved(self, scheme: Scheme, subject: str, record: Record) -> None:
        thesaurus = self._thesauri[scheme]
        kind = f"subjects that {scheme} does not have"
        if isinstance(thesaurus, Supplement):
            thesaurus = thesaurus.file
        if is_placeholder(subject):
            kind = f"placeholders for a missing subject of {scheme}"
        elif isinstance(thesaurus, Thesaurus):
            if len(thesaurus.readings(subject)) > 1:
                kind = f"subjects that name several concepts of {scheme}"
            elif "," in subject and all(map(thesaurus.resolve, subject.split(","))):
                kind = f'lists of {scheme} subjects that need separator = ","'
        self._notes.add(kind, f"record {record.id}", f'"{subject}"')

    def _undeclared(self, scheme: Scheme, record: Record) -> None:
        kind = f"records with subjects that are not used, since there is no [thesauri.{scheme}]"
        hint = "" if kind in self._notes.counts else suggestion(scheme, self._thesauri)
        self._notes.add(kind, f"record {record.id}", hint if hint.startswith("Did") else "")


def _concepts(thesaurus: Thesaurus | CodeList | Supplement, subject: str) -> tuple[str, ...]:
    if isinstance(thesaurus, Thesaurus):
        return thesaurus.nearest(subject)
    if isinstance(thesaurus, CodeList):
        return thesaurus.resolve(subject)
    ids = thesaurus.resolve(subject)
    # Beside a subdivided heading stays the file's own, from which mappings lead and are learned.
    main = thesaurus.file.resolve(subject) if ids and broader_headings(subject) else ()
    return main + ids
