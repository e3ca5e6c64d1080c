"""A series at a glance: its unit, span, last value and shape."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple, Protocol

from crossvoc.sources.observations.periods import containing, counted_in, form, start
from crossvoc.sources.record import Observation, Series

BARS = "▁▂▃▄▅▆▇█"
SPARK_POINTS = 24  # more show more of the shape, and leave less of the line for the title
# A step this many times the usual one means that periods were left out. Days get more slack,
# so that weekends and holidays are no gaps.
GAP_STEPS, GAP_DAYS = 1.5, 5


class Summary(NamedTuple):
    unit: str
    region: str
    frequency: str
    first_period: str
    last_period: str
    last_value: float | None
    values: list[float | None]
    """Evenly spread in time from the first value to the last; None where there is none."""


class Summarised(Protocol):
    @property
    def unit(self) -> str: ...
    @property
    def first_period(self) -> str: ...
    @property
    def last_period(self) -> str: ...
    @property
    def last_value(self) -> float | None: ...


class Point(NamedTuple):
    day: int
    """The first of its period, as an ordinal."""
    value: float
    observation: Observation


def runs(series: Series) -> list[list[Point]]:
    """The values in unbroken stretches. A missing value ends one, and so does a missing period."""
    days = [start(seen.period).toordinal() for seen in series.observations]
    usual = _usual_step(days)
    found: list[list[Point]] = [[]]
    for day, seen in zip(days, series.observations, strict=True):
        apart = found[-1] and day - found[-1][-1].day > max(GAP_STEPS * usual, GAP_DAYS)
        if seen.value is None or apart:
            found.append([])
        if seen.value is not None:
            found[-1].append(Point(day, seen.value, seen))
    return [run for run in found if run]


def _usual_step(days: Sequence[int]) -> int:
    steps = sorted(after - before for before, after in pairwise(days))
    return steps[(len(steps) - 1) // 2] if steps else 1


def summarise(series: Series, points: int = SPARK_POINTS) -> Summary:
    """What a hit shows of a series: its unit, span, last value and sparkline.

    With more periods than `points`, each of `values` is the mean of several.
    """
    about = series.unit, series.region, series.frequency
    if not (valued := [point for run in runs(series) for point in run]):
        return Summary(*about, "", "", None, [])
    first, last = valued[0], valued[-1]
    step = _usual_step([start(seen.period).toordinal() for seen in series.observations])
    span = last.day - first.day
    slots = min(points, max(len(valued), round(span / (_MEAN_DAYS.get(step) or step or 1)) + 1))
    bins: list[list[float]] = [[] for _ in range(slots)]
    for point in valued:
        bins[round((point.day - first.day) / (span or 1) * (slots - 1))].append(point.value)
    values = [fmean(held) if held else None for held in bins]
    return Summary(*about, first.observation.period, last.observation.period, last.value, values)


_MEAN_DAYS = dict.fromkeys(range(28, 32), 365.25 / 12) | dict.fromkeys(range(89, 93), 365.25 / 4)


def figure_for(series: Series, period: str = "") -> Observation | None:
    """The value for a period or span of years, or else the last one within it. None if it has none.

    Without a period, it is the last value of all.
    """
    first, last, letter = period[:4], period.split("/")[-1][:4] or "9999", form(period)
    dated = [(counted_in(o.period), o) for o in series.observations if o.value is not None]
    valued = [
        seen
        for own, seen in dated
        if first <= own[:4] <= last
        and (letter == "A" or own == period or _lies_in(own, period, letter))
    ]
    return valued[-1] if valued else None


def _lies_in(part: str, period: str, letter: str) -> bool:
    is_longer = form(part) in "ASTQM".partition(letter)[0]
    return not is_longer and containing(start(part).isoformat(), letter) == period


def sparkline(values: Sequence[float | None]) -> str:
    """
    >>> sparkline([0, 1, None, 7])
    '▁▂ █'
    """
    known = [value for value in values if value is not None]
    low, high = min(known, default=0.0), max(known, default=0.0)
    return "".join(
        " " if value is None else BARS[round(share(value, low, high) * (len(BARS) - 1))]
        for value in values
    )


def share(value: float, low: float, high: float) -> float:
    """How far a value lies from `low` to `high`; a half if they are the same."""
    return (value / 2 - low / 2) / span if (span := high / 2 - low / 2) else 0.5


def number_text(value: float) -> str:
    """Six significant digits, or all those before the point.

    >>> number_text(2584463687.15), number_text(102.6418), number_text(-0.00012)
    ('2,584,463,687', '102.642', '-0.00012')
    """
    return f"{value:,.0f}" if 1e5 <= abs(value) < 1e16 else f"{value + 0.0:,.6g}"


def summary_line(summary: Summarised) -> str:
    parts = [summary.unit, "no values"]
    if summary.last_value is not None:
        span = " to ".join(dict.fromkeys([summary.first_period, summary.last_period]))
        parts[1:] = [span, f"last {number_text(summary.last_value)}"]
    return ", ".join(filter(None, parts))
