"""The functions for series in the federation's public API."""

from crossvoc.sources.series.alignment import aligned as aligned
from crossvoc.sources.series.alignment import table_rows as table_rows
from crossvoc.sources.series.chart import svg_chart as svg_chart
from crossvoc.sources.series.export import as_csv as as_csv
from crossvoc.sources.series.export import as_workbook as as_workbook
from crossvoc.sources.series.plot import terminal_plot as terminal_plot
from crossvoc.sources.series.summary import number_text as number_text
from crossvoc.sources.series.summary import sparkline as sparkline
from crossvoc.sources.series.summary import summarise as summarise
from crossvoc.sources.series.summary import summary_line as summary_line
