"""What `crossvoc mappings` prints for people."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from crossvoc import federation
from crossvoc.cli import terminal

if TYPE_CHECKING:
    from rich.console import RenderableType


def name(term: federation.Named) -> str:
    return " ".join(dict.fromkeys(filter(None, (term.scheme.upper(), term.notation, term.label))))


def concept(page: federation.ConceptPage) -> Iterator[RenderableType]:
    yield terminal.text(name(page.concept), "bold")
    rows = (
        [
            *(name(each.target), _status(each), f"{each.weight:.2f}", each.evidence),
            next((example.title for example in each.examples), ""),
        ]
        for each in page.mappings
    )
    yield terminal.table(["Leads to", "Status", ">Weight", "Evidence", "For example"], rows)


def queue(found: federation.Queue) -> Iterator[RenderableType]:
    rows = (
        [
            *(name(each.source), name(each.target), _status(each), f"{each.weight:.2f}"),
            *(f"{each.affected:,}", each.evidence),
        ]
        for each in found.mappings
    )
    if found.mappings:
        yield terminal.table(["From", "To", "Status", ">Weight", ">Affects", "Evidence"], rows)
    yield f"{found.open:,} open, {found.accepted:,} accepted, {found.rejected:,} rejected."
    if found.next is not None:
        yield f"Go on with --start {found.next}."
    if found.concepts_left_out:
        left = federation.counted(found.concepts_left_out, "less used concept")
        yield f"What was learned for {left} is left out. Raise --concepts, or filter."


def branch(found: federation.Branch) -> RenderableType:
    rows = (
        [name(each), f"{each.narrower:,}" * bool(each.narrower), f"{each.records:,}"]
        for each in found.concepts
    )
    return terminal.table(["Concept", ">Narrower", ">Own records"], rows)


def decisions(made: Sequence[federation.Decision]) -> RenderableType:
    rows = (
        [
            "rejected" if each.rejected else f"accepted as {each.relation or 'close'}",
            *(name(each.source), "->", name(each.target), _signature(each)),
            "" if each.in_force else "not in force: a thesaurus has lost the concept",
        ]
        for each in made
    )
    return terminal.table([""] * 6, rows)


def subject_decisions(made: Sequence[federation.SubjectDecision]) -> RenderableType:
    rows = (
        [
            *("confirmed" if each.confirmed else "refused", f"{each.source}:{each.id}"),
            *(name(each.subject), _signature(each)),
            "" if each.in_force else "not in force: the record or the concept is gone",
        ]
        for each in made
    )
    return terminal.table([""] * 5, rows)


def subjects(found: Sequence[federation.InferredSubject]) -> RenderableType:
    def said(made: federation.SubjectDecision | None) -> str:
        return f"{'confirmed' if made.confirmed else 'refused'} {_signature(made)}" if made else ""

    rows = ([name(each), f"{each.probability:.2f}", said(each.decision)] for each in found)
    return terminal.table(["Inferred subject", ">Probability", "Decision"], rows)


def other_ways(found: federation.OtherWays) -> Iterator[RenderableType]:
    if found.total:
        records = federation.counted(found.total, "record")
        yield f"A search for the source still finds {records} with the target:"
        rows = ([f"{each.source}:{each.id}", each.title, each.why] for each in found.records)
        yield terminal.table([""] * 3, rows)
    if found.mappings:
        yield "The target is still reached from:"
        rows = ([name(each.target), _status(each)] for each in found.mappings)
        yield terminal.table([""] * 2, rows)


def _status(mapping: federation.Mapped) -> str:
    return f"{mapping.status} {mapping.relation or ''}"


def _signature(made: federation.Signed) -> str:
    who = f"by {made.reviewer}" * bool(made.reviewer)
    when = f"on {made.time[:10]}" * bool(made.time)
    return f"{who} {when}".strip() + f": {made.comment}" * bool(made.comment)


def findings(audit: federation.Audit, limit: int) -> Iterator[RenderableType]:
    yield terminal.text(f"{audit.source} -> {audit.target}", "bold")
    checked = federation.counted(audit.checked, "curated mapping")
    yield f"The records contradict {len(audit.contradicted):,} of {checked} that they can check."
    if audit.contradicted:
        doubts = (
            [
                *(name(each.source), f"{each.relation}: {name(each.target)}"),
                *(f"{each.records:,} of {each.of:,}", name(each.instead), each.instead_records),
            ]
            for each in audit.contradicted[:limit]
        )
        yield terminal.table(["Concept", "Curated", ">Records", "Commonest", ">Records"], doubts)
    if audit.unmapped:
        gaps = (
            [
                *(name(gap.source), f"{gap.records:,}", name(best.target) if best else ""),
                f"{best.records:,} of {best.of:,}" if best and best.of else "",
            ]
            for gap in audit.unmapped
            for best in [gap.suggestion]
        )
        yield ""
        yield terminal.table(["No curated mapping", ">Records", "Learned", ">Records"], gaps)
    yield ""
