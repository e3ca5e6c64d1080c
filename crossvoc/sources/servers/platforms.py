"""The syntaxes of the bibliographic databases that reviewers search, as data.

In each template, `{}` is the term. A key of `fields` names the fields that one tag covers.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Platform:
    name: str
    operators: tuple[str, str, str] = ("AND", "OR", "NOT")
    reference: str = "#{}"
    """To an earlier line. A line begins with the reference to itself."""
    everything: str = ""
    quoted: str = '"{}"'
    fields: Mapping[str, str]
    tags_brackets: bool = True
    """Whether a field can be given once for a bracket of terms."""
    subjects_are_keywords: bool = True
    """Whether the tag for "subject" leaves out the headings that indexers gave."""

    wildcards: Mapping[str, str]
    """Its signs for our `*`, `?` and `#`, as far as it has them."""
    shortest_stem: int = 1
    """Letters before the first wildcard."""
    wildcards_in_quotes: bool = True

    near: str = ""
    """The operator, with `{}` for the distance. So too `before`, which keeps the order."""
    before: str = ""
    next_to: str = ""
    """The operator for neighbours in this order, if `before` is missing."""
    neighbours: int = 0
    """The distance of two words with none between them."""
    near_fields: Mapping[str, str] = field(default_factory=dict)
    """For a platform with no operator: `{0}` is a quoted pair of words, and `{1}` the distance."""

    headings: tuple[str, str, str, str] | None = None
    """Plain, exploded, major, and both. `{0}` is the label, and `{1}` the subheading."""
    subheading: str = ""
    """With `{name}`, `{code}` or `{CODE}`; so too `floating`, a subheading of any heading."""
    floating: str = ""
    subject: str = ""
    """Where a heading's label is looked for, on a platform that has no `headings`."""

    initials: str = "{} {}"
    """A surname and initials."""
    years: str = ""
    """With `{first}` and `{last}`, or the years just outside them, `{below}` and `{above}`."""
    keys: Mapping[str, str]
    """For a language, `{code}` and `{name}`."""
    genres: Mapping[str, str] = field(default_factory=dict)
    """By their names in lower case, for a platform that knows them only by codes."""


PUBMED = Platform(
    name="PubMed",
    everything="all[sb]",
    fields={
        "title abstract": "{}[tiab]",
        "any": "{}[tw]",
        "title": "{}[ti]",
        "subject": "{}[ot]",
        "author": "{}[au]",
        "journal": "{}[ta]",
        "publisher": "{}[pubn]",
    },
    tags_brackets=False,
    wildcards={"*": "*"},
    shortest_stem=4,
    near_fields={"title abstract": "{0}[tiab:~{1}]", "title": "{0}[ti:~{1}]"},
    headings=(
        '"{0}{1}"[mh:noexp]',
        '"{0}{1}"[mh]',
        '"{0}{1}"[majr:noexp]',
        '"{0}{1}"[majr]',
    ),
    subheading="/{name}",
    floating='"{name}"[sh]',
    years="{first}:{last}[dp]",
    keys={
        "language": '"{code}"[la]',
        "genre": '"{}"[pt]',
        "isbn": '"{}"[isbn]',
        "issn": '"{}"[is]',
        "doi": '"{}"[doi]',
        "pmid": '"{}"[pmid]',
    },
)

OVID = Platform(
    name="Ovid",
    operators=("and", "or", "not"),
    reference="{}",
    everything="docz.dz.",
    fields={
        "title abstract subject": "{}.ti,ab,kf.",
        "title abstract": "{}.ti,ab.",
        "title subject": "{}.ti,kf.",
        "any": "{}.mp.",
        "title": "{}.ti.",
        "abstract": "{}.ab.",
        "subject": "{}.kf.",
        "author": "{}.au.",
        "journal": "{}.jw.",
        "publisher": "{}.pb.",
    },
    wildcards={"*": "*", "?": "#", "#": "?"},
    near="adj{}",
    next_to="adj",
    neighbours=1,
    headings=('"{0}"/{1}', 'exp "{0}"/{1}', '*"{0}"/{1}', 'exp *"{0}"/{1}'),
    subheading="{code}",
    floating="{code}.fs.",
    initials='"{} {}*"',
    years="{first}:{last}.(sa_year).",
    keys={
        "language": "{name}.lg.",
        "genre": '"{}".pt.',
        "isbn": '"{}".ib.',
        "issn": '"{}".is.',
        "doi": '"{}".do.',
        "pmid": '"{}".ui.',
    },
)

EMBASE = Platform(
    name="Embase",
    quoted="'{}'",
    fields={
        "title abstract subject": "{}:ti,ab,kw",
        "title abstract": "{}:ti,ab",
        "any": "{}:ti,ab,kw,de",
        "title": "{}:ti",
        "abstract": "{}:ab",
        "subject": "{}:kw",
        "author": "{}:au",
        "journal": "{}:jt",
    },
    wildcards={"*": "*", "?": "?", "#": "$"},
    shortest_stem=2,
    near="NEAR/{}",
    before="NEXT/{}",
    neighbours=1,
    headings=("'{0}'/de", "'{0}'/exp", "'{0}'/mj", "'{0}'/exp/mj"),
    initials="'{} {}*'",
    years="[{first}-{last}]/py",
    keys={
        "language": "{name}:la",
        "genre": "'{}':it",
        "isbn": "'{}':ib",
        "issn": "'{}':is",
        "doi": "'{}':do",
        "pmid": "'{}':ui",
    },
)

COCHRANE = Platform(
    name="The Cochrane Library",
    fields={
        "title abstract subject": "{}:ti,ab,kw",
        "title abstract": "{}:ti,ab",
        "any": "{}:ti,ab,kw",
        "title": "{}:ti",
        "abstract": "{}:ab",
        "subject": "{}:kw",
        "author": "{}:au",
        "journal": "{}:so",
    },
    wildcards={"*": "*", "#": "?"},
    shortest_stem=3,
    wildcards_in_quotes=False,
    subjects_are_keywords=False,
    near="NEAR/{}",
    next_to="NEXT",
    neighbours=1,
    headings=('[mh ^"{0}"{1}]', '[mh "{0}"{1}]', '[mh ^"{0}"[mj]{1}]', '[mh "{0}"[mj]{1}]'),
    subheading="/{CODE}",
    floating="[mh /{CODE}]",
    initials='"{} {}"',
    keys={"language": "{name}:la", "genre": '"{}":pt', "doi": '"{}":doi', "pmid": '"{}":an'},
)

EBSCO = Platform(
    name="EBSCOhost",
    reference="S{}",
    subjects_are_keywords=False,
    fields={
        "any": "{}",
        "title": "TI {}",
        "abstract": "AB {}",
        "subject": "SU {}",
        "author": "AU {}",
        "journal": "SO {}",
        "publisher": "PB {}",
    },
    wildcards={"*": "*", "?": "?", "#": "#"},
    near="N{}",
    before="W{}",
    headings=('(MH "{0}{1}")', '(MH "{0}+{1}")', '(MM "{0}{1}")', '(MM "{0}+{1}")'),
    subheading="/{CODE}",
    floating='MW "{CODE}"',
    initials='"{}, {}*"',
    years="PY {first}-{last}",
    keys={
        "language": "LA {name}",
        "genre": 'PT "{}"',
        "isbn": 'IB "{}"',
        "issn": 'IS "{}"',
        "pmid": 'PM "{}"',
    },
)

WEB_OF_SCIENCE = Platform(
    name="Web of Science",
    fields={
        "title abstract subject": "TS=({})",
        "any": "TS=({})",
        "title": "TI=({})",
        "abstract": "AB=({})",
        "subject": "AK=({})",
        "author": "AU=({})",
        "journal": "SO=({})",
        "publisher": "PUBL=({})",
    },
    wildcards={"*": "*", "?": "?", "#": "$"},
    shortest_stem=3,
    near="NEAR/{}",
    subject="TS=({})",
    initials="{} {}*",
    years="PY=({first}-{last})",
    keys={
        "language": "LA=({name})",
        "genre": 'DT=("{}")',
        "isbn": 'IS=("{}")',
        "issn": 'IS=("{}")',
        "doi": 'DO=("{}")',
        "pmid": 'PMID=("{}")',
    },
)

SCOPUS = Platform(
    name="Scopus",
    operators=("AND", "OR", "AND NOT"),
    subjects_are_keywords=False,
    fields={
        "title abstract subject": "TITLE-ABS-KEY({})",
        "title abstract": "TITLE-ABS({})",
        "any": "TITLE-ABS-KEY({})",
        "title": "TITLE({})",
        "abstract": "ABS({})",
        "subject": "KEY({})",
        "author": "AUTHOR-NAME({})",
        "journal": "SRCTITLE({})",
        "publisher": "PUBLISHER({})",
    },
    wildcards={"*": "*", "?": "?"},
    near="W/{}",
    before="PRE/{}",
    subject="INDEXTERMS({})",
    initials="{}, {}",
    years="(PUBYEAR > {below} AND PUBYEAR < {above})",
    keys={
        "language": "LANGUAGE({name})",
        "isbn": 'ISBN("{}")',
        "issn": 'ISSN("{}")',
        "doi": 'DOI("{}")',
        "pmid": 'PMID("{}")',
    },
    genres={
        name: f"DOCTYPE({code})"
        for code, names in {
            "ar": "article, journal article",
            "bk": "book",
            "ch": "chapter, book chapter",
            "cp": "conference paper",
            "ed": "editorial",
            "er": "erratum, published erratum",
            "le": "letter",
            "no": "note",
            "re": "review",
        }.items()
        for name in names.split(", ")
    },
)

PLATFORMS = {
    "pubmed": PUBMED,
    "ovid": OVID,
    "embase": EMBASE,
    "cochrane": COCHRANE,
    "ebsco": EBSCO,
    "wos": WEB_OF_SCIENCE,
    "scopus": SCOPUS,
}
