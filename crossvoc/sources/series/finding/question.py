"""What a question asks of a series: places, periods, a frequency, a flow of trade, and words."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from typing import Literal

from crossvoc.core_vectors.text.analysis import analyzer, unaccented
from crossvoc.files.errors import InputError, Place
from crossvoc.files.patterns import regex
from crossvoc.sources.observations import periods
from crossvoc.sources.series.finding.gazetteer import LONGEST_NAME, Gazetteer
from crossvoc.sources.series.finding.index import SeriesIndex
from crossvoc.sources.series.finding.labels import RELATOR_OF, with_plain_ages

Role = Literal["word", "place", "partner", "period", "frequency", "flow", "count", "relator"]

LANGUAGES = ("en", "de", "fr", "es")
"""Those that a question's function words can tell."""
FLOWS = {
    "export": r"export(?:s|e|en|ed|ing|ations?|aciones|e?)|ausfuhr(?:en)?",
    "import": r"import(?:s|e|en|ed|ing|ations?|aciones|e?)|einfuhr(?:en)?",
}
# These speak of trade only beside a partner, or "abroad".
_TRADE_VERBS = {
    "export": r"sells?|sold|selling|sales?|ships?|shipped|shipments?|verkauf\w*|vend\w*|ventes?",
    "import": r"buys?|bought|buying|purchase[sd]?|kauf\w*|achet\w*|achats?",
}
_MEASURES = "preise?|kosten|quote|produktion|erzeugung|verbrauch|ausgaben|zahl"
_ABROAD = r"abroad|overseas|ausland|etranger"
_ORIGIN, _DESTINATION, _WITH = (
    "from aus von depuis provenance",
    "to nach vers en au aux",
    "with mit avec",
)
_EACH = r"(?:per|by|each|every|a|pro|je|par)"
_PHRASES: dict[tuple[Role, str], str] = {
    (
        "frequency",
        "annual",
    ): rf"annual(?:ly)?|yearly|jahrlich\w*|annuel\w*|{_EACH} (?:year|jahr|an|annee)",
    ("frequency", "quarterly"): r"quarterly|vierteljahrlich\w*|quartalsweise|trimestriel\w*|"
    rf"{_EACH} (?:quarter|quartal|trimestre)",
    ("frequency", "monthly"): rf"monthly|monatlich\w*|mensuel\w*|{_EACH} (?:month|monat|mois)",
    (
        "frequency",
        "weekly",
    ): rf"weekly|wochentlich\w*|hebdomadaires?|{_EACH} (?:week|woche|semaine)",
    (
        "frequency",
        "daily",
    ): rf"daily|taglich\w*|quotidien\w*|journalier\w*|{_EACH} (?:day|tag|jour)",
    ("count", ""): r"how many|numbers? of|wie ?viele|anzahl|zahl der|combien(?: de)?|nombre d[e']",
    (
        "word",
        "per head",
    ): r"(?:per|pro|je|par) (?:capita|head|person|inhabitant|kopf|einwohner|habitant|tete)",
    **{("flow", flow): words for flow, words in FLOWS.items()},
}
_WORD = regex(r"(?:\w\.){2,}|\b\w&\w\b|%|\d+(?:[-/.]\w+)*|\b[cdlCDL]['’](?=\w)|[^\W_]+(?:['’]s\b)?")
_SPAN = regex(r"(\d{4})(?:-|\.\.)(\d{4})")
_SINCE = regex(r"(?i)(?:since|seit|depuis) ((?:19|20)\d\d)")
_LAST_YEARS = regex(
    r"(?i)(?:last|past|letzten?) (\d\d?) (?:years|jahren?)|(\d\d?) derni.res ann.es"
)
_WITH_A_YEAR = regex(r"(?i)\b(?:1[89]|2[01])\d\d(?:\b|[a-z])|^(?:q[1-4] |h[12] |fy)\d\d$")
_VERSUS = regex(
    r"(?i)vs|versus|compared?|comparison|vergleich|verglichen|gegen(?:[uü]ber)?|comparé"
)
_EITHER = "and or und oder et ou"
_LONGEST_PHRASE, _LONGEST_PERIOD = 3, 4  # words


@dataclass(frozen=True, slots=True)
class Clause:
    """One thing that a question asks for, in one or several of its words."""

    role: Role
    text: str
    start: int
    end: int
    """Its place among the question's words."""
    value: str = ""
    """A period as in SDMX, a frequency, or one of `FLOWS`."""
    sites: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Question:
    words: Sequence[str]
    language: str
    clauses: Sequence[Clause]

    def of(self, *roles: Role) -> list[Clause]:
        return [clause for clause in self.clauses if clause.role in roles]

    def compares(self, role: Role) -> bool:
        """Whether it asks for each of several clauses of one role, as "France and Spain" does."""
        return _compares(self.clauses, self.words, role)

    @property
    def period(self) -> str:
        """The latest that it names. A span of years is written 2010/2015."""
        return max((clause.value for clause in self.of("period")), default="")

    @property
    def subject(self) -> str:
        """The question's words without those of place and time."""
        apart = self.of("place", "partner", "period", "frequency")
        gone = {at for clause in apart for at in range(clause.start, clause.end)}
        kept = [
            at
            for clause in self.clauses
            for at in range(clause.start, clause.end)
            if at not in gone
        ]
        between = range(min(kept, default=0), max(kept, default=-1) + 1)
        return " ".join(self.words[at] for at in between if at not in gone).replace("' ", "'")


def read_question(text: str, language: str, index: SeriesIndex) -> Question:
    """Parse a query into the words, places, periods and so on that it asks for.

    `language` holds unless the text has more function words of another.
    """
    words = [
        re.sub(r"['’]s$", "", word).replace("’", "'")
        for word in _WORD.findall(with_plain_ages(text))
    ]
    # "car" and "die" are function words in French and German, and things in English.
    open_ = [word.lower() for word in words if not (word.isupper() or index.lexicon.knows(word))]
    told = max(
        (language, *LANGUAGES), key=lambda code: sum(not analyzer(code).stem(w) for w in open_)
    )
    empty = {word for word in map(str.lower, words) if not analyzer(told).stem(word)}
    empty -= {w.lower() for w in words if w.istitle() and len(w) > 2 and _is_label(w, index)}
    empty |= {word.lower() for word in words if _VERSUS.fullmatch(word)}
    clauses, at = [], 0
    while at < len(words):
        found = _longest(words, at, index.gazetteer, empty)
        clauses += found
        at = found[0].end if found else at + 1
    plain = list(map(unaccented, words))
    if any(a.start == b.start and a.text + b.text == words[a.start] for a, b in pairwise(clauses)):
        told = "de"  # only it writes such compounds
    return Question(words, told, _with_partner(_with_trade_verbs(clauses, plain), plain))


def _is_label(word: str, index: SeriesIndex) -> bool:
    return len(index.lexicon.spelt(word.lower())) > 0


def _longest(words: Sequence[str], at: int, gazetteer: Gazetteer, empty: Set[str]) -> list[Clause]:
    """What the longest run of words from here on asks for."""
    word = words[at]
    is_content = word.lower() not in empty or (word.isupper() and len(word) > 1)
    for end in range(min(len(words), at + LONGEST_NAME), at, -1):
        text = " ".join(words[at:end])
        if end - at <= _LONGEST_PHRASE:
            for (role, value), pattern in _PHRASES.items():
                if re.fullmatch(pattern, unaccented(text)):
                    return [Clause(role, text, at, end, value)]
        if end - at <= _LONGEST_PERIOD and (period := _period(text)):
            return [Clause("period", text, at, end, period)]
        if (end - at > 1 or is_content) and len(sites := gazetteer.named(text)):
            return [Clause("place", text, at, end, sites=tuple(sites.tolist()))]
    if relator := RELATOR_OF.get(unaccented(word)):
        return [Clause("relator", word, at, at + 1, relator)]
    return list(_word(word.replace("&", ""), at)) if is_content else []


def _word(word: str, at: int) -> Iterator[Clause]:
    """A German compound may end in what is measured: Stahlexporte, Milchpreis."""
    for flow, pattern in (*FLOWS.items(), ("", _MEASURES)):
        if parts := re.fullmatch(rf"(?i)(\w{{3,}}?)({pattern})", word):
            yield Clause("word", parts[1], at, at + 1)
            yield Clause("flow" if flow else "word", parts[2], at, at + 1, flow)
            return
    for piece in re.split(r"[-/]", word):
        yield Clause("word", piece, at, at + 1)


def _period(text: str) -> str:
    """
    >>> [_period(text) for text in ("2015", "March 2020", "Q1 2021", "2010-2015", "2020 5", "25")]
    ['2015', '2020-03', '2021-Q1', '2010/2015', '', '']
    """
    if span := _SPAN.fullmatch(text):
        return "/".join(sorted(span.groups()))
    if since := _SINCE.fullmatch(text):
        return f"{since[1]}/{max(int(since[1]), date.today().year)}"
    if last := _LAST_YEARS.fullmatch(text):
        return f"{date.today().year - int(last[1] or last[2])}/{date.today().year}"
    if not _WITH_A_YEAR.search(text) or re.fullmatch(r"[\d ]+ \d+", text):
        return ""
    try:
        period = periods.read_periods({text: Place("")}).get(text, "")
    except InputError:
        return ""
    if periods.form(period) == "R":
        return periods.counted_in(period)
    return period if len(period) > 4 or text.lower().removeprefix("fy").isdecimal() else ""


def _compares(clauses: Sequence[Clause], words: Sequence[str], role: Role) -> bool:
    further = [clause for clause in clauses if clause.role == role][1:]
    return any(other in further for _, other in _joined(clauses, words))


def _joined(clauses: Sequence[Clause], words: Sequence[str]) -> Iterator[tuple[Clause, Clause]]:
    """The neighbours that have a word such as "and" or "versus" between them."""
    for one, other in pairwise(clauses):
        between = words[one.end : other.start]
        joins = any(_VERSUS.fullmatch(word) or word.lower() in _EITHER.split() for word in between)
        if joins and not _marked(one, words, "between zwischen entre"):
            yield one, other


def _marked(clause: Clause, words: Sequence[str], markers: str) -> bool:
    """Whether one of these words stands before a place or its article. "Compared to" is no "to"."""
    before = ["", "", *words[: clause.start]]
    if before[-1] in ("the", "der", "den", "dem", "die", "le", "la", "les", "l'"):
        before.pop()
    return before[-1] in markers.split() and not _VERSUS.fullmatch(before[-2])


def _with_trade_verbs(clauses: list[Clause], words: Sequence[str]) -> list[Clause]:
    places = [clause for clause in clauses if clause.role == "place"]
    abroad = [clause for clause in clauses if re.fullmatch(_ABROAD, unaccented(clause.text))]
    partnered = len(places) > 1 and any(
        _marked(p, words, f"{_ORIGIN} {_DESTINATION}") for p in places
    )
    if not (abroad or partnered):
        return clauses
    for flow, pattern in _TRADE_VERBS.items():
        deals = (re.fullmatch(pattern, unaccented(clause.text)) for clause in clauses)
        clauses = [
            replace(a, role="flow", value=flow) if d else a
            for a, d in zip(clauses, deals, strict=True)
        ]
    return (
        [a for a in clauses if a not in abroad]
        if any(a.role == "flow" for a in clauses)
        else clauses
    )


def _with_partner(clauses: list[Clause], words: Sequence[str]) -> list[Clause]:
    """Exports go to the partner, and imports come from it. Of two bare places, it is the second."""
    places = [clause for clause in clauses if clause.role == "place"]
    flow = next((clause.value for clause in clauses if clause.role == "flow"), "")
    several = len(places) > 1
    if not flow and (not several or _compares(clauses, words, "place")):
        return clauses
    towards, away = (_ORIGIN, _DESTINATION) if flow == "import" else (_DESTINATION, _ORIGIN)
    towards += " de du d'" * (flow == "import" and several)  # alone, it is as often "of"
    partners = [p for p in places if _marked(p, words, f"{towards} {_WITH}")]
    if not several and _marked(places[0], words, "en au aux") if places else False:
        partners = []  # "in", as well as "to"
    joined = {other: one for one, other in _joined(clauses, words)}
    if not partners and flow and len(places) == 2 and places[1] not in joined:
        partners = [places[0] if _marked(places[1], words, away) else places[1]]
    for place in places:  # "to France and Italy"
        if joined.get(place) in partners and not _marked(place, words, away):
            partners.append(place)
    return [replace(clause, role="partner") if clause in partners else clause for clause in clauses]
