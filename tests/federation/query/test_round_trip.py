"""A tree that is written with no loss named, and read back, finds the same records."""

import random
import re
from functools import cache

import pytest

from crossvoc.federation.query import Heading, parse, written
from crossvoc.federation.query.cql import parse_cql
from crossvoc.sources.request import (
    AllOf,
    AnyOf,
    Equals,
    Near,
    Not,
    Phrase,
    Prefix,
    Wildcard,
    Years,
    in_field,
    rewritten,
)
from crossvoc.sources.servers.boolean import Descriptor
from crossvoc.sources.servers.syntax import render

WORDS = ["tumor", "tumour", "tumors", "woman", "women", "salt", "salty", "or", "2", "exp", "ti"]
FIELDS = ["title", "abstract", "subject", "journal"]
ABOVE = {"Wounds and Injuries": ["Burns"], "Burns": [], "Lung Diseases, Obstructive": []}
_draw = random.Random(1)
RECORDS = [
    {
        **{field: tuple(_draw.choices(WORDS, k=5)) for field in FIELDS},
        "year": _draw.randint(2000, 2005),
        "language": _draw.choice(["en", "de"]),
        "heading": _draw.choice(list(ABOVE)),
    }
    for _ in range(60)
]


@cache
def spans(node, words):
    """Where in the words a leaf stands, by brute force."""
    if isinstance(node, AnyOf):
        return [span for part in node.parts for span in spans(part, words)]
    if isinstance(node, Near):
        found = spans(node.parts[0], words)
        for part in node.parts[1:]:
            found = [
                (start, end)
                for start, end in spans(part, words)
                for a, b in found
                if 0 <= start - b <= node.slop or (not node.ordered and 0 <= a - end <= node.slop)
            ]
        return found
    text = (
        node.pattern if isinstance(node, Wildcard) else node.text + "*" * isinstance(node, Prefix)
    )
    pattern = text.replace("?", r"\w").replace("#", r"\w?").replace("*", r"\w*")
    size = len(text.split())
    starts = range(len(words) - size + 1)
    return [
        (at, at + size) for at in starts if re.fullmatch(pattern, " ".join(words[at : at + size]))
    ]


def meets(record, node):
    match node:
        case AllOf(parts) | AnyOf(parts):
            return (all if isinstance(node, AllOf) else any)(meets(record, p) for p in parts)
        case Not(part):
            return not meets(record, part)
        case Years(first, last):
            return (first or 0) <= record["year"] <= (last or 9999)
        case Equals(key, value):
            return record[key] == value
        case Heading(_, label, explode):
            return record["heading"] in [label, *ABOVE[label] * explode]
    return any(spans(node, record[f]) for f in (FIELDS if node.field == "any" else [node.field]))


def found(node):
    return [at for at, record in enumerate(RECORDS) if meets(record, node)]


def word(draw):
    masked = [
        Prefix("tumo"),
        Prefix("salt"),
        *map(Wildcard, ["tumo#r", "wom?n", "tumo*r", "salt#"]),
    ]
    return draw.choice([*map(Phrase, WORDS), *masked])


def tree(draw, depth, headings):
    if depth and draw.random() < 0.7:
        parts = tuple(tree(draw, depth - 1, headings) for _ in range(draw.randint(2, 3)))
        return draw.choice(
            [AllOf(parts), AnyOf(parts), AnyOf(parts), AllOf((parts[0], Not(parts[1])))]
        )
    if draw.random() < 0.25:
        heading = Heading("mesh", draw.choice(list(ABOVE)), draw.random() < 0.5)
        filters = [
            Years(2002, None),
            Years(None, 2003),
            Years(2001, 2004),
            Equals("language", "de"),
        ]
        return draw.choice([*filters, Not(word(draw)), *[heading] * 4 * headings])
    pair = (word(draw), draw.choice([word(draw), AnyOf((word(draw), word(draw)))]))
    near = Near(pair, draw.randint(0, 2), draw.random() < 0.4)
    leaf = draw.choice([word(draw), word(draw), Phrase(" ".join(draw.sample(WORDS, 2))), near])
    fields = draw.choice([["any"], ["title"], ["title", "abstract"], ["journal"], FIELDS[:3]])
    return AnyOf(tuple(in_field(leaf, field) for field in fields))


def described(leaf):
    return Descriptor(leaf.text, explode=leaf.explode) if isinstance(leaf, Heading) else leaf


@pytest.mark.parametrize("syntax", ["crossvoc", "pubmed", "ovid", "cql"])
def test_writing_and_reading_back_finds_the_same_records(syntax):
    draw, telling = random.Random(syntax), 0
    for _ in range(250):
        query = tree(draw, 2, headings=syntax != "cql")
        if syntax == "crossvoc":
            text = written(query)
        else:
            text, losses, _ = render({1: rewritten(query, described)}, syntax, {}, "en")
            if any(losses.values()):
                continue
        back = (parse_cql if syntax == "cql" else parse)(text, ["mesh"]).condition
        assert found(back) == found(query), text
        telling += 0 < len(found(query)) < len(RECORDS)
    assert telling > 50
