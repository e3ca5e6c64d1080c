import os

import pytest

from crossvoc.core_vectors import numbering, parallel, tokens
from crossvoc.core_vectors.term_vector import Term, TermVector
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.sources.index.entries import Entries
from crossvoc.sources.index.standalone import meeting
from crossvoc.sources.record import Category, Observation, Record, Series
from crossvoc.sources.request import (
    AllOf,
    AnyOf,
    Equals,
    Not,
    Phrase,
    Prefix,
    Terms,
    Years,
)

RAINFALL = Series(
    (Observation("1999-12", 3.0), Observation("2000-01", None), Observation("2001-01", 1.0)),
    {"station": Category("HB7", "Harbour")},
    unit="millimetres",
    region="Frisia",
)
RECORDS = [
    Record(
        "dikes",
        "Dikes of the North",
        "en",
        {"en": "The rise of the sea", "de": "Deiche und Küsten"},
        {"topics": ("coastal protection", "sea")},
        ("Board, North Water", "Tide Office"),
        2010,
        "Book",
    ),
    Record("gift-de", "Gift im Meer", "de", authors=("North Office",), year=2020, genre="Article"),
    Record("gift-en", "A gift", "en", {"en": "North sea rise, covid-19"}, table="salinity"),
    Record("rain", "Rainfall", "en", subjects={"classes": ("sea",)}, series=RAINFALL),
]


def stems(text, language="en"):
    return analyzer(language).vector(text)


def concept(scheme, id, weight=1.0):
    return TermVector(scheme, (Term(scheme, id, weight),))


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        (Terms(stems("gifts")), "gift-en"),
        (Terms(stems("Gift", "de")), "gift-de"),
        (Terms(stems("Deich", "de")), "dikes"),
        (Terms(stems("north"), "title"), "dikes"),
        (Terms(stems("office"), "author"), "dikes gift-de"),
        (Terms(stems("salinity")), "gift-en"),
        (Terms(concept("topics", "sea")), "dikes"),
        (Terms(concept("topics", "coastal")), ""),
        (Terms(concept("topics", "coastal protection")), "dikes"),
        *((Terms(stems(word)), "rain") for word in ["millimetre", "frisia", "hb7", "harbour"]),
        (Terms(stems("2010")), ""),
        (Phrase("RISE of the sea"), "dikes"),
        (Phrase("rise sea"), ""),
        (Phrase("north the rise"), ""),
        (Phrase("sea deiche"), ""),
        (Phrase("north"), "dikes gift-de gift-en"),
        (Phrase("north", "title"), "dikes"),
        (Phrase("..."), ""),
        (Phrase("North Water Board", "author"), "dikes"),
        (Phrase("office north", "author"), "gift-de"),
        (Prefix("KÜST"), "dikes"),
        (Prefix("covid-1"), "gift-en"),
        (Prefix("ti", "author"), "dikes"),
        (Years(2010, 2020), "dikes gift-de"),
        (Years(None, 1999), "rain"),
        (Years(2000, 2000), ""),
        (Years(2011, 10**30), "gift-de"),
        (Equals("genre", "book"), "dikes"),
        (Equals("language", "de"), "gift-de"),
        (Not(Phrase("north")), "rain"),
        (AllOf((Phrase("north"), Not(Phrase("gift")))), "dikes"),
        (AnyOf((Phrase("rainfall"), Not(Equals("language", "en")))), "gift-de rain"),
        (AnyOf(()), ""),
    ],
)
def test_a_condition_finds_these_records(condition, expected):
    assert [RECORDS[row].id for row in meeting(RECORDS, condition).nonzero()[0]] == expected.split()
    assert not len(meeting([], condition))


def test_hits_with_many_words_are_analysed_without_a_fork(monkeypatch):
    monkeypatch.setattr(tokens, "STEMMED_AT_ONCE", 2)
    monkeypatch.setattr(numbering, "SPLIT_AT_ONCE", 2)
    monkeypatch.setattr(parallel, "_usable_cores", lambda: 2)
    monkeypatch.delattr(os, "fork")
    cores = parallel.cores()
    assert len(tokens.Tokens.of(RECORDS)) == len(Entries.of(RECORDS)) == 4
    assert meeting(RECORDS, Phrase("gift")).tolist() == [False, True, True, False]
    assert parallel.cores() == cores
