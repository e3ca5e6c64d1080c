import pytest

from crossvoc.core_vectors.numbering import term_space_of
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.core_vectors.text.spelling import compound_parts, gram_hashes
from crossvoc.core_vectors.tokens import Tokens
from crossvoc.sources.record import Record

COUNTS = {"hoch": 50, "wasser": 200, "hochwasser": 20, "schutz": 90, "arbeit": 100, "markt": 64}


@pytest.mark.parametrize(
    ("word", "own", "parts"),
    [
        ("arbeitsmarkt", 0, ["arbeit", "markt"]),
        ("hochwasserschutz", 0, ["hoch", "wasser", "schutz"]),
        ("hochmarkt", 56, ["hoch", "markt"]),  # the root of 50 * 64 is 56.6
        ("hochmarkt", 57, []),
        ("arbeitsmarkt", 5000, ["arbeit", "markt"]),  # too long to be one word
        ("arbeitsamt", 0, []),
    ],
)
def test_a_compound_splits_where_its_parts_are_commoner(word, own, parts):
    assert compound_parts(word, lambda piece: {**COUNTS, word: own}.get(piece, 0)) == parts


@pytest.mark.parametrize("in_a_record", ["", "Paketkennzeichnung"])
def test_parts_are_found_where_the_stemmer_cuts_them_otherwise(in_a_record):
    text = f"{'Paket Kennzeichnung ' * 3}{in_a_record}"
    space = term_space_of([Tokens.of([Record("1", text, "de")])], Tokens.of(()), ())
    (word,) = analyzer("de").vector("Paketkennzeichnung")
    assert {part.spelling for part in space.parts_of(word)} == {"paket", "kennzeichnung"}


def test_cognates_share_their_grams():
    owners, hashes = gram_hashes(["physik", "fisica", "wasser"])
    grams = [set(hashes[owners == n]) for n in range(3)]
    # <fis fisi isic sic> against <fis fisi isic sica ica>
    assert [[len(a & b) for b in grams] for a in grams] == [[4, 3, 0], [3, 5, 0], [0, 0, 5]]
