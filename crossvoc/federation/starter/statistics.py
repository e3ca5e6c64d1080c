"""Files of series in a first configuration: which make one source, and which use a thesaurus."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from crossvoc.core_vectors.text.analysis import words
from crossvoc.federation.starter.linking import FoundThesauri, name_of
from crossvoc.federation.starter.recognition import Finding
from crossvoc.files.tables import header_key
from crossvoc.thesauri.formats.headers import words_of
from crossvoc.thesauri.thesaurus import Thesaurus

FEW_SOURCES = 6  # past this, agencies with a single file share one source
KNOWN = 0.9  # the share of a dimension's codes that a thesaurus must know, if nothing else tells
AGREEING = 0.5  # the share that is enough where the name of the dimension, or its labels, agree
SEVERAL = 3  # codes of three or more characters that do not all fit a thesaurus by chance
SHARED = "statistics"


def tied_thesauri(finding: Finding, vocabularies: FoundThesauri) -> dict[str, str]:
    """The thesaurus of each dimension for which the evidence is strong."""
    labels: dict[str, dict[str, str]] = {}
    places = set()
    for record in finding.records:
        series = record.as_series()
        for name, (code, label) in series.dimensions.items():
            labels.setdefault(name, {})[code] = label
        places |= {name for name, position in series.positions.items() if position.place}
    tied = {}
    for name, known in labels.items():
        shares = {
            scheme: _support(thesaurus, known, _is_named(name, scheme), name in places)
            for scheme, thesaurus in vocabularies.known.items()
        }
        best = max(shares, key=shares.__getitem__, default="")
        if scheme := vocabularies.named(name) or (best if shares.get(best) else None):
            tied[name] = scheme
    return tied


def _is_named(dimension: str, scheme: str) -> bool:
    """Whether a dimension is named after a thesaurus, as "nace_r2" is after "nace"."""
    return header_key(scheme) in words_of(dimension)


def _support(thesaurus: Thesaurus, labels: Mapping[str, str], named: bool, places: bool) -> float:
    """The share of the codes that the thesaurus knows, or 0 if that may be chance."""
    found = {code: ids[0] for code in labels if (ids := thesaurus.resolve(code))}
    share = len(found) / len(labels)
    theirs = {
        code: {word for names in thesaurus[id].labels.values() for word in _words(" ".join(names))}
        for code, id in found.items()
    }
    stated = [(_words(labels[code] or code), theirs[code]) for code in found if theirs[code]]
    labelled = [(own, other) for own, other in stated if own]
    agreeing = sum(2 * len(own & other) >= len(own) for own, other in labelled)
    if agreeing and agreeing >= AGREEING * len(labels):
        enough = any(labels.values()) or len(found) >= SEVERAL
    elif any(labels.values()) and labelled and not named:
        enough = False  # the same codes mean something else there
    else:
        telling = sum(len(re.sub(r"\W", "", code)) > 2 for code in found)
        enough = share >= AGREEING if named else share >= KNOWN and telling >= SEVERAL
    return share if enough and (not places or agreeing or named) else 0.0


def _words(label: str) -> set[str]:
    return {word for word in words(label) if len(word) > 3 and not word.isdecimal()}


def grouped(findings: Sequence[Finding], settings: Sequence[object]) -> list[Finding]:
    """One finding for each agency, unless its files need other `settings` or share an id."""
    agencies = [name_of(_agency(finding) or SHARED) for finding in findings]
    if len(counts := Counter(agencies)) > FEW_SOURCES:
        agencies = [name if counts[name] > 1 else SHARED for name in agencies]
    groups: list[tuple[str, object, list[Finding]]] = []
    for finding, agency, own in zip(findings, agencies, settings, strict=True):
        for name, shared, members in groups:
            if (name, shared) == (agency, own) and all(finding.joins(m) for m in members):
                members.append(finding)
                break
        else:
            groups.append((agency, own, [finding]))
    return [_merged(name, members) for name, _, members in groups]


def _agency(finding: Finding) -> str:
    agency = finding.records[0].as_series().citation.agency
    return re.sub(r"^U\.S\. | ?\(.*", "", agency) if len(agency.split()) < 7 else ""


def _merged(name: str, members: list[Finding]) -> Finding:
    """One finding for several files. A lone file with no agency keeps its own name."""
    return Finding(
        list(dict.fromkeys(path for member in members for path in member.paths)),
        "series",
        records=[record for member in members for record in member.records],
        name=name if name != SHARED else _agency(members[0]) if len(members) == 1 else name,
        parts=members,
    )
