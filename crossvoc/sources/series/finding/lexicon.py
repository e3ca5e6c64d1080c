"""The words of all series' labels, and how well a question's word stands for each of them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.sparse import Places
from crossvoc.core_vectors.stored import Stored, array_field, matrix_field, part_field
from crossvoc.core_vectors.text.analysis import analyzer, unaccented
from crossvoc.core_vectors.vocabulary import Strings, Vocabulary
from crossvoc.files.patterns import regex
from crossvoc.sources.series.finding.labels import Label, weighted_words

# Beside 1 for the word as it is written. From `SAME` on, it is one word spelt in two ways.
INFLECTED, INITIALS, SAME = 0.95, 0.9, 0.9
PART, CONTRACTED = 0.6, 0.6  # "house" in HOUSECOST and "gold" in Goldpreis; kWh for kilowatthour
ALIKE, LEAST_ALIKE = 0.75, 82  # for a word spelt nearly the same, in per cent of its letters
BESIDE_ITSELF = 0.75  # what other words keep if some label has the word itself
WHOLE = 0.85  # for both parts of a compound
SHORTEST_PART = 4  # letters; shorter words begin and end too many others

_SYLLABLE = regex("[aeiou].")  # initials that have one may as well be a word


class Expansion(NamedTuple):
    """What a question's word may stand for: one word of each group, in the same series."""

    weight: float
    groups: tuple[Places, ...]


class SeriesLexicon(Stored):
    words = part_field(Strings)
    languages = array_field()
    stems = part_field(Vocabulary)
    """Each word is also listed as it is written."""
    forms = matrix_field()
    """Stems by words."""
    labels = matrix_field()
    """Labels by words, with the weight that each has there."""
    sequence = array_field()
    """The words of all labels in order, with -1 after each label."""
    everyday = part_field(Vocabulary)
    meanings = part_field(Strings)
    """For each of `everyday`, lines of a weight and the stems that it may stand for."""

    @classmethod
    def of(cls, labels: Sequence[Label]) -> Self:
        words: dict[str, int] = {}
        forms: dict[tuple[str, int], None] = {}
        english, sequence = set(), []
        weights: dict[tuple[int, int], float] = {}
        for row, label in enumerate(labels):
            for word, stem, weight in weighted_words(label):
                sequence.append(at := words.setdefault(word, len(words)))
                weights[row, at] = max(weights.get((row, at), 0), weight)
                forms[stem, at] = forms[word, at] = None
                english.update([stem] * (label.language == "en"))
            sequence.append(-1)
        stems = {stem: n for n, stem in enumerate(dict.fromkeys(stem for stem, _ in forms))}
        meanings = _everyday(english)
        return cls.from_fields(
            words=Strings.of(list(words)).arrays,
            languages=np.array(sorted({label.language for label in labels}), str),
            stems=Vocabulary.of(list(stems)).arrays,
            forms=matrix_of({(stems[s], at): 1 for s, at in forms}, len(stems), len(words)),
            labels=matrix_of(weights, len(labels), len(words)),
            sequence=np.array(sequence, np.int32),
            everyday=Vocabulary.of(list(meanings)).arrays,
            meanings=Strings.of(list(meanings.values())).arrays,
        )

    def spelt(self, word: str) -> Places:
        """The words with this stem or spelling."""
        at = self.stems.place(word)
        first, end = self.forms.indptr[at : at + 2].tolist() if at >= 0 else (0, 0)
        return self.forms.indices[first:end]

    def inflections(self, word: str) -> Places:
        stems = {unaccented(word), *(analyzer(code).stem(word) for code in self.languages.tolist())}
        return np.concatenate([self.spelt(stem) for stem in stems])

    def knows(self, word: str) -> bool:
        """Whether a label has this word, or an English one for it."""
        related = (weight > PART for weight, _ in self.related([word]))
        return len(word) > 2 and (len(self.spelt(unaccented(word))) > 0 or any(related))

    def spellings(self, word: str) -> Iterator[Expansion]:
        """A typed word's expansions: itself, its inflections, and what it is the initials of."""
        plain, inflected = unaccented(word), self.inflections(word)
        written = [at for at in inflected.tolist() if self.words[at] == plain]
        yield from (
            Expansion(1, (np.array(written, np.int32),)),
            Expansion(INFLECTED, (inflected,)),
        )
        is_short = 2 - word.isupper() < len(plain) < 7 and plain.isalpha()
        if is_short and (word.isupper() or not (len(inflected) or self.knows(word))):
            sure = word.isupper() or not _SYLLABLE.search(plain)
            yield from self._spelt_out(plain, INITIALS if sure else PART)

    def initials_of(self, words: Sequence[str]) -> Iterator[Expansion]:
        if len(words) > 2:
            initials = unaccented("".join(word[0] for word in words))
            yield Expansion(
                PART if _SYLLABLE.search(initials) else INITIALS, (self.spelt(initials),)
            )

    def guesses(self, word: str, *, english: bool) -> Iterator[Expansion]:
        """Related words, compounds and, for a word that is not known, near spellings."""
        related, is_spelt = (
            list(self.related([word])) if english else [],
            len(self.inflections(word)),
        )
        yield from (
            Expansion((BESIDE_ITSELF if is_spelt else 1) * w, groups) for w, groups in related
        )
        yield from self._parts(unaccented(word))
        yield from self._spelt_alike(unaccented(word)) if not (is_spelt or related) else ()

    def related(self, words: Sequence[str]) -> Iterator[Expansion]:
        """What else English says for a word or phrase."""
        at = self.everyday.place(" ".join(analyzer("en").stem(word.lower()) for word in words))
        for weight, *stems in map(str.split, self.meanings[at].splitlines() if at >= 0 else ()):
            yield Expansion(float(weight), tuple(map(self.spelt, stems)))

    def _spelt_out(self, initials: str, weight: float) -> Iterator[Expansion]:
        found = re.finditer(f"(?={re.escape(initials)})", self._initials)
        runs = {tuple(self.sequence[m.start() : m.start() + len(initials)].tolist()) for m in found}
        for run in sorted(runs)[:50]:
            yield Expansion(weight, tuple(np.array([at], np.int32) for at in run))

    def _parts(self, word: str) -> Iterator[Expansion]:
        """Compounds on either side, and words that this one is contracted from."""
        if not word.isalpha() or len(word) > 40:
            return
        if len(word) >= SHORTEST_PART:
            stem = re.escape(word.removesuffix("s") if len(word) > SHORTEST_PART else word)
            rest = f".{{{SHORTEST_PART},}}"
            yield Expansion(PART, (self.matching(f"{stem}{rest}|{rest}{stem}"),))
            cuts = range(SHORTEST_PART, len(word) - 2)
            parts = [self.inflections(part) for n in cuts for part in (word[:n], word[n:])]
            # The last part has three letters.
            yield from (Expansion(PART, (part,)) for part in parts[:-1])
            yield from (
                Expansion(WHOLE, pair) for pair in zip(parts[::2], parts[1::2], strict=True)
            )
        if 2 < len(word) < 6 and not re.search("[aeiouy]", word):
            yield Expansion(
                CONTRACTED, (self.matching("".join(f"{c}[^{c}\n]*" for c in word) + ".*"),)
            )

    def _spelt_alike(self, word: str) -> Iterator[Expansion]:
        """Slips, and the same word in a neighbouring language. Neither changes the first letter."""
        if len(word) > SHORTEST_PART and word.isalpha():
            from rapidfuzz import fuzz, process

            near = re.findall(f"(?m)^{word[0]}.*", self._text)
            for other, *_ in process.extract(
                word, near, scorer=fuzz.ratio, score_cutoff=LEAST_ALIKE
            ):
                yield Expansion(ALIKE, (self.spelt(other),))

    def matching(self, pattern: str) -> Places:
        """The words that a regular expression matches whole."""
        starts = [found.start() for found in re.finditer(f"(?m)^(?:{pattern})$", self._text)]
        return self._starts.searchsorted(starts).astype(np.int32)

    @cached_property
    def _text(self) -> str:
        return "\n".join(self.words)

    @cached_property
    def _starts(self) -> Places:
        starts: Places = np.cumsum([0, *(len(word) + 1 for word in self.words)])
        return starts

    @cached_property
    def _initials(self) -> str:
        first = np.array([*(word[0] for word in self.words), "\n"])
        return "".join(first[self.sequence].tolist())


def _everyday(stems: set[str]) -> dict[str, str]:
    if not stems:
        return {}
    from crossvoc.thesauri import wordnet

    meanings: dict[str, str] = {}
    phrases = (phrase for phrase in wordnet.phrases() if stems.issuperset(phrase.split()))
    for known in (*sorted(stems), *phrases):
        for asked, weight in wordnet.said_for(known).items():
            meanings[asked] = meanings.get(asked, "") + f"{weight} {known}\n"
    return meanings


def matrix_of(cells: dict[tuple[int, int], float], rows: int, columns: int) -> sparse.Matrix:
    places = np.array(list(cells), np.int32).reshape(-1, 2)
    values = np.array(list(cells.values()), np.float32)
    return sparse.matrix(places[:, 0], places[:, 1], values, (rows, columns))
