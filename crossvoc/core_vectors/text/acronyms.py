"""The acronyms that a text defines, as in "sea level rise (SLR)" (Schwartz and Hearst 2003)."""

from collections.abc import Iterator

from crossvoc.core_vectors.text.analysis import analyzer, spellings
from crossvoc.files.patterns import regex

SHORTEST, LONGEST = 10, 120  # characters of a long form; shorter ones have the letters by chance

_BRACKETED = regex(r"\(([A-ZÄÖÜ][^\W\d_]{0,8}?[A-Z])s?\)")
_CLAUSE_END = regex(r"[.;:!?()\[\]\"“”„]|\s[-–]\s")


def definitions(text: str, language: str) -> Iterator[tuple[str, str]]:
    """Each acronym in brackets, with the words before it whose initials or letters it has.

    >>> [*definitions("Post-traumatic stress disorder (PTSD) in Ohio (USA)", "en")]
    [('ptsd', 'post traumatic stress disorder')]
    """
    for found in _BRACKETED.finditer(text):
        acronym, before = found[1].lower(), text[max(found.start() - LONGEST, 0) : found.start()]
        words, size = spellings(_CLAUSE_END.split(before)[-1]), len(acronym)
        words = words[-min(size + 5, 2 * size + 1) :]
        content = [at for at, word in enumerate(words) if analyzer(language).stem(word)]
        has_initials = "".join(words[at][0] for at in content[-size:]) == acronym
        starts = content[-size:][:1] if has_initials else reversed(content)
        runs = (" ".join(words[at:]) for at in starts if acronym not in words[at:])
        long_form = next((run for run in runs if _has_letters(run, acronym)), "")
        if len(long_form) >= max(SHORTEST, 2 * size):
            yield acronym, long_form


def _has_letters(words: str, acronym: str) -> bool:
    """Whether the words begin with the acronym's first letter, and have its others in order."""
    letters = iter(words)
    return words[0] == acronym[0] and all(letter in letters for letter in acronym)
