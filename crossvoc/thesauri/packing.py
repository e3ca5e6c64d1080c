"""Concepts as arrays, with an index of every way to name them."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum

import numpy as np
from xxhash import xxh3_64_intdigest

from crossvoc.core_vectors.text.analysis import unaccented
from crossvoc.core_vectors.vocabulary import Strings, Vocabulary
from crossvoc.files.arrays import Arrays, nest
from crossvoc.thesauri import spelling
from crossvoc.thesauri.concept import Concept

PREFERRED, OTHER, HIDDEN = range(3)


class Key(IntEnum):
    """Kinds of key in the index. A LABEL leads to a label's row, the others to a concept's."""

    ID = 0
    URI = 1
    LOCAL_NAME = 2
    CODE = 3
    BARE_CODE = 4
    NUMBER = 5
    CODE_IN_SECTION = 6
    LABEL = 7


# Each kind of key has its own seed. With neighbouring seeds, short keys of two kinds would
# collide, such as the id 300 and the number 305. Store 1 has a step of 1.
SEED_STEP = 0x1F3D5B79A2C4E687


def key_hash(kind: Key, key: str, step: int = SEED_STEP) -> int:
    return xxh3_64_intdigest(key.encode(errors="replace"), kind * step)


def pack(scheme: str, concepts: Sequence[Concept]) -> Arrays:
    """Links to concepts that are not among `concepts` are left out."""
    ids = Vocabulary.of([concept.id for concept in concepts])
    labels, label_hashes = _labels(concepts)
    hashes, rows = array("Q"), array("i")
    for row, concept in enumerate(concepts):
        for kind, key in set(_keys(concept, scheme)):
            if key:
                hashes.append(key_hash(kind, key))
                rows.append(row)
    rows.extend(range(len(label_hashes)))
    hashes.extend(label_hashes)
    order = np.argsort(np.asarray(hashes), kind="stable")
    broader = _pairs(ids, (concept.broader for concept in concepts))
    related = _pairs(ids, (concept.related for concept in concepts))
    return nest(
        ids=ids.arrays,
        notations=Strings.of([concept.notation for concept in concepts]).arrays,
        aliases=Strings.of(["\n".join(concept.aliases) for concept in concepts]).arrays,
        matches=Strings.of(["\n".join(map(" ".join, c.matches)) for c in concepts]).arrays,
        labels=labels,
        by_notation={"places": _by_notation(concepts)},
        index={
            "hashes": np.asarray(hashes)[order],
            "places": np.asarray(rows)[order],
            "step": np.array([SEED_STEP], np.int64),
        },
        broader=_links(broader, len(ids)),
        narrower=_links(broader[::-1], len(ids)),
        related=_links(related, len(ids)),
        replaced_by=_links(_pairs(ids, (c.replaced_by for c in concepts)), len(ids)),
        flags={
            "deprecated": np.array([concept.deprecated for concept in concepts], bool),
            "points": np.array([any("." in concept.notation for concept in concepts)]),
        },
    )


def _keys(concept: Concept, scheme: str) -> Iterator[tuple[Key, str]]:
    yield Key.ID, concept.id
    for name in filter(None, {concept.id, concept.notation, *concept.aliases}):
        if spelling.is_uri(name):
            yield Key.URI, spelling.uri_key(name)
            yield Key.LOCAL_NAME, spelling.code_key(spelling.local_name(name))
            continue
        yield Key.CODE, spelling.code_key(name)
        code = spelling.without_agency(name, scheme) or name
        if code != name:
            yield Key.LOCAL_NAME, spelling.code_key(code)
        yield Key.BARE_CODE, spelling.bare_key(code)
        yield Key.NUMBER, spelling.number_key(code)
        yield Key.CODE_IN_SECTION, spelling.bare_key(spelling.section(code)[1])


def _by_notation(concepts: Sequence[Concept]) -> np.ndarray:
    keys = {at: spelling.code_key(c.notation) for at, c in enumerate(concepts) if c.notation}
    return np.array(sorted(keys, key=keys.__getitem__), np.int32)


def _labels(concepts: Sequence[Concept]) -> tuple[Arrays, "array[int]"]:
    texts: list[str] = []
    numbers: dict[str, int] = {}
    owners, languages, kinds = array("i"), array("H"), array("B")
    for row, concept in enumerate(concepts):
        for by_language, first, rest in (
            (concept.labels, PREFERRED, OTHER),
            (concept.hidden, HIDDEN, HIDDEN),
        ):
            for language, labels in by_language.items():
                for at, label in enumerate(labels):
                    texts.append(label)
                    owners.append(row)
                    languages.append(numbers.setdefault(language, len(numbers)))
                    kinds.append(rest if at else first)
    keys = [spelling.label_key(text) for text in texts]
    shown = (at for at, kind in enumerate(kinds) if kind != HIDDEN)
    preferred = np.asarray(kinds) == PREFERRED
    arrays = {
        **nest(texts=Strings.of(texts).arrays, codes=Strings.of(list(numbers)).arrays),
        "starts": np.searchsorted(np.asarray(owners), np.arange(len(concepts) + 1)),
        "owners": np.asarray(owners),
        "languages": np.asarray(languages),
        "counts": np.bincount(np.asarray(languages)[preferred], minlength=len(numbers)),
        "kinds": np.asarray(kinds),
        "alphabetical": np.array(sorted(shown, key=lambda at: unaccented(keys[at])), np.int32),
    }
    return arrays, array("Q", (key_hash(Key.LABEL, key) for key in keys))


def _pairs(ids: Vocabulary, links: Iterable[tuple[str, ...]]) -> np.ndarray:
    """The ends of each link, as two lines of concepts' rows."""
    sources, targets = array("i"), []
    for row, linked in enumerate(links):
        for target in dict.fromkeys(linked):
            sources.append(row)
            targets.append(target)
    pairs = np.stack([np.asarray(sources), ids.places(targets)])
    return pairs[:, (pairs[1] >= 0) & (pairs[0] != pairs[1])]


def _links(pairs: np.ndarray, size: int) -> Arrays:
    sources, targets = pairs[:, np.argsort(pairs[0], kind="stable")]
    starts = np.searchsorted(sources, np.arange(size + 1)).astype(np.int32)
    return {"starts": starts, "places": np.ascontiguousarray(targets)}
