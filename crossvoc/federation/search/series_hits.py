"""What a search does for series alone: their scores, their folding, and the figure asked for."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from crossvoc.core_vectors.sparse import Floats, Places
from crossvoc.core_vectors.term_vector import Term, language_of, text_scheme
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.federation.ranking import series, signals
from crossvoc.federation.ranking.ranker import Signals
from crossvoc.federation.results import Figure, SeriesCitation, SeriesSummary
from crossvoc.federation.search.plan import QueryPlan
from crossvoc.federation.search.result_set import ResultSet
from crossvoc.sources.record import Series
from crossvoc.sources.request import Years, leaves

if TYPE_CHECKING:
    from crossvoc.sources.series.finding.scoring import Answers

FOLDED = 0.01  # the share of its score that a folded series keeps


def with_series(texts: Signals, answers: "Answers", plan: QueryPlan, found: ResultSet) -> Signals:
    """The signals of the texts, with the series' scores beside theirs."""
    if is_unconnected(plan, found):
        return texts._replace(scores=np.zeros_like(texts.scores))
    matrices, rows = plan.mapper.matrices, answers.index.rows
    held = signals.probabilities(found.pool, matrices, texts.concepts, {})
    subjects = signals.subjects(held, matrices, texts.concepts, found.pool.is_series).scores
    allowed = found.allowed[rows]
    scores = series.text_scores(texts.scores, subjects, found.pool, matrices, plan.meaning)
    scores[rows] = series.series_scores(
        answers.scores * allowed,
        subjects[rows] * allowed,
        answers.index.codes > 0,
        learned=series.is_learned(matrices, texts.concepts),
    )
    return texts._replace(scores=scores)


@dataclass(frozen=True)
class Folds:
    """The listed series, each with the best of those that differ from it in nothing asked for."""

    rows: Places
    heads: Places

    @classmethod
    def of(cls, scores: Floats, answers: "Answers", coded: Places) -> "Folds":
        """`coded` are the rows that were found through their codes, which keep them apart."""
        index, own = answers.index, scores[answers.index.rows]
        listed = np.flatnonzero(own)
        listed = listed[np.argsort(-own[listed], kind="stable")]
        codes = index.codes[listed] * np.isin(index.rows[listed], coded)
        keys = (answers.groups(listed) * 1_000_003 + codes) * 31 + own[listed].astype(np.int64)
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        return cls(index.rows[listed], index.rows[listed[first[group]]])

    def put_last(self, scores: Floats) -> None:
        """Moves, in place, the folded series behind the other matches, or related records."""
        folded = self.rows[self.rows != self.heads]
        scores[folded] -= (1 - FOLDED) * (scores[folded] % 1)

    def head_of(self, row: int) -> int:
        return int(next(iter(self.heads[self.rows == row]), row))

    def under(self, row: int) -> Places:
        """The rows of a series and of those folded into it."""
        return np.compress(self.heads == row, self.rows)


def summary_of(
    shown: Series, row: int, plan: QueryPlan, found: ResultSet, folds: Folds | None
) -> SeriesSummary:
    from crossvoc.sources.series.summary import figure_for, summarise

    asked = _period(plan)
    figure, head = figure_for(shown, asked), folds.head_of(row) if folds else row
    under = folds.under(row) if folds else np.array([row])
    return SeriesSummary(
        **summarise(shown)._asdict(),
        asked_period=asked,
        figure=Figure(**figure._asdict(), unit=shown.unit) if figure else None,
        citation=SeriesCitation(**shown.citation._asdict(), text=str(shown.citation)),
        folded=max(len(under) - 1, 0),
        folded_by=found.snapshot.index.series.dimensions.differing(under) if len(under) > 1 else [],
        folded_into=found.id(head) if head != row else None,
    )


def _period(plan: QueryPlan) -> str:
    """The one in the query's words, or else the years of its filter."""
    if plan.answers and (period := plan.answers.question.period):
        return period
    stated = (leaf for leaf, wanted in leaves(plan.query.condition) if wanted)
    years = next((leaf for leaf in stated if isinstance(leaf, Years) and leaf.last), None)
    return "/".join(map(str, dict.fromkeys([years.first or 1000, years.last]))) if years else ""


def series_reasons(answers: "Answers", row: int, language: str) -> Iterator[Term]:
    """For each of the question's words that the series meets by other words, the way there."""
    scheme = text_scheme(language)
    for at in np.flatnonzero(answers.index.rows == row).tolist():
        for asked, label, how in answers.reasons(at):
            origin = Term(scheme, asked, spelling=asked)
            yield Term(scheme, label, spelling=label, origin=origin, note=how)


def _unmet(plan: QueryPlan, found: ResultSet) -> list[str]:
    """The words that nothing stands for, where mostly series are searched with no encoder."""
    answers = plan.answers
    if not answers or answers.encoded or found.total:
        return []
    mostly = 2 * np.count_nonzero(found.allowed[answers.index.rows]) > found.allowed.sum()
    return answers.unmet if mostly else []


def is_unconnected(plan: QueryPlan, found: ResultSet) -> bool:
    """Whether a question is in a language that no record or label has. Then any hit is chance."""
    known = [*found.snapshot.languages, *map(language_of, plan.mapper.matrices.space.languages)]
    if not (answers := plan.answers) or answers.question.language in known:
        return False
    # One function word of another language, as in "chow mein", does not make a question foreign.
    space, unmet = plan.mapper.matrices.space, " ".join(_unmet(plan, found))
    strange = space.uses[space.columns_of(analyzer(plan.meaning.language).vector(unmet))] == 0
    return 2 * int(strange.sum()) >= max(len(answers.question.of("word")), 1)


def language_warnings(plan: QueryPlan, found: ResultSet, scores: Floats) -> list[str]:
    if not plan.answers or not (unmet := _unmet(plan, found)):
        return []
    words = ", ".join(f'"{word}"' for word in unmet)
    if is_unconnected(plan, found):
        problem = f"No series has {words}. The query seems to be in another language, and"
    elif (
        len(unmet) == len(plan.answers.question.of("word"))
        and not scores[~found.pool.is_series].any()
    ):
        problem = f"No series has {words}. If that is in another language than their labels,"
    else:
        return []
    return [
        f"{problem} nothing connects the two languages. To search series in any language, run "
        "pip install '.[encoder]' in crossvoc's folder, set "
        f'encoder = "{found.snapshot.config.merge.MULTILINGUAL}" under [merge], and build again.'
    ]


def understood(plan: QueryPlan, found: ResultSet, first: Places) -> set[str]:
    """The words that need no correction: those that the first hit meets, or of another language."""
    if not (answers := plan.answers):
        return set()
    if is_unconnected(plan, found):
        return set(map(str.lower, answers.question.words))
    at = np.isin(answers.index.rows, first)
    return {each.clause.text.lower() for each in answers.evidence if each.series[at].any()}
