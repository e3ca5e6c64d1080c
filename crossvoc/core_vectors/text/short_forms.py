"""Numbers and abbreviations with what they stand for, which only the word beside them confirms."""

from collections.abc import Iterator
from functools import cache

_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi"
_ENGLISH = """
    one/first two/second three/third four/fourth five/fifth six/sixth seven/seventh eight/eighth
    nine/ninth ten/tenth eleven/eleventh twelve/twelfth thirteen/thirteenth fourteen/fourteenth
    fifteen/fifteenth sixteen/sixteenth seventeen/seventeenth eighteen/eighteenth
    nineteen/nineteenth twenty/twentieth twenty-one/twenty-first
"""
_GERMAN = """
    eins/erst zwei/zweit drei/dritt vier/viert fünf/fünft sechs/sechst sieben/siebt acht/acht
    neun/neunt zehn/zehnt elf/elft zwölf/zwölft dreizehn/dreizehnt vierzehn/vierzehnt
    fünfzehn/fünfzehnt sechzehn/sechzehnt siebzehn/siebzehnt achtzehn/achtzehnt neunzehn/neunzehnt
    zwanzig/zwanzigst einundzwanzig/einundzwanzigst
"""
_ABBREVIATIONS = """
    st/saint/sankt st/street mt/mount ft/fort ave/avenue rd/road dept/department govt/government
    univ/university intl/international natl/national assn/association corp/corporation co/company
    inst/institute mgmt/management vs/versus/v jh/jhd/jahrhundert
"""


def short_forms(word: str) -> list[str]:
    """The other ways to write a number or an abbreviated word, in lower case.

    >>> short_forms("Mt."), short_forms("19th"), short_forms("dike")
    (['mount'], ['nineteenth', 'xix'], [])
    """
    return _others().get(word.rstrip(".,").lower(), [])


@cache
def _others() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for forms in (*(each.split("/") for each in _ABBREVIATIONS.split()), *_numbers()):
        for form in forms:
            others = found.setdefault(form, [])
            others += [other for other in forms if other != form and other not in others]
    return found


def _numbers() -> Iterator[list[str]]:
    """Each as a count, and as a place in English and in German, which writes "2." for second."""
    words = zip(_ROMAN.split(), _ENGLISH.split(), _GERMAN.split(), strict=True)
    for n, (roman, english, german) in enumerate(words, 1):
        (count, place), (zahl, stem) = english.split("/"), german.split("/")
        yield [str(n), count, zahl, roman]
        yield [f"{n}{place[-2:]}", place, roman]
        yield [str(n), *(stem + ending for ending in ("e", "er", "es", "en")), roman]
