"""What a column, a key or a tag says of a concept, by the names that people give them."""

import re
from functools import lru_cache

from crossvoc.core_vectors.text.languages import language_code
from crossvoc.files.tables import header_key
from crossvoc.thesauri.formats.facts import Fact, Facts
from crossvoc.thesauri.formats.headers import unbracketed, words_of
from crossvoc.thesauri.spelling import is_uri

_NAMES = {
    "id": "uri id iri concepturi conceptid termid identifier",
    "notation": "notation code codes classcode classmark schlüssel kode nummer",
    "label": "label preflabel preferredlabel preferredterm term descriptor heading name title "
    "bezeichnung benennung begriff deskriptor titel libellé intitulé caption description "
    "vorzugsbenennung schlagwort codetext path termname nondescriptor concept keyword",
    "synonyms": "synonyms synonym altlabel altlabels alternativelabel alternativelabels usedfor uf "
    "synonyme usefor nonpreferredterms",
    "hidden": "hidden hiddenlabel hiddenlabels",
    "broader": "broader broaderterm broaderterms bt parent parents parentcode parentid oberbegriff "
    "oberbegriffe",
    "narrower": "narrower narrowerterm narrowerterms nt children unterbegriff unterbegriffe",
    "related": "related relatedterm relatedterms rt verwandtebegriffe seealso sieheauch",
    "replaced_by": "replacedby isreplacedby use",
    "deprecated": "deprecated obsolete",
    "language": "language lang sprache",
    "level": "level ebene",
}
ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
RANKS = {name: rank for rank, name in enumerate(ROLES)}
_SEVERAL = {
    "synonyms": Fact.OTHER,
    "hidden": Fact.HIDDEN,
    "broader": Fact.BROADER,
    "related": Fact.RELATED,
    "replaced_by": Fact.REPLACED_BY,
}
_GERMAN_TAGS = {"ob": "bt", "ub": "nt", "vb": "rt", "bf": "uf", "bs": "use"}
_SEPARATOR = re.compile(r"[;|\n]")
_TAGGED = re.compile(r"(.+?)[\s_@:.(\[-]+([^\W\d_]+(?:-[A-Z]{2})?)[)\]]?")
_YES = {"true", "yes", "y", "1", "x", "ja", "wahr", "oui", "vrai"}


@lru_cache(maxsize=4096)
def known_name(header: str) -> tuple[str, str] | None:
    """The known name in a header, and its language: "label_de", "2012 NAICS Title"."""
    header = header.removeprefix("skos:")
    if header_key(header) in ROLES:
        return header_key(header), ""
    if (tagged := _TAGGED.fullmatch(header)) and len(language := language_code(tagged[2])) == 2:
        name = header_key(tagged[1])
        if ROLES.get(name) in ("label", "synonyms", "hidden") and language != "id":
            return name, language
    words = words_of(header)
    if words[1:] in (["term"], ["label"], ["name"], ["title"]) and (
        code := language_named(words[0])
    ):
        return words[1], code
    roles = [ROLES.get(word) for word in words]
    if "broader" in roles:
        return None if "label" in roles and roles[-1] not in ("id", "notation") else ("parent", "")
    return (words[-1], "") if roles and roles[-1] in ("notation", "label") else None


def language_named(word: str) -> str:
    """The code of the language that a header names in a word, or as one of the commonest codes.

    >>> [language_named(word) for word in ("French", "DE", "NO", "Art")]
    ['fr', 'de', '', '']
    """
    is_name = word in ("DE", "EN", "ES", "FR", "NL") or (len(word) > 4 and word.isalpha())
    return code if is_name and len(code := language_code(word)) == 2 else ""


@lru_cache(maxsize=4096)
def relation_of(cell: str) -> str | None:
    """The role that a tag such as BT or UF stands for."""
    key = header_key(cell)
    role = ROLES.get(_GERMAN_TAGS.get(key, key))
    return role if role == "narrower" or role in _SEVERAL else None


def read_cell(id: str, role: str, cell: str, language: str, facts: Facts) -> None:
    """Add what a cell in this role says of a concept."""
    if role in _SEVERAL:
        for value in _SEPARATOR.split(cell):
            facts.add(id, _SEVERAL[role], unbracketed(value.strip()), language)
    elif role == "narrower":
        for value in _SEPARATOR.split(cell):
            facts.add(unbracketed(value.strip()), Fact.BROADER, id)
    elif role == "label":
        facts.add(id, Fact.PREFERRED, cell, language)
    elif role == "notation" and not is_uri(cell):
        facts.add(id, Fact.NOTATION, cell)
    elif role == "id" and not is_uri(unbracketed(cell)):
        facts.add(id, Fact.IDENTIFIER if cell == id else Fact.ALIAS, cell)
    elif role == "deprecated" and cell.casefold() in _YES:
        facts.add(id, Fact.DEPRECATED)
