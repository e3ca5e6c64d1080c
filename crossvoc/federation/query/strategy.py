"""Search strategies: which syntax a pasted text is in, its lines, and the query they add up to."""

import re
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from crossvoc.core_vectors.term_vector import Scheme, language_of
from crossvoc.federation.query import ovid, pubmed
from crossvoc.federation.query.assembly import assembled, operands, searchable
from crossvoc.federation.query.grammar import height
from crossvoc.federation.query.lines import combines_lines, is_combination, numbered, spelt_out
from crossvoc.federation.query.tree import MAX_LINES, MAX_OPERANDS, Heading, Query, QueryNode
from crossvoc.federation.query.vendors import Vendor
from crossvoc.files.errors import UsageError
from crossvoc.sources.request import (
    NOTHING,
    AllOf,
    Condition,
    LineReference,
    Phrase,
    leaves,
    rewritten,
    simplified,
)
from crossvoc.thesauri.subheadings import without_subheading

MAX_LINE_OPERANDS = 3 * MAX_OPERANDS  # a term counts once for each of its fields
MAX_ALL_OPERANDS = 50 * MAX_OPERANDS  # in all lines together, since each line can be counted

UNREAD = {
    "the Cochrane Library": r'\[mh \^?["\w]|MeSH descriptor: ?\[',
    "Embase.com or the Cochrane Library": r"'/(?:exp|de|mj)\b|\S:(?:ti|ab),(?:ti|ab|kw)\b",
    "EBSCOhost": r'\(M[HM] "[^"]+"\)|\bTI \(.{1,400}\) OR AB \(',
    "Web of Science": r"(?:^|[\s(])(?:(?:TS|TI|AB|AK|AU|SO|PY|ALL) ?= ?[(\"]|TS=\w)",
    "Scopus": r"\b(?:TITLE-ABS(?:-KEY)?|INDEXTERMS) ?\(",
}
"""Syntaxes that are only written. As loose words they would give hits that mean nothing."""


@dataclass(frozen=True, slots=True)
class StrategyLine:
    number: int
    text: str
    tree: Any
    """A `QueryNode` in which a `LineReference` stands for an earlier line."""
    resolved: Condition
    """The same with those lines in their places."""
    operands: int
    names: frozenset[int]
    """The lines that its text refers to, also those that `tree` has to do without."""
    widened_by: frozenset[int]
    """The lines, among it and those that it uses, that had to do without a limit."""


@dataclass(frozen=True, slots=True)
class Strategy:
    lines: tuple[StrategyLine, ...]
    warnings: tuple[str, ...]

    def query(self) -> Query:
        """The last line, as far as our records can be asked it."""
        warnings = list(self.warnings)

        def searched(line: StrategyLine) -> Condition:
            tree = rewritten(line.resolved, lambda leaf: _for_our_records(leaf, warnings))
            return searchable(tree, warnings)

        trees = [searched(line) for line in self.lines]
        lines = ((str(n.number), n.text, tree) for n, tree in zip(self.lines, trees, strict=True))
        return replace(assembled([AllOf((trees[-1],))], warnings), lines=tuple(lines))


def read_strategy(
    text: str,
    schemes: Collection[Scheme],
    own_fields: Container[str],
    read_own: Callable[[str], QueryNode],
) -> Strategy | None:
    """The strategy that a text is, if it is one. `read_own` reads a line in our own language."""
    text = re.sub("[“”„«»]", '"', pubmed.from_history(text))
    unquoted = re.sub(r'"[^"\n]*"', '"x"', text)
    for name, sign in UNREAD.items():
        if re.search(sign, unquoted):
            raise UsageError(
                f"This is the syntax of {name}, which crossvoc writes but does not read. "
                "Give the strategy as for PubMed or Ovid."
            )
    is_pubmed, is_ovid = pubmed.is_pubmed(unquoted), ovid.is_ovid(unquoted)
    if not (is_pubmed or is_ovid or combines_lines(text)):
        return None
    if is_pubmed or is_ovid:
        _refuse_own_fields(unquoted, own_fields)
    vendor = Vendor(_scheme(schemes, text), schemes if isinstance(schemes, Mapping) else {})
    lines: dict[int, StrategyLine] = {}
    read: Callable[[str], object]
    if is_pubmed and not (is_ovid and ovid.has_comment(text)):
        syntax, read = "PubMed ", partial(pubmed.read_line, vendor=vendor, earlier=lines)
    elif is_ovid or "#" not in text:
        syntax, read = "Ovid ", partial(ovid.read_line, vendor=vendor)
    else:
        syntax, read = "", lambda line: read_own(line.upper() if is_combination(line) else line)
    texts = numbered(text, vendor.warnings)
    if len(texts) > MAX_LINES:
        raise UsageError(f"The strategy has {len(texts):,} lines. The limit is {MAX_LINES}.")
    for number, written in texts.items():
        try:
            lines[number] = _line(number, written, read(spelt_out(written)), lines, vendor)
        except UsageError as error:
            place = f"Line {number} of the" if len(texts) > 1 else "In the"
            raise UsageError(f"{place} {syntax}strategy: {error}") from None
    found = tuple(lines.values())
    return Strategy(found, tuple(dict.fromkeys([*vendor.warnings, *_unused(found)])))


def _refuse_own_fields(text: str, own_fields: Container[str]) -> None:
    for name in re.findall(r'(?<![^\s(])(\w[\w.-]{0,40}):[\w"(]', re.sub(r"\[[^][]*\]", "", text)):
        if name.lower() in own_fields:
            raise UsageError(
                f'"{name}:" is a field of crossvoc, in a strategy for PubMed or Ovid. '
                "Keep to one syntax."
            )


def _scheme(schemes: Collection[Scheme], text: str) -> Scheme | None:
    """The thesaurus that is named like the database's, or else the only one."""
    thesauri = sorted((scheme for scheme in schemes if not language_of(scheme)), key=len)
    names = ["emtree", "mesh"] if re.search(r"(?i)\bembase\b.{0,30}<", text) else ["mesh", "emtree"]
    named = (scheme for name in names for scheme in thesauri if name in scheme.lower())
    return next(named, thesauri[0] if len(thesauri) == 1 else None)


def _line(
    number: int, text: str, tree: object, before: Mapping[int, StrategyLine], vendor: Vendor
) -> StrategyLine:
    """Refuses a line that grows past the limits once its references are resolved."""
    count = 0
    for leaf, _ in leaves(tree):
        if isinstance(leaf, LineReference) and leaf.line not in before:
            raise UsageError(f"There is no line {leaf.line} before it.")
        count += before[leaf.line].operands if isinstance(leaf, LineReference) else operands(leaf)
    if count > MAX_LINE_OPERANDS:
        limit = f"The limit is {MAX_LINE_OPERANDS:,}."
        raise UsageError(f"It has {count:,} operands, counted once for each field. {limit}")
    if count + sum(line.operands for line in before.values()) > MAX_ALL_OPERANDS:
        raise UsageError(f"All lines together pass the limit of {MAX_ALL_OPERANDS:,} operands.")
    names = frozenset(leaf.line for leaf, _ in leaves(tree) if isinstance(leaf, LineReference))
    tree, widened_by = _never_narrower(number, tree, before, vendor)
    resolved = simplified(
        rewritten(tree, lambda n: before[n.line].resolved if isinstance(n, LineReference) else n)
    )
    height(resolved)
    return StrategyLine(number, text, tree, resolved, max(count, 1), names, widened_by)


def _never_narrower(
    number: int, tree: Any, before: Mapping[int, StrategyLine], vendor: Vendor
) -> tuple[Any, frozenset[int]]:
    """A line that loses no record through a limit that was left out, and its `widened_by`.

    Without the limit of `2 limit 1 to in process`, the line `1 not 2` would exclude everything.
    """
    widened_by = {number} if vendor.omissions else set()
    vendor.warnings += (f'The limit "{limit}" is left out.' for limit in vendor.omissions)
    vendor.omissions.clear()
    used = [(leaf, wanted) for leaf, wanted in leaves(tree) if isinstance(leaf, LineReference)]
    shared = {n for leaf, wanted in used if wanted for n in before[leaf.line].widened_by}
    if too_wide := [leaf for leaf, _ in used if not before[leaf.line].widened_by <= shared]:
        vendor.warnings += (
            f"Line {number} does not exclude line {leaf.line}, which is too wide without a limit."
            for leaf in too_wide
        )
        tree = simplified(rewritten(tree, lambda leaf: NOTHING if leaf in too_wide else leaf))
        widened_by.add(number)
    return tree, frozenset(widened_by | shared)


def _unused(lines: Sequence[StrategyLine]) -> Iterator[str]:
    used = {lines[-1].number}
    for line in reversed(lines):
        if line.number in used:
            used |= line.names
    if unused := [str(line.number) for line in lines if line.number not in used]:
        yield f"The result is the last line, which does not use line {', '.join(unused)}."


def _for_our_records(heading: QueryNode, warnings: list[str]) -> QueryNode:
    """What our records can be asked instead of a database's heading. Other leaves stay."""
    if not isinstance(heading, Heading):
        return heading
    main, subheading = without_subheading(heading.text)
    if heading.major:
        warnings.append("Records do not say which headings are major, so any use of one counts.")
    if subheading:
        warnings.append(
            f'The subheading in "{heading.text}" counts only where it is part of a label.'
        )
    if heading.scheme is None and main and "://" not in main:
        warnings.append("A heading that no thesaurus has is searched as words of subjects' labels.")
    elif main:
        return replace(heading, major=False)
    return Phrase(main or subheading, "subject")
