"""Series as an SVG chart that stands alone or inside a page."""

import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from html import escape

from crossvoc.files.errors import UsageError
from crossvoc.files.patterns import regex
from crossvoc.sources.record import Record
from crossvoc.sources.series.alignment import headings
from crossvoc.sources.series.summary import (
    Point,
    number_text,
    runs,
    share,
    summarise,
    summary_line,
)

WIDTH, HEIGHT = 720, 360
_INK, _FAINT, _GRID = "#1c2430", "#566070", "#dfe3e8"
_COLOURS = ["#1f5fa8", "#c2500a", "#0b7a55", "#a8327f", "#6a4fb3", "#8a6d00", "#0a7f99", "#1c2430"]
_COLOURS += ["#b3202c", "#6b7a1f"]
_DIGIT_WIDTH = 7  # of the 12-pixel font, generously
_TITLE_CHARACTERS, _LINE_CHARACTERS = 76, 104  # at the usual width
_MOST_MARKERS = 60  # beyond this many values, markers would hide the line
_NOT_XML = regex("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def svg_chart(*records: Record, width: int = WIDTH) -> str:
    """One axis for all series, which must share a unit. Lines break where values are missing.

    It has no script, link or style element. A smaller `width` leaves the type as large.
    """
    series = [record.as_series() for record in records]
    if len(units := dict.fromkeys(one.unit.partition(" (mean of")[0] for one in series)) > 1:
        raise UsageError(
            f"One axis cannot show the units {'; '.join(unit or 'none' for unit in units)}. "
            "Compare the series as an index or as growth rates: --index 2015, or --growth year."
        )
    if len(records) > len(_COLOURS):
        raise UsageError(f"A chart tells at most {len(_COLOURS)} series apart. Choose fewer.")
    title = records[0].title or records[0].id
    about = ", ".join(filter(None, [series[0].region, summary_line(summarise(series[0]))]))
    legend = headings(records) if records[1:] else []
    if legend:
        title, about = (
            f"{len(records)} series",
            ", ".join(filter(None, [*units, series[0].frequency])),
        )
    heading = _wrapped(title, _TITLE_CHARACTERS, 2, width)
    subheading = _wrapped(about, _LINE_CHARACTERS, 1, width)
    top = 24 + 20 * len(heading)
    plot_top = top + 6 + 16 * max(len(subheading), 1)
    cited = dict.fromkeys(filter(None, (str(one.citation) for one in series)))
    entries = [
        *((f"━ {name}", f'fill="{_COLOURS[at]}"') for at, name in enumerate(legend)),
        *((citation, 'font-size="10"') for citation in cited),
    ]
    below = [
        (line, style)
        for text, style in entries
        for line in _wrapped(text, _LINE_CHARACTERS, 3, width)
    ]
    height = HEIGHT + 16 * len(below)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" role="img" font-family="sans-serif" font-size="12" fill="{_FAINT}">',
        f"<title>{_safe(title)}</title><desc>{_safe(about)}</desc>",
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        *(
            _text(16, 26 + 20 * at, line, f'font-size="15" font-weight="bold" fill="{_INK}"')
            for at, line in enumerate(heading)
        ),
        *(_text(16, top + 16 * at, line) for at, line in enumerate(subheading)),
        *_plot(list(map(runs, series)), plot_top, width),
        *(_text(16, HEIGHT + 6 + 16 * at, *each) for at, each in enumerate(below)),
    ]
    return "\n".join([*parts, "</svg>\n"])


def _wrapped(text: str, characters: int, lines: int, width: int) -> list[str]:
    """A caption broken into lines for a chart of this width.

    So many lines of so many characters fit the usual width. A narrower chart has more lines.
    """
    room = (width - 32) / (WIDTH - 32)
    most = math.ceil(lines / room)
    return textwrap.wrap(text, int(characters * room), max_lines=most, placeholder=" …")


def _plot(lines: list[list[list[Point]]], top: int, width: int) -> Iterator[str]:
    everywhere = (point for stretches in lines for run in stretches for point in run)
    if not (points := sorted(everywhere, key=lambda point: point.day)):
        return
    ticks = value_ticks(min(p.value for p in points), max(p.value for p in points))
    labels = [f"{tick:,.15g}" if abs(tick) < 1e15 else f"{tick:g}" for tick in ticks]
    left, right, bottom = 24 + _DIGIT_WIDTH * max(map(len, labels)), width - 40, HEIGHT - 34

    def x(day: int) -> float:
        return round(left + share(day, points[0].day, points[-1].day) * (right - left), 1)

    def y(value: float) -> float:
        return round(bottom - share(value, ticks[0], ticks[-1]) * (bottom - top), 1)

    for tick, label in zip(ticks, labels, strict=True):
        yield f'<path d="M{left} {y(tick)}H{right}" stroke="{_FAINT if tick == 0 else _GRID}"/>'
        yield _text(left - 8, y(tick) + 4, label, 'text-anchor="end"')
    for day, label in _time_ticks(points, (right - left) / (WIDTH - 100)):
        yield f'<path d="M{x(day)} {bottom}v5" stroke="{_FAINT}"/>'
        yield _text(x(day), bottom + 19, label, 'text-anchor="middle"')
    for stretches, colour in zip(lines, _COLOURS, strict=False):
        for run in stretches:
            yield from _line(
                run, x, y, colour, marked=len(points) <= _MOST_MARKERS or len(run) == 1
            )


def _line(
    run: list[Point],
    x: Callable[[int], float],
    y: Callable[[float], float],
    colour: str,
    marked: bool,
) -> Iterator[str]:
    if len(run) > 1:
        corners = " ".join(f"{x(point.day)},{y(point.value)}" for point in run)
        yield (
            f'<polyline points="{corners}" fill="none" stroke="{colour}" stroke-width="1.8" '
            'stroke-linejoin="round"/>'
        )
    for day, value, (period, _, flag) in run if marked else ():
        hint = _safe(f"{period}: {number_text(value)} {flag}".strip())
        yield (
            f'<circle cx="{x(day)}" cy="{y(value)}" r="2.6" fill="{colour}">'
            f"<title>{hint}</title></circle>"
        )


def value_ticks(low: float, high: float) -> list[float]:
    """About five round numbers that enclose the values.

    >>> value_ticks(-3, 17)
    [-5.0, 0.0, 5.0, 10.0, 15.0, 20.0]
    """
    rough = high / 5 - low / 5
    if not max(abs(high) * 1e-12, 1e-300) < rough < 1e300:
        return sorted({low, high})
    power = math.floor(math.log10(rough))
    factor = next(n for n in (1, 2, 5, 10) if n * 10.0**power >= rough * (1 - 1e-9))
    step = factor * 10.0**power
    first, last = math.floor(low / step), math.ceil(high / step)
    return [float(f"{n * factor}e{power}") for n in range(first, last + 1)]


def _time_ticks(points: Sequence[Point], room: float) -> list[tuple[int, str]]:
    """Round years, or for a short series some of its periods. `room` is 1 at the usual width."""
    first, last = (date.fromordinal(point.day).year for point in (points[0], points[-1]))
    if last - first < 3 or "/" in points[0].observation.period:
        ticks: list[tuple[int, str]] = []
        for day, _, seen in points:
            if not ticks or day - ticks[-1][0] >= (points[-1].day - points[0].day) / (7 * room):
                ticks.append((day, seen.period))
        return ticks
    steps = (1, 2, 5, 10, 20, 50, 100, 200)
    step = next((n for n in steps if (last - first) / n <= 2 + 8 * room), 500)
    years = [(date(y, 1, 1).toordinal(), str(y)) for y in range(first, last + 1) if y % step == 0]
    return [(day, label) for day, label in years if day >= points[0].day]


def _text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {attributes}>{_safe(content)}</text>'


def _safe(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text))
