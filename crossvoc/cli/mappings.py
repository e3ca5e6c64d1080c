"""`crossvoc mappings`"""

from __future__ import annotations

from typing import Annotated, Literal

from typer import Argument, Option, Typer

from crossvoc import federation
from crossvoc.cli import mapping_reports as reports
from crossvoc.cli import options, terminal

LinkFormat = Literal["sssom", "skos", "jskos", "csv"]
From = Annotated[str, Option("--from", metavar="SCHEME", help="The source's scheme.")]
To = Annotated[str, Option("--to", metavar="SCHEME", help="The target's scheme.")]
Source = Annotated[str, Argument(metavar="SOURCE", help="A label, notation or URI; or a word.")]
Target = Annotated[str, Argument(metavar="TARGET", help="Likewise.")]
Relation = Annotated[
    Literal["exact", "close", "broad", "narrow", "related"] | None,
    Option(
        "--relation",
        case_sensitive=False,
        help="What the target is to the source. By default as curated, or else close.",
    ),
]
Reviewer = Annotated[
    str | None,
    Option(metavar="NAME", envvar="CROSSVOC_REVIEWER", help="Who decides. By default, your login."),
]
Comment = Annotated[str, Option(metavar="TEXT", help="Why.", show_default=False)]
Concepts = Annotated[list[str] | None, Option(metavar="CONCEPT", help="May be repeated.")]

mappings = Typer(
    no_args_is_help=True, help="Review, export and audit mappings and inferred subjects."
)


@mappings.command()
def show(
    concept: Annotated[str, Argument(metavar="CONCEPT", help="A label, notation or URI.")],
    scheme: From,
    format: options.TableOrJson = "table",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Print where a concept leads, with the evidence."""
    page = federation.Federation.open(config, store).review.concept(scheme, concept)
    if format == "json":
        terminal.write_json(page)
    else:
        terminal.show(*reports.concept(page))


@mappings.command()
def browse(
    scheme: From,
    below: Annotated[
        str | None, Argument(metavar="[CONCEPT]", help="By default, the top of the thesaurus.")
    ] = None,
    limit: options.Limit = 100,
    offset: Annotated[int, Option(metavar="N", min=0, help="Skip this many concepts.")] = 0,
    format: options.TableOrJson = "table",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Print the top concepts of a thesaurus, or those directly below one."""
    review = federation.Federation.open(config, store).review
    found = review.browse(scheme, below, offset=offset, limit=limit)
    if format == "json":
        terminal.write_json(found)
        return
    terminal.show(reports.branch(found) if found.concepts else "There are no concepts here.")
    if offset + limit < found.total:
        terminal.tell(f"Of {found.total:,} concepts. Go on with --offset {offset + limit}.")


@mappings.command()
def queue(
    from_: From,
    to: To,
    status: Annotated[
        Literal["open", "accepted", "rejected", "decided", "all"], Option(help="Which to list.")
    ] = "open",
    basis: Annotated[Literal["learned", "curated"] | None, Option(help="Only these.")] = None,
    text: Annotated[
        str, Option(metavar="WORDS", help="Only concepts whose labels or notation hold these.")
    ] = "",
    below: Annotated[
        str | None, Option(metavar="CONCEPT", help="Only this one and those under it.")
    ] = None,
    min_affected: Annotated[
        int, Option(metavar="N", min=0, help="Only mappings that affect so many records.")
    ] = 0,
    part: Annotated[str, Option(metavar="K/N", help="2/3 is the second of three shares.")] = "1/1",
    concepts: Annotated[
        int, Option(metavar="N", min=0, help="Learned mappings for so many of the most used.")
    ] = 1000,
    start: Annotated[int, Option(metavar="N", min=0, help="A position in the queue.")] = 0,
    limit: options.Limit = 20,
    format: Annotated[
        Literal["table", "json", "sssom", "skos", "jskos", "csv"],
        Option(case_sensitive=False, help="The last four print the whole queue as a concordance."),
    ] = "table",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """List the mappings between two thesauri, those most worth a decision first."""
    opened = federation.Federation.open(config, store)
    number, parts = (int(each) if each.isdecimal() else 0 for each in part.partition("/")[::2])
    filters: federation.QueueFilters = {
        "status": status,
        "basis": basis,
        "text": text,
        "below": below,
        "min_affected": min_affected,
        "part": (number, parts),
        "concepts": concepts,
    }
    review = opened.review
    if format == "json":
        terminal.write_json(review.queue(from_, to, start=start, limit=limit, **filters))
    elif format == "table":
        terminal.show(*reports.queue(review.queue(from_, to, start=start, limit=limit, **filters)))
    else:
        terminal.write(review.written(review.queued_links(from_, to, **filters), format))
    terminal.warn(opened.warnings())


@mappings.command()
def accept(
    source: Source,
    target: Target,
    from_: From,
    to: To,
    relation: Relation = None,
    reviewer: Reviewer = None,
    comment: Comment = "",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Confirm a mapping, or add one. It then counts as a curated one does."""
    review = federation.Federation.open(config, store).review
    pair = (from_, source), (to, target)
    made = review.decide("accept", *pair, relation=relation, reviewer=reviewer, comment=comment)
    terminal.show(reports.decisions(made))


@mappings.command()
def reject(
    source: Source,
    target: Target,
    from_: From,
    to: To,
    reviewer: Reviewer = None,
    comment: Comment = "",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Remove a mapping, whichever method gives it."""
    review, pair = federation.Federation.open(config, store).review, ((from_, source), (to, target))
    terminal.show(
        reports.decisions(review.decide("reject", *pair, reviewer=reviewer, comment=comment))
    )
    terminal.show(*reports.other_ways(review.other_ways(*pair)))


@mappings.command()
def correct(
    source: Source,
    wrong: Annotated[str, Argument(metavar="WRONG", help="The target to reject.")],
    right: Annotated[str, Argument(metavar="RIGHT", help="The target to accept.")],
    from_: From,
    to: To,
    relation: Relation = None,
    reviewer: Reviewer = None,
    comment: Comment = "",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Reject one target, and accept another."""
    review, pair = federation.Federation.open(config, store).review, ((from_, source), (to, wrong))
    made = review.decide(
        "reject", *pair, relation=relation, instead=right, reviewer=reviewer, comment=comment
    )
    terminal.show(reports.decisions(made))
    terminal.show(*reports.other_ways(review.other_ways(*pair)))


@mappings.command()
def undo(
    source: Source,
    target: Target,
    from_: From,
    to: To,
    reviewer: Reviewer = None,
    comment: Comment = "",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Take back the last change to a pair, and bring back what it replaced."""
    review = federation.Federation.open(config, store).review
    back = review.decide("undo", (from_, source), (to, target), reviewer=reviewer, comment=comment)
    terminal.show(reports.decisions(back) if back else "The pair is undecided again.")


@mappings.command()
def forget(
    source: Source,
    target: Target,
    from_: From,
    to: To,
    reviewer: Reviewer = None,
    comment: Comment = "",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Leave a pair undecided, whatever was decided before."""
    review = federation.Federation.open(config, store).review
    review.decide("forget", (from_, source), (to, target), reviewer=reviewer, comment=comment)
    terminal.show("The decision is taken back.")


@mappings.command("list")
def list_decisions(
    subjects: Annotated[
        bool, Option("--subjects", help="Those on records' subjects, not on mappings.")
    ] = False,
    format: options.TableOrJson = "table",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Print all decisions."""
    review = federation.Federation.open(config, store).review
    if format == "json":
        terminal.write_json(review.subject_decisions() if subjects else review.decisions())
    elif subjects and (verdicts := review.subject_decisions()):
        terminal.show(reports.subject_decisions(verdicts))
    elif not subjects and (made := review.decisions()):
        terminal.show(reports.decisions(made))
    else:
        terminal.show("There are no decisions yet.")


@mappings.command()
def subjects(
    record: Annotated[str, Argument(metavar="SOURCE:ID", help="As `crossvoc search` shows it.")],
    to: Annotated[
        str | None, Option("--to", metavar="SCHEME", help="The thesaurus of the concepts.")
    ] = None,
    confirm: Concepts = None,
    refuse: Concepts = None,
    undo: Concepts = None,
    min_probability: options.MinProbability = options.CUT,
    reviewer: Reviewer = None,
    comment: Comment = "",
    format: options.TableOrJson = "table",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Print a record's inferred subjects, after confirming or refusing some, or undoing that."""
    review, (source, id) = federation.Federation.open(config, store).review, options.address(record)
    verdicts: dict[federation.SubjectVerdict, list[str] | None]
    verdicts = {"undo": undo, "confirm": confirm, "refuse": refuse}
    asked = [(verdict, concept) for verdict, own in verdicts.items() for concept in own or ()]
    if to:
        for concept in [None, *(concept for _, concept in asked)]:
            review.browse(to, concept, limit=0)  # refuses a wrong name before anything is decided
        for verdict, concept in asked:
            review.decide_subject(
                verdict, source, id, (to, concept), reviewer=reviewer, comment=comment
            )
    elif asked:
        raise federation.UsageError("Name the thesaurus of the concepts with --to.")
    found = review.subjects(source, id, min_probability=min_probability)
    found = [each for each in found if each.scheme.lower() == (to or each.scheme).lower()]
    if format == "json":
        terminal.write_json(found)
    else:
        terminal.show(reports.subjects(found) if found else "No subject is inferred for it.")


@mappings.command()
def export(
    from_: From,
    to: To,
    format: Annotated[
        LinkFormat, Option(case_sensitive=False, help="skos is Turtle; jskos, JSON Lines.")
    ] = "sssom",
    limit: Annotated[
        int, Option(metavar="N", min=0, help="Learned mappings for each concept, at most.")
    ] = 3,
    min_confidence: Annotated[
        float, Option(metavar="X", min=0, max=1, help="Leave out weaker learned mappings.")
    ] = 0.1,
    min_records: Annotated[
        int | None,
        Option(
            metavar="N",
            min=0,
            help="Leave out those that fewer records bear out. By default 1, or 0 if no record "
            "has both schemes.",
        ),
    ] = None,
    methods: options.Methods = None,
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """Print the concordance from one thesaurus to another, with confidence and evidence."""
    opened = federation.Federation.open(config, store)
    links = opened.review.concordance(
        from_,
        to,
        methods=federation.split_names(methods),
        limit=limit,
        min_confidence=min_confidence,
        min_records=min_records,
    )
    terminal.write(opened.review.written(links, format))
    terminal.warn(opened.warnings())
    concepts = federation.counted(len({link.source for link in links}), "concept")
    terminal.tell(f"{federation.counted(len(links), 'mapping')} for {concepts}.")


@mappings.command()
def audit(
    from_: Annotated[
        str | None, Option("--from", metavar="SCHEME", help="By default, every concordance.")
    ] = None,
    to: Annotated[str | None, Option("--to", metavar="SCHEME", help="The other thesaurus.")] = None,
    limit: options.Limit = 20,
    format: options.TableOrJson = "table",
    config: options.Config = options.DEFAULT_CONFIG,
    store: options.Store = None,
) -> None:
    """List curated mappings that the records contradict, and frequent concepts that have none."""
    opened = federation.Federation.open(config, store)
    audits = opened.review.audit(from_, to, limit=limit)
    if format == "json":
        terminal.write_json(audits)
    else:
        terminal.show(*[part for each in audits for part in reports.findings(each, limit)][:-1])
    terminal.warn(opened.warnings())
