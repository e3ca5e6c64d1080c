"""What a build learns from: a sample of the records that are no series, each work once."""

from collections.abc import Mapping

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.batch import Fields
from crossvoc.core_vectors.matrices import Counts
from crossvoc.core_vectors.sparse import Places
from crossvoc.core_vectors.stored import flatten
from crossvoc.core_vectors.term_space import TermSpace
from crossvoc.core_vectors.tokens import Tokens
from crossvoc.federation.build.collections import LoadedCollections
from crossvoc.federation.build.sampling import Size, sampled_rows
from crossvoc.federation.store.origins import Origins
from crossvoc.thesauri.terms import hierarchy
from crossvoc.thesauri.thesaurus import Thesauri
from crossvoc.transformers.training import Corpus

MODELS = 3000  # searched records that show which fields the held-out ones are to keep


def corpus_of(
    loaded: LoadedCollections, thesauri: Thesauri, labels: Tokens, kinds: Places
) -> tuple[Corpus, Origins, list[str]]:
    """The training corpus, the record behind each row, and a line on each sampled collection."""
    space = TermSpace.of(
        [each.entries.tokens for each in loaded.all.values()], labels, hierarchy(thesauri)
    )
    texts = {name: each for name, each in loaded.all.items() if each.stored.kind == "text"}
    rows = sampled_rows(
        {n: Size(len(own), own.records.size, own.stored.schemes) for n, own in texts.items()},
        {name: own.records.ids for name, own in texts.items()},
    )
    sampled = [
        f'Learning used a random {len(rows[name]):,} of the {len(own):,} records of "{name}".'
        for name, own in texts.items()
        if len(rows[name]) < len(own)
    ]
    counts = Counts.of(
        [own.entries.tokens.select(rows[name]) for name, own in texts.items()], space
    )
    sizes = [len(own) for own in rows.values()]
    is_searched = np.repeat([own.role != "corpus" for own in texts.values()], sizes).astype(bool)
    joined, kept = _joined(counts, _works(loaded, rows))
    corpus = Corpus.from_fields(
        space=space.arrays,
        records=joined.packed(),
        labels=Counts.of([labels], space).packed(),
        kinds=kinds,
        searched=flatten(_models(counts, is_searched)),
    )
    return corpus, Origins.of(rows, kept), sampled


def _works(loaded: LoadedCollections, rows: Mapping[str, Places]) -> Places:
    """For each row to learn from, a number that the copies of a work share."""
    found: list[Places] = [np.zeros(0, np.int64)]
    unused = len(loaded.duplicates)
    for name, own in rows.items():
        if name in loaded.local:
            found.append(loaded.duplicates[loaded.rows_of(name).start + own])
        else:
            found.append(unused + np.arange(len(own)))
            unused += len(own)
    return np.concatenate(found)


def _joined(counts: Counts, works: Places) -> tuple[Counts, Places]:
    """The first copy of each work, with the subjects and texts of all; and the rows of those."""
    _, firsts, numbers = np.unique(works, return_index=True, return_inverse=True)
    if len(firsts) == len(works):
        return counts, np.arange(len(works))
    copies, first = (
        sparse.matrix(numbers, range(len(works)), 1, (len(firsts), len(works))),
        counts.select(firsts),
    )
    fields = {
        "subjects": sparse.binary(sparse.product(copies, counts.fields["subjects"])),
        "text": sparse.product(copies, counts.fields["text"]),
    }
    return first._replace(
        fields={**first.fields, **fields}, texts=sparse.product(copies, counts.texts)
    ), firsts


def _models(counts: Counts, is_searched: sparse.Mask) -> Fields:
    rows = np.random.default_rng(0).permutation(np.flatnonzero(is_searched))[:MODELS]
    return counts.select(np.sort(rows)).fields
