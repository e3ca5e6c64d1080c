"""Several series made comparable: a lower frequency, an index, growth rates, and one time axis."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from statistics import fmean
from typing import TypedDict

from crossvoc.files.errors import UsageError, suggestion
from crossvoc.sources.observations import periods
from crossvoc.sources.observations.series import Observation, Series
from crossvoc.sources.record import Record
from crossvoc.sources.series.units import is_said

RULES: dict[str, Callable[[Sequence[float]], float]] = {
    "mean": fmean,
    "sum": sum,
    "first": lambda values: values[0],
    "last": lambda values: values[-1],
}
GROWTH = {"period": "% change on the period before", "year": "% change on a year before"}
SLACK_DAYS = 7  # daily and weekly values may start or end this far inside a period: holidays
_LETTERS = {name: letter for letter, name in periods.FREQUENCIES.items()}
_TARGETS = ("annual", "half-yearly", "quarterly", "monthly")


class Conversions(TypedDict, total=False):
    frequency: str | None
    rule: str | None
    index: str | None
    growth: str | None


def aligned(
    records: Iterable[Record],
    *,
    frequency: str | None = None,
    rule: str | None = None,
    index: str | None = None,
    growth: str | None = None,
) -> list[Record]:
    """The series, converted as asked. Series of different frequencies are refused."""
    stated = (("frequency", frequency, _TARGETS), ("rule", rule, RULES), ("growth", growth, GROWTH))
    for name, value, choices in stated:
        if value and value not in choices:
            raise UsageError(f'There is no {name} "{value}". {suggestion(value, choices)}')
    if (rule and not frequency) or (index and growth):
        raise UsageError("A rule needs a frequency, and an index cannot go with growth rates.")
    converted = []
    for record in records:
        series = record.as_series()
        series = _lowered(record.id, series, frequency, rule) if frequency else series
        series = _indexed(record.id, series, index) if index else series
        series = _grown(record.id, series, growth) if growth else series
        converted.append(_with(record, series))
    if not converted:
        raise UsageError("There is no series to show.")
    kinds = {_kind(record.as_series()): record.id for record in converted}
    if len(kinds) > 1:
        listed = ", ".join(f'"{id}" is {kind}' for kind, id in kinds.items())
        raise UsageError(
            f"These series differ in frequency: {listed}. Choose a lower frequency and a rule, "
            "as in --frequency annual --rule mean."
        )
    return converted


def _with(record: Record, series: Series) -> Record:
    """The title must not go on naming the old unit or frequency."""
    old, title = record.as_series(), record.title
    if (series.unit, series.frequency) != (old.unit, old.frequency):
        title = title.removesuffix(f", {old.frequency}").removesuffix(f", {old.unit}")
    return replace(record, title=title, series=series)


def _kind(series: Series) -> str:
    first = series.observations[0].period if series.observations else "2000"
    if "/" in first:
        return "in split years" if periods.form(first) == "A" else "in spans of three months"
    return series.frequency or periods.FREQUENCIES[periods.form(first)]


def _middle(period: str) -> str:
    """A day of the period. A week belongs where its Thursday lies."""
    return (periods.start(period) + timedelta(3 * (periods.form(period) == "W"))).isoformat()


def _complete(period: str, parts: Sequence[Observation]) -> bool:
    months, letter = periods.MONTHS_IN[periods.form(period)], periods.form(parts[0].period)
    if letter in periods.MONTHS_IN:
        return len(parts) * periods.MONTHS_IN[letter] == months
    first = periods.start(period)
    years, month = divmod(first.month - 1 + months, 12)
    days = [first, *(date.fromisoformat(_middle(part.period)) for part in parts)]
    days.append(date(first.year + years, month + 1, 1))
    return all((b - a).days <= SLACK_DAYS for a, b in pairwise(days))


def _grouped(id: str, series: Series, letter: str) -> dict[str, list[Observation]]:
    """The observations that have a value, by the period of this form in which they lie."""
    groups: dict[str, list[Observation]] = {}
    for seen in series.observations:
        months = periods.MONTHS_IN.get(periods.form(seen.period), 1)
        if periods.MONTHS_IN[letter] % months or "/" in seen.period:
            wanted = periods.FREQUENCIES[letter]
            raise UsageError(f'"{id}" is {_kind(series)}, and cannot be made {wanted}.')
        if seen.value is not None:
            groups.setdefault(periods.containing(_middle(seen.period), letter), []).append(seen)
    return groups


def _lowered(id: str, series: Series, frequency: str, rule: str | None) -> Series:
    """A period that its parts do not cover has no value, and the flag "incomplete"."""
    if _kind(series) == frequency:
        return series
    groups = _grouped(id, series, _LETTERS[frequency])
    if not rule:
        raise UsageError(
            f'Say how the {_kind(series)} values of "{id}" become {frequency}, with the rule '
            "mean (for prices and rates), sum (for flows), first or last (for stocks)."
        )
    observations = []
    for period, parts in groups.items():
        flag = " ".join(dict.fromkeys(part.flag for part in parts if part.flag))
        value = RULES[rule]([part.value or 0.0 for part in parts])
        whole = _complete(period, parts)
        observations.append(
            Observation(period, *((value, flag) if whole else (None, "incomplete")))
        )
    unit = f"{series.unit} ({rule} of {_kind(series)} values)".strip()
    return replace(series, observations=tuple(observations), frequency=frequency, unit=unit)


def _indexed(id: str, series: Series, base: str) -> Series:
    """The base is one period of the series, or the mean of all those in a longer one."""
    base = re.sub(r" ?= ?100$", "", base.strip())
    values = [seen.value for seen in series.observations if seen.period == base]
    if not values and re.fullmatch(r"[12]\d{3}(-(S[12]|Q[1-4]|0[1-9]|1[0-2]))?", base):
        parts = _grouped(id, series, periods.form(base)).get(base, [])
        values = [part.value for part in parts if _complete(base, parts)]
    if not (level := fmean([value or 0.0 for value in values] or [0.0])) > 0:
        raise UsageError(
            f'"{id}" has no value above zero for all of {base}, so that cannot be the base of an '
            "index. Choose a period that it covers, such as 2015 or 2015-Q1."
        )
    observations = tuple(
        seen if seen.value is None else seen._replace(value=100 * seen.value / level)
        for seen in series.observations
    )
    return replace(series, observations=observations, unit=f"{base}=100")


def _grown(id: str, series: Series, growth: str) -> Series:
    """There is no rate across a gap, or from a value that is not above zero."""
    known = {seen.period: seen.value for seen in series.observations}
    observations, last = [], ""
    for period, value, flag in series.observations:
        letter, first = periods.form(period), periods.start(period)
        if growth == "year" and letter == "D":
            raise UsageError(f'"{id}" has days, which do not recur. Choose a lower frequency too.')
        if growth == "year" or letter == "A":
            earlier = re.sub(r"\d{4}", lambda year: str(int(year[0]) - 1), period)
        elif letter == "R":
            earlier = periods.range_before(period)
        elif letter in periods.MONTHS_IN:
            earlier = periods.containing((first - timedelta(1)).isoformat(), letter)
        else:
            earlier = last if last and (first - periods.start(last)).days <= SLACK_DAYS else ""
        before = known.get(earlier) or 0.0
        rate = 100 * (value - before) / before if value is not None and before > 0 else None
        observations.append(Observation(period, rate, flag))
        last = period if value is not None else last
    return replace(series, observations=tuple(observations), unit=GROWTH[growth])


def headings(records: Sequence[Record]) -> list[str]:
    """For each series its title and unit, and its id if that is needed to tell it from another."""
    named = []
    for record in records:
        title, series = record.title or record.id, record.as_series()
        title += f", {series.region}" * (not is_said(series.region, title))
        named.append(title if is_said(series.unit, title) else f"{title} ({series.unit})")
    return [
        name if named.count(name) == 1 else f"{name} [{record.id}]"
        for name, record in zip(named, records, strict=True)
    ]


def table_rows(records: Sequence[Record], flags: bool = True) -> list[list[object]]:
    """A header, and a row for each period with a value. A series with flags has a second column."""
    seen = [{o.period: o for o in record.as_series().observations} for record in records]
    dates = sorted({period for own in seen for period, o in own.items() if o.value is not None})
    columns: list[list[object]] = [["period", *dates]]
    for name, own in zip(headings(records), seen, strict=True):
        found = [own.get(period, Observation(period, None)) for period in dates]
        columns.append([name, *(o.value for o in found)])
        if flags and any(o.flag for o in found):
            columns.append([f"{name} flag", *(o.flag for o in found)])
    return [list(row) for row in zip(*columns, strict=True)]
