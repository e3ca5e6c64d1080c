"""The language of a list of terms, which has no function words to tell it by."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import cache

from crossvoc.core_vectors.text.analysis import analyzer, words
from crossvoc.thesauri import wordnet

# Higher shares leave more lists in the folder's language; lower ones take jargon for a foreign one.
ENGLISH = 0.3  # of the words: if WordNet relates this many to others, the list may be English
AGREEING = 0.4  # of the words must look most like the same language
FEWEST = 3  # words


def language_by_spelling(terms: Collection[str], languages: tuple[str, ...]) -> str | None:
    """The language that most of these words are spelt like, unless many of them are English."""
    sample = [word for word in terms if len(word) > 3 and word.isalpha()]
    english = sum(bool(wordnet.said_for(analyzer("en").stem(word))) for word in sample)
    if len(sample) < FEWEST or english >= ENGLISH * len(sample):
        return None
    [(best, votes)] = Counter(_classifier(languages)(sample)).most_common(1)
    return str(best) if votes > AGREEING * len(sample) else None


@cache
def _classifier(languages: tuple[str, ...]) -> Callable[[Sequence[str]], Sequence[str]]:
    """Naive Bayes on character n-grams, fitted to the names of things in Unicode CLDR."""
    from babel import Locale
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    def names(locale: Locale) -> str:
        units = (name for forms in locale.unit_display_names.values() for name in forms.values())
        things = [*locale.territories.values(), *locale.currencies.values(), *units]
        things += [*locale.scripts.values(), *locale.variants.values()]
        return " ".join(set(words(" ".join(things))))

    model = make_pipeline(
        CountVectorizer(analyzer="char_wb", ngram_range=(1, 4)), MultinomialNB(alpha=0.5)
    )
    model.fit([names(Locale(code)) for code in languages], languages)
    return lambda sample: list(model.predict(sample))
