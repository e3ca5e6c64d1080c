"""The steps of a build after reading: learn, infer and index."""

from pathlib import Path

from pydantic import RootModel

from crossvoc.core_vectors.parallel import free_garbage
from crossvoc.core_vectors.sparse import Places
from crossvoc.core_vectors.term_vector import text_scheme
from crossvoc.core_vectors.tokens import Tokens
from crossvoc.federation.build.collections import LoadedCollections
from crossvoc.federation.build.connections import unconnected
from crossvoc.federation.build.corpus import corpus_of
from crossvoc.federation.build.indexing import encodings_of, index_of
from crossvoc.federation.build.inference import Earlier, subjects_of
from crossvoc.federation.build.relearning import training_key
from crossvoc.federation.build.tuning import tuned
from crossvoc.federation.build.vocabularies import Vocabularies
from crossvoc.federation.build.workspace import Workspace
from crossvoc.federation.mapping import mapping_reports
from crossvoc.federation.ranking.vector_signals import VectorSignals
from crossvoc.federation.results import BuildReport
from crossvoc.federation.store.digests import digest
from crossvoc.federation.store.manifest import Part
from crossvoc.federation.store.model_files import TRANSFORMERS, open_model, save_model
from crossvoc.federation.store.search_index import SearchIndex
from crossvoc.files.arrays import load_arrays, nest, part, save_arrays
from crossvoc.sources.index.dictionary import Dictionary
from crossvoc.thesauri.terms import label_rows
from crossvoc.thesauri.thesaurus import Thesauri
from crossvoc.transformers.training import Corpus, Validation, learn


def learn_infer_and_index(
    work: Workspace,
    vocabularies: Vocabularies,
    loaded: LoadedCollections,
    training: Part | None,
    encoder: Part | None,
) -> tuple[Part, Part, Part]:
    """The parts of the training, the model and the index. A `training` is kept."""
    thesauri, concordances = vocabularies.for_learning(loaded.parts())
    before = work.before
    old_index = (
        SearchIndex(load_arrays(work.store.path(before.index) / "arrays"))
        if before and work.kept(before.index.key)
        else None
    )
    kept = before.model if before and training else None

    work.progress("Counting words and subjects")
    labels, kinds = label_rows(thesauri)
    key = digest(training_key(work, loaded), kept, [each.name for each in loaded.parts()])
    saved, trained = work.step(
        "learning", key, lambda: _learned(work, loaded, thesauri, labels, kinds, kept, training)
    )
    free_garbage(sum(map(len, loaded.all.values())))
    model, arrays = open_model(work.store.path(saved), thesauri)  # mapped, and so shared by workers
    vectors = VectorSignals(model.matrices, arrays)
    earlier = None
    if kept and old_index:
        earlier = Earlier(open_model(work.store.path(kept), thesauri)[0].matrices, old_index)
    subjects = subjects_of(work, loaded, model, earlier, saved.name)
    origins = load_arrays(work.store.path(saved) / "origins")
    sampled = work.report(saved, RootModel[list[str]]).root

    def fill(folder: Path) -> BuildReport:
        work.progress("Indexing")
        index = index_of(work, loaded, labels, model, vectors, subjects)
        encoded = part(old_index.arrays, "encodings") if old_index else {}
        encodings = (
            encodings_of(work, loaded, model, index, work.store.path(encoder) / "encoder", encoded)
            if encoder
            else {}
        )
        further = nest(encodings=encodings, origins=origins)
        save_arrays(folder / "arrays", {**index.arrays, **further})
        mapper = model.mapper()
        used = [
            s for each in loaded.all.values() if each.role != "corpus" for s in each.stored.schemes
        ]
        return BuildReport(
            store="",
            changed=True,
            learned=True,
            learning_reason="",
            concordances=concordances,
            training_records=len(model.matrices),
            mappings=mapping_reports(mapper),
            unconnected=unconnected(
                mapper.graph.networkx(), used, text_scheme(work.config.language), thesauri
            ),
            warnings=[*sampled, *map(_unvouched, model.summary.borrowed_texts)],
        )

    return training or trained, saved, work.write("index", "index", fill)


def _learned(
    work: Workspace,
    loaded: LoadedCollections,
    thesauri: Thesauri,
    labels: Tokens,
    kinds: Places,
    kept: Part | None,
    training: Part | None,
) -> list[Part]:
    """The parts of the model and of the training. `kept` is the model of a kept `training`."""

    def count(folder: Path) -> RootModel[list[str]]:
        corpus, origins, sampled = corpus_of(loaded, thesauri, labels, kinds)
        save_arrays(folder / "corpus", corpus.arrays)
        save_arrays(folder / "origins", origins.arrays)
        return RootModel(sampled)

    counted = work.write("counts", "counts", count)
    earlier = open_model(work.store.path(kept), thesauri)[0] if kept else None
    validation: Validation | None = None

    def corpus() -> Corpus:
        return Corpus(load_arrays(work.store.path(counted) / "corpus"))

    def save(folder: Path) -> RootModel[list[str]]:
        nonlocal validation
        model, validation = learn(corpus, thesauri, folder / TRANSFORMERS, work.progress, earlier)
        save_model(folder, model, VectorSignals.learn(model.matrices, work.config.merge))
        (work.store.path(counted) / "origins").rename(folder / "origins")
        return work.report(counted, RootModel[list[str]])

    def train(folder: Path) -> None:
        no_words, _ = Dictionary.of(
            [labels.select(kinds[:0].astype(int))], (), model.matrices.space
        )
        vectors = VectorSignals(model.matrices, arrays)
        tuned(corpus(), validation, model, vectors, no_words).save(folder)
        save_arrays(folder / "taught", {name: each.digests for name, each in loaded.all.items()})

    saved = work.write("model", "model", save)
    free_garbage(sum(map(len, loaded.all.values())))
    model, arrays = open_model(work.store.path(saved), thesauri)
    return [saved, training or work.write("training", training_key(work, loaded), train)]


def _unvouched(thesaurus: str) -> str:
    return (
        f"The searched records have texts, and those with subjects of {thesaurus} have next to "
        "none. So the probabilities of its inferred subjects order the records well, but may be "
        "too low or too high. A few hundred indexed records with such texts, as a corpus, would "
        "mend that."
    )
