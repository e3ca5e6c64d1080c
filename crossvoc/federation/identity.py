"""Which record a judgement means: the one with its id in its source.

An id that crossvoc made from a row's position, such as `a.csv#2`, passes to another record when
rows move. Such a record is known by a digest of its content instead.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable
from typing import NamedTuple, Protocol

from xxhash import xxh3_64_hexdigest

from crossvoc.files.errors import UsageError
from crossvoc.files.patterns import regex
from crossvoc.sources.record import Record

_ROW_OF_A_FILE = regex(r"\.[A-Za-z]")


class RecordLookup(Protocol):
    """A source whose records are on this machine."""

    def get(self, id: str) -> Record:
        """Raises KeyError or UsageError for an unknown id."""

    def records(self) -> Iterable[Record]: ...


class Reference(NamedTuple):
    """A record of some source, as it was when it was judged."""

    id: str
    digest: str = ""


def reference(record: Record) -> Reference:
    """How to find a record again. A passage stands for its report."""
    return Reference(_shown_id(record), content_digest(record) if _is_positional(record) else "")


def content_digest(record: Record) -> str:
    """A digest of the record's words, then a dot, and one of its subjects to tell twins apart.

    Users' files hold it, so it must never change. Case, spacing and punctuation do not count.
    """
    stated = [record.title, *record.authors, str(record.year or ""), record.url, record.doi]
    words = _folded([*stated, *record.isbn, *sorted(map(_folded_text, record.text.values()))])
    subjects = _folded(sorted(id for ids in record.subjects.values() for id in ids))
    return f"{_hash(words or subjects)}.{_hash(subjects)[:8]}"


def in_place(source: RecordLookup, wanted: Reference) -> Record | None:
    """The record, if it still has its id."""
    try:
        record = source.get(wanted.id)
    except (KeyError, UsageError):
        return None
    return record if not wanted.digest or wanted.digest == content_digest(record) else None


def relocated(source: RecordLookup, wanted: Collection[Reference]) -> dict[Reference, str]:
    """Today's ids of records that are not in place, or "" if gone. It reads the whole source."""
    former = {each.id for each in wanted if not each.digest}
    contents = {each.digest.partition(".")[0] for each in wanted if each.digest}
    renamed: dict[str, str] = {}
    alike: dict[str, dict[str, str]] = {content: {} for content in contents}
    for record in source.records():
        renamed |= dict.fromkeys(former.intersection(record.former_ids), _shown_id(record))
        if contents and (digest := content_digest(record)).partition(".")[0] in contents:
            alike[digest.partition(".")[0]].setdefault(digest, _shown_id(record))

    def today(each: Reference) -> str:
        if not each.digest:
            return renamed.get(each.id, "")
        twins = alike[each.digest.partition(".")[0]]
        return next(iter(twins.values())) if len(twins) == 1 else twins.get(each.digest, "")

    return {each: today(each) for each in wanted}


def _is_positional(record: Record) -> bool:
    """Readers write FILE#NUMBER. Only aligned texts, in several languages, drop the suffix."""
    name, _, number = record.id.rpartition("#")
    if record.part_of or not name or not number.isdecimal() or "://" in name:
        return False
    return bool(_ROW_OF_A_FILE.search(name)) or len(record.text) > 1


def _shown_id(record: Record) -> str:
    return record.part_of or record.id


def _folded_text(text: str) -> str:
    return " ".join(re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold()))


def _folded(texts: Iterable[str]) -> str:
    return "\n".join(filter(None, map(_folded_text, texts)))


def _hash(text: str) -> str:
    return xxh3_64_hexdigest(text.encode(errors="replace"))
