"""What an SRU server says of itself: its version, record formats and indexes."""

from collections.abc import Iterable
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from crossvoc.files.xml import text_of
from crossvoc.sources.servers.cql import DUBLIN_CORE
from crossvoc.sources.servers.keys import Indexes

# Names of indexes without their context set, the likeliest first. Language and genre are not
# looked up: servers differ in the values, and a wrong value would find nothing without a word.
USUAL_NAMES = {
    "any": "serverchoice anywhere all any keywords keyword all_for_ui woe",
    "title": "title tit ti",
    "author": "creator author per au",
    "year": "main_pub_date date year issued jhr jah",
    "id": "id idn ppn mms_id identifier",
    "abstract": "abstract description",
    "subject": "subject subjects",
    "publisher": "publisher",
    "isbn": "isbn",
    "issn": "issn",
    "doi": "doi",
}


@dataclass(frozen=True, slots=True)
class Explained:
    version: str = "1.2"
    record_schema: str | None = None
    indexes: Indexes = DUBLIN_CORE.model_copy(update={"language": None, "genre": None})  # noqa: RUF009
    adjacency: bool = True
    """False if its indexes list their relations, and `adj` is not among them."""


def explained(response: Element, record: Element | None) -> Explained:
    """What a server's explain response says of its version, schemas and indexes.

    `record` is the ZeeRex description inside the explain `response`.
    """
    version = text_of(response.find("{*}version"))
    if version not in ("1.1", "1.2", "2.0"):
        version = "2.0" if "oasis-open.org" in response.tag else "1.2"
    if record is None:
        return Explained(version)
    indexes = [
        ".".join(filter(None, (name.get("set"), text_of(name))))
        for index in record.iterfind(".//{*}indexInfo/{*}index")
        if index.get("search") != "false"
        for name in index.iterfind("{*}map/{*}name")
    ]
    schema = _schema(record.iterfind(".//{*}schemaInfo/{*}schema"))
    if not indexes:
        return Explained(version, schema)
    found = {role: _index(role, indexes) for role in USUAL_NAMES}
    if (found["any"] or "").lower().endswith("serverchoice"):
        found["any"] = None  # a bare term asks for it in every version
    listed = record.iterfind(".//{*}index/{*}configInfo/{*}supports[@type='relation']")
    relations = {text_of(relation).lower() for relation in listed}
    adjacency = not relations or "adj" in relations
    return Explained(version, schema, Indexes.model_validate(found), adjacency)


def _index(role: str, indexes: list[str]) -> str | None:
    usable = [name for name in indexes if name.replace(".", "_").replace("-", "_").isidentifier()]
    if role == "year":  # the dates of these sets are those of the record, not of the work
        usable = [name for name in usable if not name.startswith(("rec.", "oai."))]
    usable.sort(key=lambda name: not name.startswith(("cql.", "rec.", "dc.")))
    wanted = USUAL_NAMES[role].split()
    return next(
        (i for name in wanted for i in usable if i.lower().rpartition(".")[2] == name), None
    )


def _schema(offered: Iterable[Element]) -> str | None:
    """MARC if possible, since it says which vocabulary a subject is from."""
    described = {
        name: f"{schema.get('name', '')} {schema.get('identifier', '')} ".lower()
        for schema in offered
        if schema.get("retrieve") != "false"
        and (name := schema.get("name") or schema.get("identifier"))
    }
    for sign in ("marcxml", "marc21", "dc ", "dc-v", "oai_dc"):
        for name, description in described.items():
            if sign in description and "unimarc" not in description:
                return name
    return None
