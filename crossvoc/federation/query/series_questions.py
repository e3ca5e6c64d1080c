"""A query's words as a question to the statistical series."""

from collections.abc import Callable
from dataclasses import dataclass

from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.federation.query.interpretation import Interpretation
from crossvoc.sources.index.boolean import RowSet
from crossvoc.sources.series.finding.index import SeriesIndex
from crossvoc.sources.series.finding.matching import matches
from crossvoc.sources.series.finding.question import read_question
from crossvoc.sources.series.finding.scoring import Answers
from crossvoc.sources.series.nearness import Encoded

MOST_WORDS = 30  # a longer text is no question, and series are ranked for it as texts are
TRANSLATED = 0.85  # the weight of a word's best translation


@dataclass(frozen=True)
class SeriesQuestions:
    index: SeriesIndex
    language_of: Callable[[str], str]
    encoded: Encoded | None

    def answers(self, meaning: Interpretation) -> Answers | None:
        """How well each series answers a whole query."""
        text, translations = meaning.typed.text, dict[str, dict[str, float]]()
        if not 0 < len(text.split()) <= MOST_WORDS:
            return None
        for slot in (slot for slots in meaning.words.values() for slot in slots):
            # In the query's own language, the typed word would outweigh all that tables call it.
            is_own = all(term.scheme == slot.word.scheme for term in slot.terms)
            learned = [t for t in (slot.terms if is_own else slot.main_terms()) if t.method]
            best = max((term.weight for term in learned), default=1)
            translations.setdefault(slot.word.id, {}).update(
                {term.id: TRANSLATED * term.weight / best**0.5 for term in learned}
            )
        stem = analyzer(meaning.language).stem
        question = read_question(text, meaning.language, self.index)
        return Answers(
            self.index, question, self.encoded, lambda word: translations.get(stem(word), {})
        )

    def meeting(self, text: str) -> list[RowSet]:
        """The series that meet a word or text by a name, a spelling or a date, if there are any."""
        if len(text.split()) > MOST_WORDS:
            return []
        question = read_question(text, self.language_of(text), self.index)
        rows = self.index.rows[matches(self.index, question)]
        return [RowSet(rows)] if len(rows) else []
