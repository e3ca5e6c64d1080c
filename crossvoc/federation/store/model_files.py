"""How a model, and the weights that the build chose for ranking, are kept in the store."""

from pathlib import Path
from typing import NamedTuple, Self

from pydantic import BaseModel, ConfigDict

from crossvoc.core_vectors.cosimir import Cosimir
from crossvoc.core_vectors.matrices import Matrices
from crossvoc.files.arrays import Arrays, load_arrays, nest, part, save_arrays
from crossvoc.thesauri.thesaurus import Thesauri
from crossvoc.transformers.model import Model, ModelSummary, transformer_arrays

TRANSFORMERS = "transformers"
"""The folder within a model's, into which learning writes."""


def save_model(folder: Path, model: Model, vector_signals: Arrays) -> None:
    """Write all of a model but what is in `TRANSFORMERS` already."""
    learned = nest(ensembles=part(model.arrays, "ensembles"))
    arrays = nest(matrices=model.matrices.arrays, learned=learned, vectors=vector_signals)
    save_arrays(folder / "arrays", arrays)
    (folder / "summary.json").write_text(model.summary.model_dump_json(), "utf-8")


def open_model(folder: Path, thesauri: Thesauri) -> tuple[Model, Arrays]:
    """The model, and the arrays of the signals in random-indexing space."""
    arrays = load_arrays(folder / "arrays")
    summary = ModelSummary.model_validate_json((folder / "summary.json").read_bytes())
    matrices = Matrices(part(arrays, "matrices"))
    learned = {**part(arrays, "learned"), **transformer_arrays(folder / TRANSFORMERS)}
    return Model(matrices, thesauri, learned, summary), part(arrays, "vectors")


class RankerSettings(BaseModel):
    """The ranker's settings, as a build chose them."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    merge: str = "cosine"
    """The default."""
    reason: str = "too few records have subjects to fit its weights"
    weights: list[float] = []
    """Of the signals for a query that is one concept, if they were fitted."""
    generalises: bool = False
    """Whether judgements improve other queries than their own."""
    judged_queries: int = 0


class Tuning(NamedTuple):
    choices: RankerSettings
    cosimir: Cosimir | None = None

    @classmethod
    def open(cls, folder: Path) -> Self:
        arrays = load_arrays(folder / "cosimir")
        choices = RankerSettings.model_validate_json((folder / "choices.json").read_bytes())
        return cls(choices, Cosimir(arrays) if arrays else None)

    def save(self, folder: Path) -> None:
        save_arrays(folder / "cosimir", self.cosimir.arrays if self.cosimir else {})
        (folder / "choices.json").write_text(self.choices.model_dump_json(), "utf-8")
