"""What words have in common by their letters: character n-grams and the parts of compounds."""

from collections.abc import Callable, Sequence

import numpy as np

from crossvoc.core_vectors.sparse import Places
from crossvoc.core_vectors.vocabulary import Hashes

GRAM = 4  # shorter n-grams match more cognates, and more strangers
# Letters that European languages write for one another: Zelle, cell; Physik, fisica.
_LEVELLED = str.maketrans("kzyäöüàáâçèéêìíîòóôùúñ", "cciaouaaaceeeiiiooouun")
_ALIKE = np.array([_LEVELLED.get(letter, letter) for letter in range(256)], np.uint32)

COMPOUNDING = frozenset({"af", "da", "de", "et", "fi", "hu", "is", "nl", "no", "sv"})
_LINKS = ("", "s", "e", "n", "en", "es", "er", "ens", "ungs")
_LINKS_BY_END = {end: [link for link in _LINKS if link[-1:] in ("", end)] for end in "senr"}
SHORTEST_PART = 3
SHORTEST_COMPOUND, LONGEST_COMPOUND = 8, 64
SHORT_PART_DOUBT = 0.1  # parts of three letters often appear by chance
LONG_WORD = 11  # a word this long is taken for a compound even where it is common
LONG_WORD_FREQUENCY = 10.0


def levelled(word: str) -> str:
    """One spelling for letters that languages write for one another.

    >>> levelled("physik"), levelled("física")
    ('fisic', 'fisica')
    """
    return _without_digraphs(word).translate(_LEVELLED)


def _without_digraphs(text: str) -> str:
    return text.replace("ph", "f").replace("th", "t")


def gram_hashes(words: Sequence[str]) -> tuple[Places, Hashes]:
    """For each character n-gram of the words, spelt so that cognates meet: its word, its hash."""
    text = _without_digraphs("".join(f"<{word:><2}>\0" for word in words))
    letters = np.frombuffer(text.encode("utf-32-le", errors="replace"), np.uint32)
    letters = np.where(letters < len(_ALIKE), _ALIKE.take(letters, mode="clip"), letters)
    count = max(len(letters) - GRAM + 1, 0)
    hashes, whole = np.zeros(count, np.uint64), np.ones(count, bool)
    for offset in range(GRAM):
        hashes = (hashes + letters[offset : offset + count]) * np.uint64(0x9E3779B97F4A7C15)
        whole &= letters[offset : offset + count] != 0
    return (letters[:count] == 0).cumsum(dtype=np.int32)[whole], hashes[whole]


def compound_parts(word: str, frequency: Callable[[str], float | None]) -> list[str]:
    """Split where the geometric mean of the parts' frequencies beats the word's own frequency.

    After Koehn and Knight (2003). Parts are split again, and only the smallest are returned.
    A word is split as it is written, since a stemmer cuts a compound otherwise than its parts.

    >>> counts = {"küste": 40, "schutz": 90, "küstenschutz": 3}
    >>> compound_parts("küstenschutz", counts.get)
    ['küste', 'schutz']
    """
    parts = two_parts(word, frequency)
    return [piece for part in parts for piece in compound_parts(part, frequency) or [part]]


def two_parts(word: str, frequency: Callable[[str], float | None]) -> list[str]:
    """The first split of `compound_parts`, if there is one."""
    if not SHORTEST_COMPOUND <= len(word) <= LONGEST_COMPOUND:
        return []
    to_beat = frequency(word) or 0
    if len(word) >= LONG_WORD:
        to_beat = min(to_beat, LONG_WORD_FREQUENCY)
    parts: list[str] = []
    for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
        if not (of_last := frequency(word[cut:])):
            continue
        for link in _LINKS_BY_END.get(word[cut - 1], _LINKS[:1]):
            end = cut - len(link)
            if end < SHORTEST_PART or not word.startswith(link, end):
                continue
            if of_first := frequency(word[:end]):
                is_short = SHORTEST_PART in (end, len(word) - cut)
                mean = (of_first * of_last) ** 0.5 * (SHORT_PART_DOUBT if is_short else 1)
                if mean > to_beat:
                    to_beat, parts = mean, [word[:end], word[cut:]]
    return parts


def possible_parts(word: str) -> set[str]:
    """Every beginning and ending that a compound could be cut into."""
    cuts = range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)
    fits = SHORTEST_COMPOUND <= len(word) <= LONGEST_COMPOUND
    return {part for cut in cuts if fits for part in (word[:cut], word[cut:])}
