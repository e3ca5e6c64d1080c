"""A series drawn in the terminal, with Braille cells of two by four dots."""

from itertools import pairwise

from crossvoc.sources.record import Series
from crossvoc.sources.series.summary import number_text, runs, share

_BRAILLE = 0x2800
_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
_LEAST_COLUMNS = 10


def terminal_plot(series: Series, width: int = 80, height: int = 12) -> str:
    """A series as text: `height` lines of plot and two of axis, with only numbers and periods."""
    stretches = runs(series)
    if not (points := [point for run in stretches for point in run]):
        return "This series has no values."
    low, high = min(p.value for p in points), max(p.value for p in points)
    height = max(height, 2) if low < high else 1
    labels = {height - 1: number_text(low), 0: number_text(high)}
    margin = max(map(len, labels.values()))
    columns = max(width - margin - 2, _LEAST_COLUMNS)
    cells = [[0] * columns for _ in range(height)]
    for run in stretches:
        dots = [
            (
                round(share(point.day, points[0].day, points[-1].day) * (2 * columns - 1)),
                round((1 - share(point.value, low, high)) * (4 * height - 1)),
            )
            for point in run
        ]
        for (x0, y0), (x1, y1) in pairwise([dots[0], *dots]):
            steps = max(abs(x1 - x0), abs(y1 - y0), 1)
            for step in range(steps + 1):
                x, y = round(x0 + (x1 - x0) * step / steps), round(y0 + (y1 - y0) * step / steps)
                cells[y // 4][x // 2] |= _DOTS[y % 4][x % 2]
    lines = [
        f"{labels.get(at, ''):>{margin}} {'┤' if at in labels else '│'}"
        + "".join(chr(_BRAILLE + cell) if cell else " " for cell in row)
        for at, row in enumerate(cells)
    ]
    first, last = points[0].observation.period, points[-1].observation.period
    ends = first.center(columns) if first == last else f"{first} ".ljust(columns - len(last)) + last
    lines += [f"{'':{margin}} └{'─' * columns}", f"{'':{margin}}  {ends}"]
    return "\n".join(line.rstrip() for line in lines)
