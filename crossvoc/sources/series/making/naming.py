"""From a tidy table to records: the labels, unit, title, subjects and citation of each series."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from crossvoc.core_vectors.term_vector import Scheme
from crossvoc.sources.observations import periods
from crossvoc.sources.observations.series import Category, Position, Series
from crossvoc.sources.plugin import Context
from crossvoc.sources.record import Record
from crossvoc.sources.series.making.cross_domain import cross_domain_label
from crossvoc.sources.series.making.ids import differences, ids_of, tidy_text
from crossvoc.sources.series.making.observations import Stated
from crossvoc.sources.series.making.positions import find_positions, find_roles
from crossvoc.sources.series.roles import dimension_key, is_code, is_scale, words_in
from crossvoc.sources.series.tidy import Codes, Draft, Identity, Labels, TidyTable, best, stem
from crossvoc.sources.series.units import is_multiplier, is_said, multiplier_text, unit_in
from crossvoc.thesauri.places import currency_name, place_name, place_of_name

_CODE = re.compile(r"[A-Z0-9_.-]+")
_ORDER = {"measure": 0, "flow": 1, "other": 2}
"""Of the dimensions in a title. Place, unit and frequency follow them."""
_SAYS_NOTHING = re.compile(r"(?i)not applicable|n/a|\W*")
_NO_WORD = re.compile(r"(?i)\d{3,}|.|data|csv|export|download|table|api|en|v\d")
_PLACE_LANGUAGES = ("de", "fr", "es")  # tried on names of places, whatever a file is said to be in

Settled = Sequence[tuple[Draft, dict[str, Stated]]]


@dataclass(frozen=True, slots=True)
class Namer:
    """What the user has said about all files of a source."""

    context: Context
    language: str
    schemes: Mapping[str, Scheme]
    """The thesaurus of each dimension that has one, by `dimension_key`."""
    code_lists: Mapping[str, Codes]
    """Those that the user attached, by `dimension_key`."""
    title: str = ""
    unit: str = ""
    region: str = ""

    def records(self, table: TidyTable, settled: Settled) -> Iterator[tuple[Record, Stated]]:
        """A record for each series and frequency, as yet with no observations."""
        drafts = [draft for draft, _ in settled]
        names = _TableNames(self, table, settled)
        for (draft, by_form), (id, former) in zip(settled, ids_of(table, drafts), strict=True):
            for form, stated in by_form.items():
                suffix = f".{form}" if len(by_form) > 1 else ""  # years beside their quarters
                dates = sorted({seen.period for seen in stated.observations}) if form == "D" else ()
                frequency = periods.frequency(dates) if dates else periods.FREQUENCIES[form]
                ids = tuple(old + suffix for old in former if old != id)
                yield names.record(draft, id + suffix, ids, frequency, bool(suffix)), stated

    def labels(self, table: TidyTable, name: str, category: Category) -> Labels:
        """A code's labels: from the user's list, the file, its structure or the thesaurus."""
        key, code = dimension_key(name), category.code
        if labels := self.code_lists.get(key, {}).get(code):
            return labels
        if category.label:
            return {"": category.label}
        if labels := table.code_lists.get(name, {}).get(code):
            return labels
        if thesaurus := self.context.thesauri.get(self.schemes.get(key, "")):
            for id in thesaurus.resolve(code)[:1]:
                return {language: names[0] for language, names in thesaurus[id].labels.items()}
        label = cross_domain_label(name, code, table.citation.agency)
        return {"": label} if label else {}


class _TableNames:
    """Labels and positions are worked out once for each category, and shared by its series."""

    def __init__(self, namer: Namer, table: TidyTable, settled: Settled) -> None:
        self.namer, self.table = namer, table
        self.language = table.language or namer.language
        self.labels: dict[str, dict[str, Labels]] = {}
        for draft, _ in settled:
            for name, category in (*draft.key.items(), *draft.attributes.items()):
                if category.code not in (known := self.labels.setdefault(name, {})):
                    known[category.code] = namer.labels(table, name, category)
        self.categories = {name: self._categories(name) for name in self.labels}
        listed = {name: list(known.values()) for name, known in self.categories.items()}
        languages = list(dict.fromkeys([self.language, "en", *_PLACE_LANGUAGES]))
        self.roles, places = find_roles(table, listed, languages)
        for name, categories in self.categories.items():
            for written, (code, label) in categories.items():
                if not label and code in places[name] and is_code(code):
                    categories[written] = Category(
                        code, place_name(places[name][code], self.language)
                    )
        observed = [(draft, next(iter(forms.values())).observations) for draft, forms in settled]
        self.positions = find_positions(table, listed, self.roles, places, observed)
        self.differing = differences(
            (draft.title, Identity("", "", {name: c.code for name, c in draft.key.items()}))
            for draft, _ in settled
            if draft.title
        )
        self.scales = [
            name
            for name in listed
            if is_scale(name)
            and all(
                is_multiplier(c.code.lstrip("-")) or "mult" in name.lower() for c in listed[name]
            )
        ]
        self.heading = tidy_text(namer.title or best(table.title, self.language)).rstrip(":")
        lines = (part.strip() for part in table.description.split(";"))
        stated = next((line for line in lines if line and place_of_name(line, languages)), "")
        self.region = namer.region or table.region or stated
        self.place = place_of_name(self.region, languages) if self.region else ""
        file = PurePath(table.place.file.partition(', sheet "')[0]).name
        dataset = table.citation.dataset or self.heading or table.name
        self.citation = table.citation._replace(dataset=dataset, file=file)
        self.file_words = _words_of_file(stem(file))

    def _categories(self, name: str) -> dict[str, Category]:
        known = self.labels[name]
        # Columns that are all named like currencies are currencies. One alone may be anything.
        if name == "series" and len(known) > 2 and all(map(currency_name, known)):
            known |= {code: {"": currency_name(code)} for code in known if not known[code]}
        return {
            code: Category(tidy_text(code), tidy_text(best(labels, self.language)))
            for code, labels in known.items()
        }

    def record(
        self, draft: Draft, id: str, former: tuple[str, ...], frequency: str, mixed: bool
    ) -> Record:
        written = {**draft.attributes, **draft.key}
        names = [*draft.key, *(name for name in draft.attributes if name not in draft.key)]
        dimensions = {name: self.categories[name][written[name].code] for name in names}
        positions = {name: self.positions[name][c.code] for name, c in dimensions.items()}
        subjects: dict[Scheme, tuple[str, ...]] = {}
        for name, category in dimensions.items():
            if scheme := self.namer.schemes.get(dimension_key(name)):
                subjects[scheme] = (*subjects.get(scheme, ()), category.code)
        if not draft.title:
            self._note_bare_codes({name: dimensions[name] for name in draft.key})
        if self.region and not any(at.role == "place" for at in positions.values()):
            dimensions["region"] = Category(self.region, self.region)
            positions["region"] = Position("place", headline=True, place=self.place)
        words = {name: category.label or category.code for name, category in dimensions.items()}
        place = next((name for name, at in positions.items() if at.role == "place"), "")
        region = words.get(place, "")
        series = Series(
            (),
            dimensions,
            self._unit(draft, dimensions),
            region,
            frequency,
            self.table.name or self.citation.dataset or self.citation.agency,
            positions,
            self.citation,
        )
        title = self._title(draft, series, words, mixed)
        labels = [self.labels[name][category.code] for name, category in written.items()]
        return Record(
            id,
            title,
            self.language,
            self._text(draft, series, title, labels),
            subjects,
            former_ids=former,
            series=series,
        )

    def _note_bare_codes(self, key: Mapping[str, Category]) -> None:
        for name, (code, label) in key.items():
            bare = not label and _CODE.fullmatch(code) and self.roles[name] != "frequency"
            if (
                bare
                and name not in self.scales
                and not (self.heading and len(self.table.drafts) == 1)
            ):
                self.namer.context.notes.add(
                    f'series with no label for the dimension "{name}": to find them by words, '
                    f'attach its code list with `code_lists = {{ "{name}" = "FILE" }}`',
                    self.table.place.file,
                    code,
                )

    def _unit(self, draft: Draft, dimensions: Mapping[str, Category]) -> str:
        units = (c for name, c in dimensions.items() if self.roles.get(name) == "unit")
        code, label = next(
            (c for c in units if not _SAYS_NOTHING.fullmatch(c.label or c.code)), ("", "")
        )
        stated = code if len(code) == 3 and label == currency_name(code) else label or code
        in_labels = map(unit_in, [*(c.label or c.code for c in dimensions.values()), draft.title])
        unit = stated or draft.unit or next(filter(None, in_labels), "")
        unit = tidy_text(unit or self.table.unit or self.namer.unit)
        scale = ""
        for name in (name for name in self.scales if name in dimensions):
            is_power = not {"multiplier", "scale"} & {name.lower()}
            scale = multiplier_text(dimensions[name].code, is_power)
        return ", ".join(filter(None, [unit, scale]))

    def _title(self, draft: Draft, series: Series, words: Mapping[str, str], mixed: bool) -> str:
        """What is measured, and then the place, the unit and the frequency."""
        if draft.title and self.table.whole_titles:
            apart = [words[name] for name in draft.key if name in self.differing[draft.title]]
            title = ": ".join(filter(None, [tidy_text(draft.title), ", ".join(apart)]))
            return f"{title}, {series.frequency}" if mixed else title
        named = sorted(
            (name for name in words if self._is_shown(draft, series, name)),
            key=lambda name: _ORDER[series.positions[name].role],
        )
        details = [words[name] for name in named]
        heading = tidy_text(draft.title) or self.heading
        if not heading and all(is_code(text) or text == "Total" for text in details):
            described = (
                words[n]
                for n in draft.attributes
                if self.roles[n] == "other" and n not in self.scales
            )
            subject = next((text for text in described if " " in text), "")
            heading = ": ".join(filter(None, [subject, self.file_words or self.table.description]))
            heading = heading or ("" if details else self.table.name or draft.id)
        elif not heading:
            shared = (words[n] for n in draft.attributes if self._is_heading(n, words[n]))
            heading = next(shared, "") or self._telling_file_name(details)
        said = [heading]
        for part in (*details, _places(series, words), series.unit):
            if part not in said if part in details else not is_said(part, ", ".join(said)):
                said.append(part)
        said += filter(None, [series.frequency])
        measured = (
            heading
            and heading not in details
            and details
            and series.positions[named[0]].role == "measure"
        )
        return (": " if measured else ", ").join(filter(None, [heading, ", ".join(said[1:])]))

    def _telling_file_name(self, details: Sequence[str]) -> str:
        """Several words that say what short headers leave out: "treasury rates" for "10 Yr"."""
        own, said = self.file_words.lower().split(), " ".join(details).lower()
        tells = len(own) > 1 and len(said.split()) < 4 and not any(word in said for word in own)
        return self.file_words if tells and not self.citation.agency else ""

    def _is_heading(self, name: str, text: str) -> bool:
        """Whether an attribute that all series share describes the table."""
        shared = len(self.categories[name]) == 1 and dimension_key(name) != "dataset"
        return shared and self.roles[name] == "other" and len(text.split()) > 3

    def _is_shown(self, draft: Draft, series: Series, name: str) -> bool:
        position, (code, label) = series.positions[name], series.dimensions[name]
        if position.role not in _ORDER or name in self.scales:
            return False
        if draft.title:
            return name in self.differing[draft.title]
        if name not in draft.key:
            return name == "item" or (position.role != "other" and not is_code(label or code))
        implied = position.total and position.role == "other" and not position.varies
        return not implied and not _SAYS_NOTHING.fullmatch(label or code)

    def _text(
        self, draft: Draft, series: Series, title: str, labels: list[Labels]
    ) -> dict[str, str]:
        """What the title leaves out: the data set's name, some labels, and other languages."""
        table = self.table
        own = [table.description, self.heading, best(table.title, self.language)]
        own += [name for name in draft.key if len(words_in(name)) > 3]
        own += [category.label for category in series.dimensions.values()] + [series.region]
        if not draft.id:
            own.append(table.name.replace("_", " "))
        parts = {self.language: [text for text in dict.fromkeys(own) if text not in title]}
        for names in (table.title, *labels):
            for language, name in names.items():
                if language not in ("", self.language):
                    parts.setdefault(language, []).append(name)
        texts = {language: "; ".join(filter(None, names)) for language, names in parts.items()}
        return {language: text for language, text in texts.items() if text}


def _places(series: Series, words: Mapping[str, str]) -> str:
    partners = [words[name] for name, at in series.positions.items() if at.role == "partner"]
    if not partners:
        return series.region
    measured = " ".join(words[n] for n, at in series.positions.items() if at.role in _ORDER).lower()
    exports, imports = "export" in measured, "import" in measured
    link = "with" if exports == imports else "to" if exports else "from"
    return f"{series.region} {link} {partners[0]}".strip()


def _words_of_file(name: str) -> str:
    """
    >>> _words_of_file("bread_prices_20240131"), _words_of_file("data (2)")
    ('bread prices', '')
    """
    return " ".join(word for word in re.findall(r"[^\W_]+", name) if not _NO_WORD.fullmatch(word))
