"""The former name of `matching`."""

from crossvoc.sources.series.finding.matching import matches as matches
