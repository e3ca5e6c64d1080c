"""A condition as text to paste into another system."""

from collections.abc import Mapping
from typing import NamedTuple

from crossvoc.core_vectors.term_vector import Scheme
from crossvoc.sources.plugin import Server, Syntax
from crossvoc.sources.request import Condition, LineReference, rewritten, simplified
from crossvoc.sources.servers.boolean import BooleanWriter, Losses, unbracketed, unhyphenated
from crossvoc.sources.servers.cql import DUBLIN_CORE, Cql
from crossvoc.sources.servers.keys import Fields, LuceneCatalogue, SruServer, Subjects
from crossvoc.sources.servers.lucene import Lucene
from crossvoc.sources.servers.platform_writer import PlatformWriter
from crossvoc.sources.servers.platforms import PLATFORMS
from crossvoc.thesauri.thesaurus import Thesaurus

USUAL_FIELDS = Fields(
    title=("title",), authors=("author",), year=("year",), language=("language",), genre=("type",)
)
USUAL_INDEXES = {
    "abstract": "dc.description",
    "subject": "dc.subject",
    "journal": "dc.source",
    "publisher": "dc.publisher",
    "isbn": "bath.isbn",
    "issn": "bath.issn",
    "doi": "dc.identifier",
    "pmid": "dc.identifier",
}


class Rendering(NamedTuple):
    text: str
    losses: Losses
    """What the syntax could not say. Each key is a sentence that lacks its subject, `name`."""
    name: str


def render(
    lines: Mapping[int, Condition],
    syntax: Syntax,
    thesauri: Mapping[Scheme, Thesaurus],
    language: str,
    server: Server | None = None,
) -> Rendering:
    """A strategy's lines, or for a syntax that has no lines, the last with the others inside it.

    Fields have the names that `server` configures, and otherwise the usual ones.

    >>> from crossvoc.sources.request import AllOf, Not, Phrase, Prefix
    >>> query = AllOf((Phrase("sea wall", "title"), Not(Prefix("flood"))))
    >>> print(render({1: query}, "cql", {}, "en").text)
    dc.title adj "sea wall" not "flood*"
    """
    losses: Losses = {}
    lines = {number: unhyphenated(line) for number, line in lines.items()}
    if syntax in PLATFORMS:
        writer = PlatformWriter(platform=PLATFORMS[syntax], losses=losses)
        return Rendering(_numbered(lines, writer), losses, writer.platform.name)
    whole: dict[int, Condition] = {}
    for number, line in lines.items():
        inlined = rewritten(line, lambda n: whole[n.line] if isinstance(n, LineReference) else n)
        whole[number] = simplified(inlined)
    dialect = _dialect(syntax, thesauri, language, server, losses)
    text = unbracketed(dialect.write(whole[max(whole)]))
    return Rendering(text, losses, "CQL" if syntax == "cql" else "Lucene")


def _numbered(lines: Mapping[int, Condition], writer: PlatformWriter) -> str:
    """Platforms number lines themselves, so the numbers have no gaps."""
    texts: list[str] = []
    for number, line in lines.items():
        condition = simplified(line)
        for text in [writer.write(condition)] if number == max(lines) else writer.each([condition]):
            texts.append(unbracketed(text))
            writer.lines[number] = len(texts)
    if len(texts) == 1:
        return texts[0]
    return "\n".join(f"{writer.platform.reference.format(n)} {t}" for n, t in enumerate(texts, 1))


def _dialect(
    syntax: Syntax,
    thesauri: Mapping[Scheme, Thesaurus],
    language: str,
    server: Server | None,
    losses: Losses,
) -> BooleanWriter:
    # People read the result, so a concept is written once: by its label, unless it is a class.
    usual = "dc.subject" if syntax == "cql" else ""
    subjects = {scheme: Subjects(field=usual or scheme, holds="label") for scheme in thesauri}
    if isinstance(server, SruServer | LuceneCatalogue) and server.syntax == syntax:
        subjects, language = subjects | server.subjects, server.main_language(language)
    if syntax == "cql":
        named = (
            server.indexes.model_dump(exclude_none=True) if isinstance(server, SruServer) else {}
        )
        return Cql(
            thesauri=thesauri,
            language=language,
            subjects=subjects,
            losses=losses,
            indexes=DUBLIN_CORE.model_copy(update=USUAL_INDEXES | named),
            plain=isinstance(server, SruServer) and server.version == "1.1",
        )
    named = (
        server.fields.model_dump(exclude_none=True) if isinstance(server, LuceneCatalogue) else {}
    )
    return Lucene(
        thesauri=thesauri,
        language=language,
        subjects=subjects,
        losses=losses,
        fields=USUAL_FIELDS.model_copy(update=named),
        guesses_names=True,
    )
