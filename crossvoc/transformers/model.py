"""All that a build learned: the matrices, each transformer's arrays, and the ensembles."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.batch import Batch, counted
from crossvoc.core_vectors.matrices import Matrices
from crossvoc.core_vectors.parallel import in_parallel
from crossvoc.core_vectors.sparse import Mask, Matrix
from crossvoc.core_vectors.term_vector import Scheme
from crossvoc.core_vectors.tokens import Tokens
from crossvoc.files.arrays import Arrays, load_arrays, nest, part
from crossvoc.files.errors import UsageError, suggestion
from crossvoc.thesauri.thesaurus import Thesauri
from crossvoc.transformers.decisions import Decisions
from crossvoc.transformers.ensemble import LEAST_PROBABILITY, Ensemble, chunks
from crossvoc.transformers.mapper import Mapper, Measured
from crossvoc.transformers.plugin import Methods, Transformer, installed, serving

if TYPE_CHECKING:
    from crossvoc.thesauri.concordance import Link


class ModelSummary(BaseModel):
    """What is kept of a model beside its arrays."""

    model_config = ConfigDict(defer_build=True)

    transformers: list[str]
    measured: Measured = Measured()
    routes: dict[str, list[tuple[Scheme, ...]]] = {}
    borrowed_texts: list[Scheme] = []
    """The thesauri whose ensemble had no real texts like the sources' to train on."""


def transformer_arrays(folder: Path) -> dict[str, NDArray[Any]]:
    """Those of a `Model`, from a folder that has one for each transformer."""
    return nest(**{f"[{unquote(own.name)}]": load_arrays(own) for own in sorted(folder.glob("*"))})


class Model:
    def __init__(
        self, matrices: Matrices, thesauri: Thesauri, arrays: Arrays, summary: ModelSummary
    ) -> None:
        self.matrices, self.thesauri, self.arrays, self.summary = (
            matrices,
            thesauri,
            arrays,
            summary,
        )
        self.ensemble = cache(lambda to: Ensemble(part(arrays, f"ensembles.[{to}]")))

    @cached_property
    def transformers(self) -> Mapping[str, Transformer]:
        """Those that are installed now, and were at the build."""
        return {
            name: point.load()(self.matrices, self.thesauri, part(self.arrays, f"[{name}]"))
            for name, point in installed().items()
            if name in self.summary.transformers
        }

    def methods(self, to: Scheme) -> Methods:
        return serving(self.transformers, to)

    def infer(self, batch: Batch, targets: Sequence[Scheme]) -> Matrix:
        """Rows by the columns of the space: the probability of each concept. On all cores."""
        space = self.matrices.space
        served = {to: methods for to in targets if (methods := self.methods(to))}

        def inferred(rows: slice) -> Matrix:
            some = batch.select(rows)  # which keeps what the thesauri have in common
            found = sparse.total(
                *(
                    sparse.shifted(m, space.span(to).start, space.width)
                    for to, methods in served.items()
                    for m in [self.ensemble(to).infer(methods, some, to)]
                )
            )
            kept = found.data >= LEAST_PROBABILITY
            return sparse.with_values(found, found.data.clip(max=0.999) * kept)

        if not (served and len(batch)):
            return sparse.matrix([], [], 1, (len(batch), space.width))
        return sparse.vstack(in_parallel(inferred, chunks(len(batch)), least=8))

    def subjects(self, tokens: Tokens, wanted: Mapping[Scheme, Mask]) -> Matrix:
        """Rows by the columns of the space: what is inferred in the thesauri that each wants."""
        space, wishes = self.matrices.space, np.array([*wanted.values()]).T
        if not wishes.any():
            return sparse.matrix([], [], 1, (len(tokens), space.width))
        kinds, kind_of = np.unique(wishes, axis=0, return_inverse=True)
        found = [
            self.infer(self.matrices.batch(counted(own, space)), list(compress(wanted, kind)))
            for n, kind in enumerate(kinds)
            for own in [tokens.select(np.flatnonzero(kind_of == n))]
        ]
        return sparse.rows(sparse.vstack(found), kind_of.argsort(kind="stable").argsort())

    def mapper(
        self, methods: Collection[str] | None = None, decisions: Iterable["Link"] = ()
    ) -> Mapper:
        """With all methods, or only with those named."""
        for name in (name for name in methods or () if name not in self.transformers):
            raise UsageError(
                f'There is no method "{name}". {suggestion(name, [*self.transformers, "none"])}'
            )
        chosen = {
            n: each for n, each in self.transformers.items() if methods is None or n in methods
        }
        whole = len(chosen) == len(self.transformers)
        return Mapper(
            self.matrices,
            self.thesauri,
            chosen,
            Decisions(decisions if chosen else ()),
            self.ensemble if whole else None,
            self.summary.measured,
            self.summary.routes if len(chosen) == len(self.summary.transformers) else {},
        )
