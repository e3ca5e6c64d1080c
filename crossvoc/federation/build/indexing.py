"""The one index of all sources that were read."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.encoder import Encoder
from crossvoc.core_vectors.parallel import side_by_side
from crossvoc.core_vectors.sparse import Matrix, Places
from crossvoc.federation.build.collections import LoadedCollections
from crossvoc.federation.build.workspace import Workspace
from crossvoc.federation.query.selectors import selectors_in
from crossvoc.federation.ranking.encodings import (
    MOST_PASSAGES,
    Encodings,
    concept_texts,
    label_columns,
    passages,
)
from crossvoc.federation.ranking.vector_signals import VectorSignals
from crossvoc.federation.store.search_index import ADDED, SERIES, SearchIndex
from crossvoc.files.arrays import Arrays, nest, part
from crossvoc.sources.index.boolean import BooleanIndex
from crossvoc.sources.index.entries import value_key
from crossvoc.sources.index.postings import InvertedIndex
from crossvoc.sources.record import Record
from crossvoc.sources.series.finding.index import SeriesIndex
from crossvoc.thesauri.terms import LabelTokens
from crossvoc.transformers.model import Model


def index_of(
    work: Workspace,
    loaded: LoadedCollections,
    labels: LabelTokens,
    model: Model,
    vectors: VectorSignals,
    subjects: Matrix,
) -> SearchIndex:
    sources, space = list(loaded.local.values()), model.matrices.space
    tokens = [each.entries.tokens for each in sources]
    is_series = np.repeat(
        [each.stored.kind == "series" for each in sources], list(map(len, sources))
    ).astype(bool)
    further: dict[str, Places] = {
        value_key("source", name): np.array(loaded.rows_of(name), np.int32) for name in loaded.local
    }
    further |= {SERIES: np.flatnonzero(is_series), ADDED: _added(work, loaded)}
    engines = (getattr(work.config.sources[name], "engine", "") for name in loaded.local)
    in_clusters = [n for n, engine in enumerate(engines) if engine == "opensearch"]
    records = (record for each in sources for record in each.records.records())

    def ranked() -> tuple[InvertedIndex, Arrays]:
        inverted = InvertedIndex.of_tokens(tokens, subjects, is_series, model.matrices)
        return inverted, vectors.describe(inverted.vectors, tokens, records)

    entries = [each.entries for each in sources]
    for_ranking, boolean = side_by_side(
        ranked, lambda: BooleanIndex.of(entries, further, labels, model.matrices, in_clusters)
    )
    inverted, descriptions = for_ranking
    keys = loaded.work_keys
    rows, values = np.nonzero(keys)[0], keys[keys != 0]
    order = values.argsort(kind="stable")
    series = (
        own for own, each in zip(tokens, sources, strict=True) if each.stored.kind == "series"
    )
    return SearchIndex.from_fields(
        sources=np.array(list(loaded.local), str),
        reporting=np.array(
            [name for name, each in loaded.local.items() if (each.entries.reports >= 0).any()],
            str,
        ),
        boolean=boolean.arrays,
        inverted=inverted.arrays,
        series=SeriesIndex.of(_series(loaded)).arrays,
        descriptions=descriptions,
        works={"first_rows": loaded.works()},
        work_keys=values[order],
        work_key_rows=rows[order].astype(np.int32),
        digests=np.concatenate([np.zeros(0, np.uint64), *(each.digests for each in sources)]),
        selectors=selectors_in(
            (space.counts(own, "title", "text"), space.counts(own, "subjects")) for own in series
        ),
    )


def encodings_of(
    work: Workspace,
    loaded: LoadedCollections,
    model: Model,
    index: SearchIndex,
    folder: Path,
    earlier: Arrays,
) -> Arrays:
    """Sentence encodings of the commonest concepts' labels, and of the smallest sources."""
    encoder, space = Encoder(folder), model.matrices.space
    concepts = map(
        space.term, label_columns(model.matrices, sparse.sizes(index.inverted.postings)).tolist()
    )
    labels = (
        (term.column or 0, text)
        for term in concepts
        for text in concept_texts(
            model.matrices,
            term.column or 0,
            model.thesauri[term.scheme].label(term.id, work.config.language),
        )
    )
    series, topics = index.series, np.bincount(index.series.topics)
    owned = {
        "labels": labels,
        "records": _passages(loaded),
        "series_words": islice(enumerate(series.lexicon.words), MOST_PASSAGES),
        "series_topics": (
            (n, series.topic_text(n)) for n in sparse.top(topics, MOST_PASSAGES).tolist()
        ),
    }
    made = {
        n: Encodings.of(own, encoder, part(earlier, n), work.progress) for n, own in owned.items()
    }
    return nest(
        concepts=made["labels"].averaged().arrays, **{n: each.arrays for n, each in made.items()}
    )


def _series(loaded: LoadedCollections) -> Iterator[tuple[int, str, Record]]:
    for name, source in loaded.local.items():
        if source.stored.kind == "series":
            rows = zip(loaded.rows_of(name), source.records.records(), strict=True)
            yield from ((row, name, record) for row, record in rows if record.series)


def _passages(loaded: LoadedCollections) -> Iterator[tuple[int, str]]:
    """The passages of whole sources, smallest first, as long as there is room."""
    room = MOST_PASSAGES
    for name, source in sorted(loaded.local.items(), key=lambda named: len(named[1])):
        if len(source) <= room and source.stored.kind != "series":
            rows = zip(loaded.rows_of(name), source.records.records(), strict=True)
            own = [(row, text) for row, record in rows for text in passages(record)]
            if len(own) <= room:
                room -= len(own)
                yield from own


def _added(work: Workspace, loaded: LoadedCollections) -> Places:
    """The rows whose ids their source did not have at the build before."""
    found = [np.zeros(0, np.int64)]
    for name, source in loaded.local.items():
        before = work.before and work.before.collections.get(name)
        is_new = np.ones(len(source), bool)
        if before and work.kept(before.records.key):
            is_new = work.store.records(before.records).ids.places(source.records.ids) < 0
        found.append(loaded.rows_of(name).start + np.flatnonzero(is_new))
    return np.concatenate(found)
