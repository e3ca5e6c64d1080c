"""The language of a text, by the function words that it has."""

from collections import Counter

from crossvoc.core_vectors.text.analysis import analyzer, words

LANGUAGES = ["en", "de", "fr", "es", "it", "nl", "pt", "sv", "da", "fi", "ru", "pl", "tr"]
LANGUAGES += ["ar", "ca", "cs", "el", "fa", "he", "hi", "hu", "id", "no", "ro", "uk"]
FUNCTION_WORDS = 0.03  # the least share of a text that they make up in its own language
WORDS_WEIGHED = 5000
CLEARLY = 3  # times the function words of the expected language


def sample_of(text: str) -> Counter[str]:
    return Counter(words(text[: 20 * WORDS_WEIGHED])[:WORDS_WEIGHED])


def function_words(sample: Counter[str], language: str) -> list[int]:
    """How often each of a language's occurs. A single Latin letter may be a code."""
    known = analyzer(language).stop_words & sample.keys()
    return [sample[word] for word in known if len(word) > 1 or not word.isascii()]


def identified(sample: Counter[str], expected: str = "") -> str | None:
    """The one with most different function words, if it has enough, and far more than `expected`.

    >>> [identified(sample_of("Der Deich und das Watt"), own) for own in ("en", "de", "sk")]
    ['de', None, None]
    """
    if expected and expected not in LANGUAGES:  # which cannot be told from its neighbours
        return None
    best = max(LANGUAGES, key=lambda code: len(function_words(sample, code)))
    found = function_words(sample, best)
    rival = CLEARLY * sum(function_words(sample, expected)) if expected else 0
    is_sure = len(found) > 2 and sum(found) > max(FUNCTION_WORDS * sample.total(), rival)
    return best if is_sure else None
