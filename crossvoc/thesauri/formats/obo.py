"""Concepts from the terms of an ontology in the OBO flat file format."""

import re

from crossvoc.files.members import Member
from crossvoc.thesauri.formats.facts import Fact, Facts

_FACTS = {
    "name": Fact.PREFERRED,
    "alt_id": Fact.ALIAS,
    "is_a": Fact.BROADER,
    "replaced_by": Fact.REPLACED_BY,
    "is_obsolete": Fact.DEPRECATED,
}
_QUOTED = re.compile(r'"((?:\\.|[^"\\])*+)"\s*(\w*)')
_BEFORE_A_REMARK = re.compile(r"(?:\\.|(?!\s!|\s\{[^{}=]*=).)*+")


def read_concepts(member: Member, facts: Facts) -> None:
    """A synonym that is not exact names another concept, so it is only counted."""
    id, is_term = "", False
    for number, line in member.lines():
        tag, _, value = map(str.strip, line.partition(":"))
        if tag.startswith("["):
            id, is_term = "", tag.lower().startswith("[term]")
        elif tag == "id" and is_term and (id := _text(value)):
            facts.declare(id, member.place(number))
            facts.add(id, Fact.NOTATION, id)
            facts.add(id, Fact.ALIAS, f"http://purl.obolibrary.org/obo/{id.replace(':', '_')}")
        elif id and tag == "relationship":
            relation, _, other = _text(value).partition(" ")
            facts.add(id, Fact.BROADER if relation == "part_of" else Fact.RELATED, other)
        elif id and tag.endswith("synonym") and (quoted := _QUOTED.match(value)):
            if quoted[2] == "EXACT" or tag == "exact_synonym":
                facts.add(id, Fact.OTHER, _unescaped(quoted[1]))
            else:
                facts.notes.add("synonyms that are not exact", member.place(number), quoted[1])
        elif id and tag in _FACTS and (text := _text(value)) != "false":
            facts.add(id, _FACTS[tag], text)


def _text(value: str) -> str:
    """Without the qualifiers in braces, and the comment after an exclamation mark."""
    found = _BEFORE_A_REMARK.match(value)
    return _unescaped(found[0] if found else value).strip()


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nWt" else escape[1], text)
