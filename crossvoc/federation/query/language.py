"""Which language a query is in."""

from collections.abc import Iterable
from math import log, prod, sqrt

from crossvoc.core_vectors.matrices import Matrices
from crossvoc.core_vectors.term_vector import Term, language_of
from crossvoc.core_vectors.text.analysis import analyzer, spellings

DEFAULT_LANGUAGE_ODDS = 20  # how much likelier another language must be to be taken instead
UNSEEN_WORD = 1e-8  # the probability of a word that no record of a language has
STOP_WORD = 3e-3
# Added to the words of each language, or one that has only a few labels would claim every word
# that it shares with a language of many records.
PRIOR_WORDS = 10_000


def guess_language(matrices: Matrices, text: str, default: str, others: Iterable[str] = ()) -> str:
    """The language whose records and labels use the text's words most (naive Bayes).

    `others` are languages of which there may be no record at hand, such as those of servers.
    """
    space, labels = matrices.space, matrices.labels.by_word.indptr
    languages = list(dict.fromkeys([default, *map(language_of, space.languages), *others]))
    words = spellings(text)

    def share(word: Term, total: float) -> float:
        column = space.column(word)
        if uses := float(space.uses[column]) + int(labels[column + 1] > labels[column]):
            return uses / total
        parts = space.parts_of(word.at(column))
        return sqrt(prod(float(space.uses[p.column]) / total for p in parts)) if parts else 0.0

    def evidence(language: str) -> float:
        own = analyzer(language)
        terms = [Term(own.scheme, stem, 1, word) for word in words if (stem := own.stem(word))]
        total = space.total_uses(own.scheme) + PRIOR_WORDS
        prior = log(DEFAULT_LANGUAGE_ODDS) * (language == default)
        stop_words = (len(words) - len(terms)) * log(STOP_WORD)
        return sum(log(share(term, total) + UNSEEN_WORD) for term in terms) + stop_words + prior

    return default if len(languages) == 1 else max(filter(None, languages), key=evidence)
