"""Chosen facet values. Any of one facet will do, and each facet is counted without its own."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any

from fastapi import Depends, Query
from pydantic import StringConstraints

from crossvoc import federation

MOST_CHOICES = 50
FORM = r"^((source|language):.+|type:(text|series)|subject:[^:]+:.+|year:[0-9]{0,4}\.\.[0-9]{0,4})$"

Search = Callable[..., federation.SearchResult]
Choices = Mapping[str, Sequence[str]]
"""The chosen values of each facet."""


async def _choices(
    choose: Annotated[
        list[Annotated[str, StringConstraints(pattern=FORM)]] | None,
        Query(
            max_length=MOST_CHOICES,
            description="`FACET:VALUE` or `year:FIRST..LAST`. Values of one facet mean or.",
        ),
    ] = None,
) -> Choices:
    choices: dict[str, list[str]] = {}
    for name, _, value in (each.partition(":") for each in dict.fromkeys(choose or ())):
        choices.setdefault(name, []).append(value)
    return choices


Chosen = Annotated[Choices, Depends(_choices)]


def narrowed(options: Mapping[str, Any], choices: Choices) -> dict[str, Any]:
    """The options of a search that keeps only what was chosen. Other sources are not asked."""
    filters = [
        " OR ".join(federation.facet_filter(name, value) for value in values)
        for name, values in choices.items()
        if name != "type"
    ]
    kinds = choices.get("type", ())
    if kinds and options["type"] not in (None, *kinds):
        filters.append("NOT *:*")  # no record is both a text and a series
    return {
        **options,
        "filters": [*options["filters"], *filters],
        "sources": options["sources"] or choices.get("source"),
        "type": options["type"] or (kinds[0] if len(kinds) == 1 else None),
    }


def with_choices(
    opened: federation.Federation, search: Search, options: Mapping[str, Any], choices: Choices
) -> federation.SearchResult:
    """The narrowed search. A facet with a choice counts as if it had none, and lists the choice."""
    if not (choices and options["facets"]):
        return search(**narrowed(options, choices))
    counting = {**options, "limit": 0, "offset": 0, "explain": False, "related": False}

    def recounted(name: str) -> federation.Facet:
        others = {other: values for other, values in choices.items() if other != name}
        wider = search(**narrowed(counting, others))
        facet = next(each for each in wider.facets if each.name == name)
        listed = {each.value for each in facet.values}
        missing = [
            federation.FacetValue(
                value=value,
                label=opened.concept_name(*value.partition(":")[::2], wider.language)
                if name == "subject"
                else value,
                count=search(**narrowed(counting, {**others, name: [value]})).total,
                filter=federation.facet_filter(name, value) if name != "type" else "",
            )
            for value in choices[name]
            if value not in listed and name != "year"
        ]
        return facet.model_copy(update={"values": [*facet.values, *missing]})

    with ThreadPoolExecutor() as pool:  # so that a slow server is waited for once
        pending = {name: pool.submit(recounted, name) for name in choices}
        result = search(**narrowed(options, choices))
    facets = [
        pending[each.name].result() if each.name in pending else each for each in result.facets
    ]
    return result.model_copy(update={"facets": facets})
