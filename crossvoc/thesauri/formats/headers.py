"""What the tables of concepts and of mappings have in common."""

import re
from collections.abc import Collection, Mapping, Sequence

from crossvoc.files.delimited import Row
from crossvoc.files.errors import InputError, Notes, Place, suggestion
from crossvoc.files.tables import Table, header_key

_WORDS = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|\d+")
_EXPLAINING = {"note", "notes", "definition", "memo", "includes", "excludes", "examples"}
_EXPLAINING |= {"beschreibung"}


def words_of(header: str) -> list[str]:
    """
    >>> words_of("2012 NAICS Code"), words_of("fromNotation")
    (['2012', 'naics', 'code'], ['from', 'notation'])
    """
    return [word.casefold() for word in _WORDS.findall(header)]


def header_words(*headers: str) -> set[str]:
    """The words of some headers, and each header as one word.

    >>> sorted(header_words("Broader Term"))
    ['broader', 'broaderterm', 'term']
    """
    return {word for header in headers for word in (*words_of(header), header_key(header))}


def explains(header: str) -> bool:
    """Whether a column has remarks on the concepts, such as "Scope note"."""
    return not _EXPLAINING.isdisjoint(words_of(header))


def renamed(table: Table, columns: Mapping[str, str]) -> list[str]:
    """The header with the user's `columns` applied, whichever way round they are stated."""
    columns = dict(
        pair[::-1] if table.column(pair[0]) is None and table.column(pair[1]) is not None else pair
        for pair in columns.items()
    )
    taken = set(map(header_key, filter(None, columns.values())))
    header = ["" if header_key(cell) in taken else cell for cell in table.header]
    for written, name in columns.items():
        if (at := table.column(written)) is None:
            raise InputError(
                table.place,
                f'`columns` renames "{written}", but there is no such header. '
                + suggestion(written, filter(None, table.header)),
            )
        header[at] = name
    return header


def note_unused(header: Sequence[str], used: Collection[int], place: Place, notes: Notes) -> None:
    for at, name in enumerate(header):
        if name and at not in used:
            notes.add("columns not used (`columns` can say what they hold)", place, name)


def data_rows(rows: Sequence[Row], notes: Notes) -> Sequence[Row]:
    """The rows of a table with no known header, without its title and its unknown header."""
    first = next((at for at, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), 0)
    worded = [is_words(next(filter(None, cells))) for _, cells in rows[first:]]
    if len(worded) > 1 and worded[0] and sum(worded) <= len(worded) / 2:
        first += 1
    for place, cells in rows[:first]:
        notes.add("rows taken for a title or header", place, ", ".join(filter(None, cells)))
    return rows[first:]


def repeated(code: str) -> str:
    """A code that has two labels, with the likely cause if it is a number."""
    padded = f"{code}0" if "." in code else f"0{code}"
    is_number = re.fullmatch(r"[1-9]\d*(\.\d+)?", code)
    return f"{code} (if one is {padded}, format the column as text)" if is_number else code


def is_words(cell: str) -> bool:
    """Whether a cell has a word in it, as no URI and few codes have."""
    return "://" not in cell and re.search(r"[^\W\d_][^\W\d_A-Z]{2}", cell) is not None


def unbracketed(cell: str) -> str:
    return cell[1:-1] if cell.startswith("<") and cell.endswith(">") else cell
