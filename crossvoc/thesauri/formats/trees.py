"""Concepts as objects of JSON or elements of XML, whose keys are named as a table's columns are."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from crossvoc.core_vectors.text.languages import language_spellings
from crossvoc.files.errors import Place
from crossvoc.thesauri.formats.facts import Facts
from crossvoc.thesauri.formats.headers import is_words
from crossvoc.thesauri.formats.roles import RANKS, ROLES, known_name, read_cell, relation_of
from crossvoc.thesauri.spelling import is_uri

Texts = dict[tuple[str, str], list[str]]
"""An object's texts, by their role and language."""


def read_concepts(value: Any, place: Place, facts: Facts) -> None:
    """From a whole file. It may also be one object, with a label under each code."""
    is_flat = isinstance(value, dict) and all(type(label) is str for label in value.values())
    if is_flat and not any(map(is_words, value)):
        value = [{"code": code, "label": label} for code, label in value.items()]
    _read(value, "", "", place, facts)


def _read(value: Any, owner: str, role: str, place: Place, facts: Facts) -> None:
    """The concepts in a value, which stands under a key of this role in the concept `owner`."""
    for item in value if isinstance(value, list) else [value]:
        if not isinstance(item, dict):
            continue
        # An object may name its own relation, as in {"type": "BT", "term": "Rivers"}.
        stated = (relation_of(own) for key, own in item.items() if _is_kind(key, own))
        relation, said = next(filter(None, stated), role), _by_role(item)
        id = _id(said)
        if owner and relation not in ("", "narrower") and (labels := _of(said, "label")):
            read_cell(owner, relation, labels[0] if relation == "synonyms" else id, "", facts)
            continue
        if is_concept := bool(_of(said, "label") or (_of(said, "notation") and not relation)):
            _declare(id, item, said, place, facts)
        if owner and id:
            read_cell(owner, relation or "narrower", id, "", facts)
        for key, inner in item.items():
            if is_concept:
                _read(inner, id, relation_of(key) or "", place, facts)
            else:
                _read(inner, owner, relation, place, facts)


def _declare(id: str, item: dict[str, Any], said: Texts, place: Place, facts: Facts) -> None:
    facts.declare(id, place)
    for key in (k for k, own in item.items() if type(own) is str and not known_name(k)):
        facts.note_once("keys that are not used", place, key)
    for (own, language), texts in said.items():
        for text in texts:
            read_cell(id, own, text, language, facts)


def _is_kind(key: str, value: Any) -> bool:
    return type(value) is str and key.lower().endswith(("type", "relation"))


def _by_role(item: dict[str, Any]) -> Texts:
    """Of several keys with one role, that with the best name counts."""
    said: Texts = defaultdict(list)
    named = ((known, value) for key, value in item.items() if (known := known_name(key)))
    for (name, language), value in sorted(named, key=lambda pair: RANKS[pair[0][0]]):
        taken = set(said)
        for own, text in _texts(value, language):
            if (ROLES[name], own) not in taken:
                said[ROLES[name], own].append(text)
    return said


def _texts(value: Any, language: str) -> Iterator[tuple[str, str]]:
    """Each with its language. An object has texts only if its keys are languages."""
    if isinstance(value, list):
        for item in value:
            yield from _texts(item, language)
    elif isinstance(value, dict):
        if all(key != "id" and len(language_spellings(key)) > 1 for key in value):
            for key, inner in value.items():
                yield from _texts(inner, key)
    elif value is not None and (text := " ".join(str(value).split())):
        yield language, text


def _of(said: Texts, role: str) -> list[str]:
    return [text for (own, _), texts in said.items() if own == role for text in texts]


def _id(said: Texts) -> str:
    ids = _of(said, "id")
    return [*filter(is_uri, ids), *_of(said, "notation"), *ids, *_of(said, "label"), ""][0]
