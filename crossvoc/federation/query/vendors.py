"""What the readers of PubMed's and Ovid's syntax share: the meanings of fields and limits."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from crossvoc.core_vectors.term_vector import Scheme
from crossvoc.core_vectors.text.languages import language_code
from crossvoc.federation.query.grammar import Tag, Untagged, whole, words_in
from crossvoc.federation.query.tree import Heading
from crossvoc.files.errors import UsageError
from crossvoc.files.patterns import regex
from crossvoc.sources.request import FIRST_YEAR, LAST_YEAR, AllOf, Equals, Key, Phrase, Years
from crossvoc.thesauri.subheadings import subheading, without_subheading
from crossvoc.thesauri.thesaurus import Thesaurus

_DATE = r"(\d{4})((?:/\d\d?){0,2}|\d{4})"
_TRUNCATED_DATE = regex(r"(\d{2,7})[*?#]+")
_SPAN = regex(rf"{_DATE}(?:\s*[-:]\s*(?:{_DATE}|(current|present)))?", re.IGNORECASE)
_CHECK_TAGS = ("Humans", "Animals", "Female", "Male")
_PUBLICATION_TYPES = (
    *("article", "journal article", "review", "systematic review", "meta-analysis", "case reports"),
    *("clinical trial", "controlled clinical trial", "randomized controlled trial", "guideline"),
    *("practice guideline", "clinical study", "comparative study", "multicenter study", "preprint"),
    *("observational study", "letter", "editorial", "comment", "news", "note", "erratum"),
    *("conference abstract", "conference paper", "conference review"),
)
_OTHER_NAMES = {
    "human": "humans",
    "reviewarticles": "review",
    "randomisedcontrolledtrial": "randomizedcontrolledtrial",
}


@dataclass
class Vendor:
    """The meanings of fields, for one strategy."""

    scheme: Scheme | None
    """The thesaurus that the strategy's headings are from, if the federation has it."""
    others: Mapping[Scheme, Thesaurus]
    """Otherwise, the first of these that has a heading is taken for it."""
    warnings: list[str] = field(default_factory=list)
    omissions: list[str] = field(default_factory=list)
    """The limits that were left out of the line that is being read, which make it find more."""

    def heading(self, text: str, explode: bool = True, major: bool = False) -> Heading:
        main, sub = without_subheading(text.strip())
        scheme = self.scheme or next((s for s, own in self.others.items() if own.find(main)), None)
        return Heading(scheme, f"{main}/{sub}" if sub else main, explode, major)

    def tag(self, meaning: str, written: str) -> Tag:
        """The tag for a `meaning` in the readers' tables. `written` is as it was typed."""
        simple = {
            "heading": whole(self.heading),
            "unexploded": whole(lambda text: self.heading(text, explode=False)),
            "major": whole(lambda text: self.heading(text, major=True)),
            "major-unexploded": whole(lambda text: self.heading(text, False, True)),
            "subheading": whole(self._floating),
            "language": whole(lambda text: Equals("language", language_code(text))),
            "year": whole(self.years),
            "subset": whole(lambda text: self._subset(text, written)),
            "author": Tag(_author),
        }
        keys: dict[str, Key] = {key: key for key in ("genre", "isbn", "issn", "doi", "pmid")}
        if meaning in keys:
            return whole(lambda text: Equals(keys[meaning], text))
        if meaning == "entry-date":
            self.warnings.append(f"{written} is read as the year of publication.")
            return simple["year"]
        if meaning == "other":
            self.warnings.append(f"Records have no field like {written}, so all fields stand in.")
            return words_in("any")
        return simple.get(meaning) or words_in(*meaning.split("+"))  # type: ignore[arg-type]

    def limit(self, name: str) -> object | None:
        """The check tag, publication type or language that a limit or filter names."""
        key = _OTHER_NAMES.get(_letters(name), _letters(name))
        if key.capitalize() in _CHECK_TAGS:
            return self.heading(key.capitalize(), explode=False)
        if genre := next((each for each in _PUBLICATION_TYPES if _letters(each) == key), None):
            return Equals("genre", genre)
        name = name.lower().removesuffix(" language")
        code = language_code(name)
        return Equals("language", code) if code != name and name.isalpha() else None

    def years(self, text: str) -> Years:
        if cut := _TRUNCATED_DATE.fullmatch(text.strip()):  # 201* is a decade, and 202203* a month
            self.warnings += [f'"{text}" is read as whole years.'] * (len(cut[1]) > 4)
            return Years(int(f"{cut[1]:0<4.4}"), int(f"{cut[1]:9<4.4}"))
        if (span := _SPAN.fullmatch(text.strip())) is None:
            raise UsageError(f'"{text}" is no year or span of years, such as 2010:2020.')
        first, last = sorted((int(span[1]), LAST_YEAR if span[5] else int(span[3] or span[1])))
        start, end = _month_and_day(span[2]), _month_and_day(span[4] or "")
        is_span = span[3] or span[5]
        if (
            (start and not is_span)
            or start not in ([], [1], [1, 1])
            or end not in ([], [12], [12, 31])
        ):
            self.warnings.append(f'"{text}" is read as whole years.')
        return Years(None if first <= FIRST_YEAR else first, None if last >= LAST_YEAR else last)

    def _floating(self, text: str) -> Heading:
        """A subheading of any heading."""
        if not (name := subheading(text)):
            raise UsageError(f'MeSH has no subheading "{text}".')
        return Heading(self.scheme, f"/{name}")

    def _subset(self, text: str, written: str) -> object:
        if text.lower() in ("all", "docz"):
            return AllOf(())
        if limit := self.limit(text):
            return limit
        raise UsageError(f"{text}{written} is known only to the database itself. Take it out.")


def _letters(name: str) -> str:
    """A name as PubMed's filters write it: `randomizedcontrolledtrial`."""
    return re.sub(r"\W", "", name.lower())


def _month_and_day(written: str) -> list[int]:
    """The numbers after a date's year, which are written as "/3/15" or as "0315"."""
    return [int(number) for number in re.findall(r"\d\d?", written)]


def _author(leaf: object) -> object:
    """A term as an author. A star after initials is dropped, as they match longer ones anyway."""
    if isinstance(leaf, Untagged) and re.search(r"\S \w{1,3}\*$", leaf.text):
        return Phrase(leaf.text[:-1], "author")
    return words_in("author").meaning(leaf)


def table(listed: dict[str, str], separator: str) -> dict[str, str]:
    """The meaning of each tag, from the tags of each meaning."""
    return {
        " ".join(tag.split()): meaning
        for meaning, tags in listed.items()
        for tag in tags.split(separator)
    }
