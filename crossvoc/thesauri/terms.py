"""Thesauri as material for the matrices: one row for each label, and the links of the hierarchy."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from crossvoc.core_vectors.matrices import LabelKind
from crossvoc.core_vectors.parallel import in_parallel
from crossvoc.core_vectors.sparse import Places
from crossvoc.core_vectors.stored import array_field
from crossvoc.core_vectors.term_vector import Scheme
from crossvoc.core_vectors.tokens import Description, Tokens, TokenWriter, Unstemmed, concatenated
from crossvoc.files.arrays import Arrays
from crossvoc.thesauri.concept import Concept
from crossvoc.thesauri.concordance import with_relations
from crossvoc.thesauri.thesaurus import Thesauri, Thesaurus

PREFIXES = (4, 3, 2)  # where codes have no stated hierarchy, so many of their characters make one
COARSE = 10  # or where a class has on average more classes directly below it
CONCEPTS_AT_ONCE = 5000  # fewer are not worth another process

Label = tuple[str, str]
"""A language and a text."""


class LabelTokens(Tokens):
    borrowed = array_field()
    """For each label, whether only an equivalent has it, so that no record shows it."""

    @classmethod
    def own(cls, labels: Sequence[Description] = ()) -> "LabelTokens":
        return cls({**Tokens.of(labels).arrays, "borrowed": np.zeros(len(labels), bool)})


def label_rows(thesauri: Thesauri) -> tuple[LabelTokens, Places]:
    """Each label as a title with its concept as the subject, and the kind of each.

    A concept also gets the labels of its exact equivalents in other thesauri.
    """
    equivalents = _equivalents(thesauri)

    def rows_of(run: tuple[Scheme, int]) -> tuple[Arrays, list[LabelKind], list[bool]]:
        (scheme, start), writer, kinds, borrowed = run, TokenWriter(), [], []
        languages = thesauri[scheme].languages
        for concept in thesauri[scheme].concepts(start, start + CONCEPTS_AT_ONCE):
            others = (thesauri[s][id] for s, id in equivalents.get((scheme, concept.id), ()))
            labels = {} if concept.replaced_by else _labels(concept, languages, others)
            for (language, label), kind in labels.items():
                described = Description(label, language, subjects={scheme: [concept.id]})
                writer.add(described, joins=False)
                kinds.append(kind)
                own = (texts.get(language, ()) for texts in (concept.labels, concept.hidden))
                borrowed.append(not any(label in texts for texts in own))
        return writer.unstemmed().arrays, kinds, borrowed

    runs = [(s, n) for s, own in thesauri.items() for n in range(0, len(own), CONCEPTS_AT_ONCE)]
    found = in_parallel(rows_of, runs, least=len(thesauri) + 2)
    parts = [Unstemmed(each[0]) for each in found] or [TokenWriter().unstemmed()]
    kinds, borrowed = (np.array([x for each in found for x in each[n]], np.uint8) for n in (1, 2))
    tokens = Tokens.stemmed(concatenated(parts))
    return LabelTokens({**tokens.arrays, "borrowed": borrowed > 0}), kinds


def hierarchy(thesauri: Thesauri) -> Iterator[tuple[Scheme, str, str]]:
    """Scheme, concept and broader concept: as stated, or else as the codes' beginnings suggest."""
    for scheme, thesaurus in thesauri.items():
        stated = thesaurus.hierarchy()
        classes = len({above for _, above in stated})
        is_coarse = thesaurus.classification is not None and classes * COARSE < len(stated)
        implied = list(_by_prefix(thesaurus)) if is_coarse or not stated else []
        yield from ((scheme, *link) for link in dict.fromkeys([*stated, *implied]))


def _by_prefix(thesaurus: Thesaurus) -> Iterator[tuple[str, str]]:
    for id in thesaurus.ids:
        code = "".join(filter(str.isalnum, thesaurus.notation(id)))
        if any(map(str.isdigit, code)):
            yield from pairwise([id, *(f"{code[:n]}*" for n in PREFIXES if n < len(code))])


def _equivalents(thesauri: Thesauri) -> Mapping[tuple[Scheme, str], list[tuple[Scheme, str]]]:
    found = defaultdict(list)
    for concordance in thesauri.concordances:
        for rule in with_relations(concordance.rules):
            if rule.relation == "exact" and len(rule.source) == len(rule.target) == 1:
                one = concordance.source, rule.source[0]
                other = concordance.target, rule.target[0]
                if one[1] in thesauri[one[0]] and other[1] in thesauri[other[0]]:
                    found[one].append(other)
                    found[other].append(one)
    return found


def _labels(
    concept: Concept, languages: Sequence[str], equivalents: Iterable[Concept]
) -> dict[Label, LabelKind]:
    """One preferred label in each language, of which that in the commonest is the main one."""
    main = next((language for language in languages if language in concept.labels), None)
    labels: dict[Label, LabelKind] = {}
    preferred: set[str] = set()
    for each in (concept, *equivalents):
        for language, texts in each.labels.items():
            if language not in preferred:
                preferred.add(language)
                kind = LabelKind.MAIN if language == main else LabelKind.PREFERRED
                labels[language, texts[0]] = kind
        for language, texts in (*each.labels.items(), *each.hidden.items()):
            for text in texts:
                labels.setdefault((language, text), LabelKind.OTHER)
    return labels
