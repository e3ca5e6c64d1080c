"""Rows by period as a data frame of pandas, which is imported only then."""

from typing import Any

from crossvoc.files.errors import UsageError


def imported_pandas() -> Any:
    try:
        import pandas
    except ImportError:
        raise UsageError("to_pandas() needs pandas. Install it: pip install pandas") from None
    return pandas


def period_index(periods: list[str]) -> Any:
    """A pandas index of periods, or of their texts where pandas has no such frequency."""
    from crossvoc.sources.observations.periods import form, start

    pandas = imported_pandas()
    letter = form(periods[0]) if periods and "/" not in periods[0] else ""
    if frequency := {"A": "Y", "Q": "Q", "M": "M", "W": "W", "D": "D"}.get(letter):
        dated = [pandas.Period(start(period), frequency) for period in periods]
        return pandas.PeriodIndex(dated, name="period")
    return pandas.Index(periods, name="period")
