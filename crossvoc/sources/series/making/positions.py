"""The role of each dimension of a table, and which of its categories is the total."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence

from crossvoc.sources.observations.series import Category, DimensionRole, Observation, Position
from crossvoc.sources.series.roles import dimension_role, is_code, role
from crossvoc.sources.series.tidy import Draft, TidyTable
from crossvoc.thesauri.places import WORLD, place_of_code, place_of_name

MOST = 0.6  # of a dimension's categories; agencies mix countries with groups of them
# Codes with no label pass for places only if nearly all of several are: a third of all pairs of
# letters are countries.
SEVERAL_CODES, NEARLY_ALL = 5, 0.8
ROUNDING = 0.005  # by this share a total may differ from the sum of its rounded parts

_TOTAL_CODES = frozenset({"_T", "_Z", "TOT", "TOTAL", "ALL"})
_TOTAL = re.compile(
    r"(?i)(?:total\w{0,2}|all|both|overall|whole|insgesamt|gesamt|zusammen|alle|ensemble|tous|"
    r"toutes|ambos|todos|todas|totaal|yhteensä|i alt|samtliga|båda)\b(?! other)"
)
_ENDS_IN_TOTAL = re.compile(r"(?i)\b(?:total|insgesamt)\W*$")
_FLOW = re.compile(r"(?i)(re-?)?(export|import)(s|e|en|ations|aciones)?|ausfuhr|einfuhr")


def find_places(
    name: str, known: DimensionRole, categories: Sequence[Category], languages: Sequence[str]
) -> dict[str, str]:
    """The place of each code, if this is a dimension of places."""
    named = known in ("place", "partner")
    if not named and known != "other" and name != "series":
        return {}
    found, bare = {}, 0
    for code, label in categories:
        by_code = is_code(code) and not code.isdecimal() and (not label or (named and code[2:]))
        place = "" if is_code(label or code) else place_of_name(label or code, languages)
        place = place or (place_of_code(code) if by_code else "")
        bare += not label and is_code(code)
        found.update({code: place} if place else {})
    share = len(found) / len(categories)
    if named and share < 1 - MOST and len(categories) > 2 and not bare:
        # Among parts of a country, "Georgia" is no country. The whole is listed first.
        return {code: place for code, place in found.items() if code == categories[0].code}
    if bare and name.lower() == "state":
        return {}  # CA is California
    if named and bare:
        return found if share >= MOST else {}
    if named or (share >= NEARLY_ALL and len(found) >= SEVERAL_CODES if bare else share >= MOST):
        return found
    return {}


def find_roles(
    table: TidyTable, categories: Mapping[str, Sequence[Category]], languages: Sequence[str]
) -> tuple[dict[str, DimensionRole], dict[str, dict[str, str]]]:
    """By dimension, its role and the places of its codes. A table has one place and one partner."""
    roles = {name: table.roles.get(name) or dimension_role(name) for name in categories}
    places = {name: find_places(name, roles[name], c, languages) for name, c in categories.items()}
    keyed = {name for draft in table.drafts.values() for name in draft.key}
    for name, listed in categories.items():
        if roles[name] == "other" and all(_FLOW.fullmatch(label or code) for code, label in listed):
            roles[name] = "flow"
    for wanted in ("place", "partner"):
        named = [name for name in roles if roles[name] == wanted]
        if wanted == "place" and not named:
            named = [name for name in roles if places[name] and roles[name] != "partner"]
        chosen = max(
            named,
            key=lambda n: (n in keyed, bool(places[n]), role(n) == "region", len(categories[n])),
            default=None,
        )
        roles |= {name: wanted if name == chosen else "other" for name in named}
    return roles, places


def find_positions(
    table: TidyTable,
    categories: Mapping[str, Sequence[Category]],
    roles: Mapping[str, DimensionRole],
    places: Mapping[str, Mapping[str, str]],
    observed: Sequence[tuple[Draft, Sequence[Observation]]],
) -> dict[str, dict[str, Position]]:
    """The `Position` of each category, by dimension and code."""
    keyed = {name for draft, _ in observed for name in draft.key}
    positions = {}
    for name, listed in categories.items():
        varies = len(listed) > 1 and name in keyed
        total = table.totals.get(name) or _named_total(listed, roles[name], places[name])
        if varies and total is None and roles[name] not in ("unit", "frequency"):
            total = _sum_of_the_others(name, observed)
        first = None if roles[name] in ("place", "partner") and varies else listed[0].code
        headline = first if total is None else total
        positions[name] = {
            code: Position(
                roles[name], varies, code == total, code == headline, places[name].get(code, "")
            )
            for code, _ in listed
        }
    return positions


def _named_total(
    listed: Sequence[Category], role: DimensionRole, places: Mapping[str, str]
) -> str | None:
    if role in ("unit", "frequency"):
        return None
    if role == "place" and list(places) == [listed[0].code] and len(listed) > 2:
        return listed[0].code  # a country, and then its parts
    coded = (c for c, _ in listed if c in _TOTAL_CODES or places.get(c) == WORLD)
    texts = [(label or code, code) for code, label in listed]
    # Of "Total" and "Total manufacturing", the shorter one takes in the other.
    worded = [(len(t), c) for t, c in texts if _TOTAL.match(t) or _ENDS_IN_TOTAL.search(t)]
    exact = (code for text, code in texts if _TOTAL.fullmatch(text))
    leading = (code for _, code in worded if code == listed[0].code)
    return (
        next(coded, None) or next(exact, None) or next(leading, min(worded, default=(0, None))[1])
    )


def _sum_of_the_others(
    name: str, observed: Iterable[tuple[Draft, Sequence[Observation]]]
) -> str | None:
    """The category whose values are those of the others added up, in the first series' slice."""
    rest, values = None, dict[str, dict[str, float]]()
    for draft, observations in observed:
        others = [category for other, category in draft.key.items() if other != name]
        rest = others if rest is None else rest
        if others == rest and name in draft.key:
            ends = (*observations[:2], *observations[-3:])
            for period, value, _ in ends:
                values.setdefault(period, {}).update({draft.key[name].code: value} if value else {})
    totals = []
    for by_code in (by_code for by_code in values.values() if len(by_code) > 2):
        largest = max(by_code, key=by_code.__getitem__)
        adds_up = math.isclose(2 * by_code[largest], sum(by_code.values()), rel_tol=ROUNDING)
        totals.append(largest if adds_up else None)
    return totals[0] if len(totals) > 1 and len(set(totals)) == 1 else None
