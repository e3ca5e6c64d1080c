"""The places of all series, by their names in many languages, short forms and adjectives."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, Self

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.sparse import Places
from crossvoc.core_vectors.stored import Stored, matrix_field, part_field
from crossvoc.core_vectors.text.analysis import unaccented, words
from crossvoc.core_vectors.vocabulary import Strings, Vocabulary
from crossvoc.files.patterns import regex
from crossvoc.sources.record import Record
from crossvoc.sources.series.finding.labels import currencies_of
from crossvoc.sources.series.finding.lexicon import matrix_of
from crossvoc.thesauri import places

LONGEST_NAME = 6  # words
LANGUAGES = "en de fr es it pt nl ar ca cs da el fa fi he hi hu id ja ko no pl ro ru sv tr uk zh"
_INFLECTIONS = ("", "e", "s", "es", "en", "er", "em", "ne", "nes")
_ADJECTIVE = regex(r"(.{4,}?)(?:i?an|ese|i?(?:an)?isch|ien|ais|ois|ain|er|i)")
_ENDINGS = ("", "a", "e", "o", "y", "ia", "ie", "en", "ien")  # that an adjective may have replaced
_CAPITALISED = regex(r"\b[A-Z][\w.]+(?: [A-Z][\w.]+)*")
_ASIDE = regex(r" ?\([^()]*\)|^\d+ | - \d.*")


class Site(NamedTuple):
    """A place as one table has it."""

    label: str
    code: str
    """In `thesauri.places`, if it is known there."""


def plain_name(name: str) -> str:
    """
    >>> plain_name("Côte d’Ivoire"), plain_name("U.S.")
    ("cote d' ivoire", 'us')
    """
    undotted = re.sub(r"\b(?:\w\.){2,}", lambda initials: initials[0].replace(".", ""), name)
    return unaccented(" ".join(words(undotted)))


def site_in(record: Record) -> Site | None:
    """The country of a series with no dimension of places, from its currency or its title."""
    found = {places.place_of_code(code[:2]) for code in currencies_of(record.as_series())}
    for capitalised in _CAPITALISED.findall(record.title) if not found else ():
        found.update(_places_in(capitalised))
    code, *others = found - {"", places.WORLD} or {""}
    return Site(places.place_name(code), code) if code and not others else None


@lru_cache(maxsize=1 << 14)
def _places_in(capitalised: str) -> tuple[str, ...]:
    """The place that a run of capitalised words names, if any.

    Its first words or its last two, but not the last alone: "New Mexico" is no country.
    """
    own = capitalised.split()
    ends = [own, own[:2], own[:1], own[-2:]]
    return tuple(islice(filter(None, (places.place_of_name(" ".join(end)) for end in ends)), 1))


class Gazetteer(Stored):
    names = part_field(Vocabulary)
    """Adjectives begin with "~"."""
    sites = matrix_field()
    """Names by sites."""
    labels = part_field(Strings)

    @classmethod
    def of(cls, sites: Sequence[Site], languages: Iterable[str]) -> Self:
        by_code: dict[str, list[int]] = {}
        for at, site in enumerate(sites):
            by_code.setdefault(site.code, []).append(at)
        pairs = [(name, at) for at, site in enumerate(sites) for name in _own_names(site)]
        for language in dict.fromkeys([*LANGUAGES.split(), *languages]) if any(by_code) else ():
            named = [
                (plain_name(name), code) for name, code in places.place_names(language).items()
            ]
            named += [
                (f"~{plain_name(a)}", c) for a, c in places.place_adjectives(language).items()
            ]
            pairs += [(name, at) for name, code in named for at in by_code.get(code, ())]
        names = {name: n for n, name in enumerate(dict.fromkeys(name for name, _ in pairs))}
        return cls.from_fields(
            names=Vocabulary.of(list(names)).arrays,
            labels=Strings.of([site.label for site in sites]).arrays,
            sites=matrix_of({(names[name], at): 1 for name, at in pairs}, len(names), len(sites)),
        )

    def named(self, text: str) -> Places:
        """The sites that a text names, as a noun or as an adjective."""
        at = next((at for at in map(self.names.place, _readings(plain_name(text))) if at >= 0), -1)
        return sparse.row(self.sites, at).at if at >= 0 else np.zeros(0, np.int32)


def _own_names(site: Site) -> set[str]:
    from crossvoc.thesauri import wordnet

    names = {plain_name(site.label), plain_name(_ASIDE.sub("", site.label))}
    names |= {plain_name(places.place_name(site.code))} if site.code else set()
    names |= {other for name in names for other in wordnet.other_names(name)}
    return {name for name in names if name and not name.isdecimal()}


def _readings(name: str) -> Iterator[str]:
    yield name
    bases = [name.removesuffix(ending) for ending in _INFLECTIONS if name.endswith(ending)]
    yield from (f"~{base}" for base in bases if len(base) > 3)
    for adjective in filter(None, map(_ADJECTIVE.fullmatch, bases)):
        yield adjective[0]  # the plural of "American"
        yield from (adjective[1] + ending for ending in _ENDINGS)
