"""Built-in places and currencies: Unicode CLDR through Babel, and the names of ISO 3166-1.

A place is known by its ISO 3166 code of two letters ("ES") or, for a part of the world, by its
UN M49 number ("150"). Babel is imported, and a language is loaded, on first use.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from crossvoc.files.patterns import regex

if TYPE_CHECKING:
    from babel import Locale

WORLD = "001"
_ISO_NAMES = Path(__file__).with_name("iso_3166_names.tsv")  # those that CLDR words otherwise
_NO_PLACES = frozenset({"XA", "XB", "ZZ", "QO", "UN", "EA"})  # for tests, or no single place
# Where the EU, the ECB, the UN and the World Bank depart from ISO 3166.
_AGENCY_CODES = {"UK": "GB", "EL": "GR", "XKX": "XK", "EA": "EZ", "U2": "EZ", "EMU": "EZ"}
_AGENCY_CODES |= {"EUU": "EU", "WLD": WORLD, "W00": WORLD, "W1": WORLD, "WORLD": WORLD}
_MEMBERS = regex(r"(EU|EA)_?\d\d(_\d{4})?")  # EU27_2020, EA19
# CLDR has these as variants, which Babel leaves out.
_ENGLISH_VARIANTS = {
    "GB": ["UK", "Britain", "Great Britain"],
    "US": ["US", "USA"],
    "AE": ["UAE"],
    "EU": ["EU"],
    "EZ": ["Euro area", "Euro zone"],
    "TR": ["Turkey"],
    "CI": ["Ivory Coast"],
    "SZ": ["Swaziland"],
    "MM": ["Myanmar", "Burma"],
    "KR": ["Korea"],
    "CD": ["Democratic Republic of the Congo", "DR Congo"],
}
_FILLERS = frozenset({"of", "the", "and", "s"})
_ABBREVIATIONS = {"rep": "republic", "dem": "democratic", "st": "saint", "fed": "federated"}
_FORM_OF_STATE = regex(r"(?i)(?:[ .]|rep|republic|arab|islamic|the|of|rb|mainland)+")
_BRACKETS = regex(r" ?\([^()]*\)| - \d.*| (?:city|national) average$")


@lru_cache(maxsize=64)
def _locale(language: str) -> Locale:
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(language)
    except (UnknownLocaleError, ValueError):
        return Locale("en")


@lru_cache(maxsize=4096)
def place_of_code(code: str) -> str:
    """The place that a code of two or three capitals, or an M49 number, stands for; else "".

    >>> [place_of_code(code) for code in ("ES", "DEU", "250", "EL", "EU27_2020", "JAN")]
    ['ES', 'DE', 'FR', 'GR', 'EU', '']
    """
    from babel.core import get_global

    code = members[1] if (members := _MEMBERS.fullmatch(code)) else code
    code = _AGENCY_CODES.get(code) or (code.zfill(3) if code.isdecimal() else code)
    if len(code) == 3 and len(meant := get_global("territory_aliases").get(code, ())) == 1:
        code = meant[0]
    return code if code in _locale("en").territories and code not in _NO_PLACES else ""


def place_name(place: str, language: str = "en") -> str:
    """
    >>> place_name("ES", "de"), place_name("001")
    ('Spanien', 'World')
    """
    name = str(_locale(language).territories.get(place, ""))
    return name[:1].upper() + name[1:]


@lru_cache(maxsize=32)
def place_names(language: str) -> Mapping[str, str]:
    """Each name and short form in a language, with its place. English has ISO's names too.

    >>> place_names("fr")["Allemagne"], place_names("en")["UK"], place_names("en")["Viet Nam"]
    ('DE', 'GB', 'VN')
    """
    territories = map(str, _locale(language).territories)
    names = {place_name(code, language): code for code in territories if code not in _NO_PLACES}
    if language == "en":
        for line in _ISO_NAMES.read_text("utf-8").splitlines():
            code, *official = line.split("\t")
            names |= {name: code for name in official if name not in names}
        names |= {name: code for code, known in _ENGLISH_VARIANTS.items() for name in known}
    return names


def _words(name: str) -> frozenset[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    words = re.findall(r"\w+", re.sub(r"(?<=\b\w)\.", "", plain).casefold())
    return frozenset(_ABBREVIATIONS.get(word, word) for word in words) - _FILLERS


@lru_cache(maxsize=32)
def _by_words(language: str) -> Mapping[frozenset[str], str]:
    return {_words(name): code for name, code in place_names(language).items()}


def place_of_name(name: str, languages: Iterable[str] = ("en",)) -> str:
    """The place that a label names, however an agency orders and abbreviates it; else "".

    >>> [place_of_name(name) for name in ("Korea, Rep.", "Euro area (19 countries)", "New Jersey")]
    ['KR', 'EZ', '']
    """
    head, _, rest = (bare := _BRACKETS.sub("", name)).partition(",")
    spellings = dict.fromkeys([name, bare, head if _FORM_OF_STATE.fullmatch(rest) else bare])
    known = list(map(_by_words, languages))
    found = (places.get(words) for words in map(_words, spellings) for places in known)
    return next(filter(None, found), "")


@lru_cache(maxsize=32)
def place_adjectives(language: str) -> Mapping[str, str]:
    """Adjectives in lower case, with their places. Stem them to meet their inflections.

    CLDR has no list of them. They are the names of national languages and, in English, the first
    part of the names of currencies, whose codes begin with that of their country.

    >>> place_adjectives("en")["swiss"], place_adjectives("de")["spanisch"]
    ('CH', 'ES')
    """
    locale = _locale(language)
    found = {
        str(locale.languages[spoken]).lower(): place
        for spoken, place in _national_languages()
        if spoken in locale.languages
    }
    if language == "en":
        votes = Counter(
            (adjective, code[:2])
            for code, name in locale.currencies.items()
            if code[0] != "X" and (adjective := _BRACKETS.sub("", name).rpartition(" ")[0].lower())
        )
        for adjective, place in sorted(votes, key=votes.__getitem__):
            if place_of_code(place) == place:
                found[adjective] = place
    return found


def _national_languages() -> Iterator[tuple[str, str]]:
    """Languages that share their code with a country, or that one country alone mostly speaks."""
    from babel.core import get_global

    homes: dict[str, list[str]] = {}
    for place, languages in get_global("territory_languages").items():
        for language, use in languages.items():
            if use["official_status"] == "official" and use["population_percent"] > 50:
                homes.setdefault(language, []).append(place)
    for language, places in homes.items():
        if language.upper() in places or len(places) == 1:
            yield language, language.upper() if len(places) > 1 else places[0]


def currency_name(code: str, language: str = "en") -> str:
    """The name of a currency by its ISO 4217 code; "" if there is none.

    >>> currency_name("CHF"), currency_name("CHF", "fr"), currency_name("GDP")
    ('Swiss Franc', 'franc suisse', '')
    """
    return str(_locale(language).currencies.get(code, ""))
