"""From the cells of a tidy table to observations: periods as in SDMX, values as numbers."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, groupby, repeat
from operator import attrgetter
from typing import NamedTuple

from crossvoc.core_vectors.text.analysis import fold
from crossvoc.files.errors import InputError, Notes, Place
from crossvoc.sources.observations import periods
from crossvoc.sources.observations.numbers import (
    BRACKETS,
    ReadValue,
    decimal_mark,
    is_bracketed,
    is_number,
    plain_values,
    read_value,
)
from crossvoc.sources.observations.series import Observation
from crossvoc.sources.series.roles import role
from crossvoc.sources.series.tidy import Draft, Rows, TidyTable

OWN_DATES = 3  # a series with fewer is too short to tell its frequency, and takes its table's

_DECIMALS = re.compile(r"-?[0-9]+([.,])(?:[0-9][0-9]?|[0-9]{4,18})")  # never a group of thousands
_NINES = frozenset(
    -float(f"{'9' * whole}.{'9' * part}")
    for whole in range(2, 8)
    for part in range(4)
    if whole + part > 2  # -99 is too often a figure
)


class Stated(NamedTuple):
    """The observations of one series and frequency as a table has them, with their origin."""

    observations: list[Observation]
    lines: list[int | None]
    actions: list[str]


class Conventions(NamedTuple):
    """How a table writes numbers and dates, where the user has said so."""

    decimal: str | None = None
    dates: periods.DateOrder | None = None
    spreadsheet: bool = False
    first_year: int | None = None


def join_respelt(table: TidyTable, notes: Notes) -> None:
    """Rows that say "germany" belong to "Germany", unless both have one period."""
    kept: dict[tuple[str, ...], Draft] = {}
    spellings = {part for identity in table.drafts for part in identity}
    plain = {part: " ".join(fold(part).split()).rstrip(".") for part in spellings}
    for identity, draft in sorted(table.drafts.items(), key=lambda item: -len(item[1].rows.lines)):
        usual = kept.setdefault(tuple(map(plain.__getitem__, identity)), draft)
        if usual is not draft and set(usual.rows.periods).isdisjoint(draft.rows.periods):
            for line in draft.rows.lines:
                place = Place(table.place.file, line)
                notes.add("values joined to a series that is spelt a little otherwise", place)
            usual.rows.extend(table.drafts.pop(identity).rows)


def settle(
    table: TidyTable, conventions: Conventions, notes: Notes
) -> Iterator[tuple[Draft, dict[str, Stated]]]:
    """Each series with its observations, parted by the form of their periods."""
    file, drafts = table.place.file, table.drafts.values()
    known = _periods(table, conventions)
    mark = conventions.decimal or decimal_mark(
        _telling_cells(table, known), file, table.usual_marks, conventions.spreadsheet
    )
    _require_numbers(table, mark)
    forms = {period: periods.form(period) for period in known.values()}
    usual_form = periods.form_of_days([period for period, form in forms.items() if form == "D"])
    written = None
    for draft in drafts:
        if (rows := draft.rows).periods != written:  # most have the periods of the series before
            rows = _dated(rows, known, file, notes)
            written, dates = rows.periods, list(map(known.__getitem__, rows.periods))
            if "D" in (present := set(map(forms.__getitem__, dates))):
                written, dates = None, _with_days_widened(dates, forms, draft, usual_form)
                present = set(map(forms.__getitem__, dates))
        values, flags = _values(draft, rows, mark, file, notes)
        if not table.sdmx and (fills := _fill_values(values)):
            values, flags = list(values), list(flags)
            for at in (at for at, value in enumerate(values) if value in fills):
                values[at], flags[at] = None, flags[at] or rows.values[at]
                place = Place(file, rows.lines[at])
                notes.add("fill values, read as missing", place, rows.values[at])
        cells = zip(dates, values, flags, strict=True)  # the constructor is several times slower
        observations = list(map(tuple.__new__, repeat(Observation), cells))
        stated = Stated(observations, rows.lines, rows.actions)
        if len(present) == 1:
            yield draft, dict.fromkeys(present, stated)
        elif present:
            yield draft, _by_form(stated, list(map(forms.__getitem__, dates)))
        draft.rows = Rows.empty()  # a large table is not held twice


def _periods(table: TidyTable, conventions: Conventions) -> dict[str, str]:
    places: dict[str, Place] = {}
    for written, same in groupby((d.rows for d in table.drafts.values()), attrgetter("periods")):
        if not places.keys() >= set(written):
            for text, line in zip(written, next(same).lines, strict=True):
                if text not in places:
                    places[text] = Place(table.place.file, line)
    known = periods.read_periods(places, conventions.dates, table.sdmx, conventions.first_year)
    for text, place in places.items() if not known else ():
        remedy = "Write each as a year, quarter, month, week or day of the calendar."
        if is_number(text):
            remedy = (
                "If a spreadsheet turned dates into numbers, format them as dates and save again."
            )
        elif periods.is_fiscal(text):
            remedy = (
                "A fiscal quarter has no dates unless the file says when its year begins. Add its "
                'months, as in "Q1 FY23 (Apr-Jun 2022)", or a column with its last day.'
            )
        elif periods.is_off_calendar(text):
            remedy = "Ranges of months are read only if all have three, or all twelve."
        raise InputError(
            place,
            f'Expected a period such as 2020, 2020-Q1 or 2020-03-15, not "{text[:40]}". {remedy}',
        )
    return known


def _telling_cells(table: TidyTable, known: dict[str, str]) -> Iterator[tuple[str, int | None]]:
    """The cells that may tell the decimal mark. Once one is proved, only the other matters."""
    proved = ""
    for rows in (draft.rows for draft in table.drafts.values()):
        text = " ".join(rows.values)
        if any(mark in text for mark in ".," if mark != proved):
            for period, cell, line in zip(rows.periods, rows.values, rows.lines, strict=True):
                if period in known:
                    if not proved and (decimals := _DECIMALS.fullmatch(cell)):
                        proved = decimals[1]
                    yield cell, line


def _require_numbers(table: TidyTable, mark: str) -> None:
    """A few cells of text are noted. A table with nothing else is misread, or holds no series."""
    text = None
    for rows in (draft.rows for draft in table.drafts.values()):
        for cell, line in zip(rows.values, rows.lines, strict=True):
            if (reading := read_value(cell, mark)) is None:
                text = text or (cell, line)
            elif reading.value is not None:
                return
    if text:
        raise InputError(
            Place(table.place.file, text[1]),
            f'Expected numbers with "{mark}" as their decimal mark, not "{text[0]:.40}".',
        )


def _dated(rows: Rows, known: dict[str, str], file: str, notes: Notes) -> Rows:
    if all(kept := list(map(known.__contains__, rows.periods))):
        return rows
    for text, line in zip(rows.periods, rows.lines, strict=True):
        if text not in known:
            notes.add("values left out for having no period", Place(file, line), text[:40])
    return Rows._make(list(compress(column, kept)) for column in rows)


def _values(
    draft: Draft, rows: Rows, mark: str, file: str, notes: Notes
) -> tuple[Sequence[float | None], Sequence[str]]:
    if (plain := plain_values(rows.values, mark)) is not None:
        return plain, rows.flags
    values, flags = [], []
    for cell, beside, line in zip(rows.values, rows.flags, rows.lines, strict=True):
        if (reading := read_value(cell, mark)) is None:
            detail = f"{cell[:40]} {BRACKETS}" if is_bracketed(cell) else cell[:40]
            notes.add("cells that are not numbers, read as missing", Place(file, line), detail)
        value, flag, symbol = reading or ReadValue(None, cell[:40])
        draft.unit = draft.unit or symbol
        values.append(value)
        flags.append(f"{flag} {beside}".strip() if beside and beside != flag else flag)
    return values, flags


def _fill_values(values: Sequence[float | None]) -> frozenset[float]:
    """Numbers like -9999 that stand for "not measured": no other value is half as low.

    >>> _fill_values([3.5, -99.99, None]), _fill_values([-870, -999, 12])
    (frozenset({-99.99}), frozenset())
    """
    if not (found := _NINES.intersection(values)) or len(values) < 2:
        return frozenset()
    lowest = min((value for value in values if value and value not in found), default=0)
    return frozenset(fill for fill in found if lowest > fill / 2)


def _with_days_widened(
    dates: list[str], forms: dict[str, str], draft: Draft, usual_form: str
) -> list[str]:
    """Turn days that stand for months, quarters or years into those, and add them to `forms`."""
    days = {date for date in dates if forms[date] == "D"}
    form = periods.form_of_days(days) if len(days) >= OWN_DATES else usual_form
    for name, category in draft.key.items():
        if role(name) == "frequency":
            letters = {word: letter for letter, word in periods.FREQUENCIES.items()}
            stated = letters.get(category.code.lower(), category.code)
            form = stated if stated in ("A", "S", "Q", "M") else "D" if stated in "DBW" else form
    if form == "D":
        return dates
    widened = {day: periods.containing(day, form) for day in days}
    forms.update(dict.fromkeys(widened.values(), form))
    return [widened.get(date, date) for date in dates]


def _by_form(stated: Stated, forms: list[str]) -> dict[str, Stated]:
    """A frequency with no value at all is left out beside one that has some."""
    parted = {
        form: Stated._make(list(compress(column, map(form.__eq__, forms))) for column in stated)
        for form in dict.fromkeys(forms)
    }
    valued = {
        form: part
        for form, part in parted.items()
        if any(seen.value is not None for seen in part.observations)
    }
    return valued or parted
