"""The probability that an indexer would assign a concept, from all batch transformers' evidence.

Two small networks are trained with log loss. The second sees only the candidates that the first
left a chance, and also how each fits the other concepts that the first found likely.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.batch import Batch
from crossvoc.core_vectors.cells import Cells
from crossvoc.core_vectors.sparse import Floats, Mask, Matrix
from crossvoc.core_vectors.stored import Stored, array_field, part_field
from crossvoc.core_vectors.term_vector import Scheme
from crossvoc.transformers.plugin import Evidence, Methods

ROWS_AT_ONCE = 176  # more save calls, and fall out of the processor's cache
LAYERS = (48, 24)
RATE, STEPS_AT_ONCE = 0.004, 40  # of training; after so many steps the weights are noted
NEGATIVES_KEPT = 0.07  # of the wrong candidates, for the first network; more teach no more
LEAST_PROBABILITY = 0.004  # of a candidate that is looked at again, and of a subject that is kept
# The second network learns from all wrong candidates that the first gave this much, and from fewer
# of the easier ones (local case-control sampling; Fithian and Hastie 2014).
HARD = 0.04
LEAST_STEPS, EPOCHS = 1000, (5, 20)  # with more epochs, it learns the records by heart
DECAY = 2500  # the penalty is the square of this over the right candidates, so few teach less
WIDEST = 12  # spreads of an input; one that is rare in training must not overrule all others later
LEAST_RIGHT = 10  # candidates; where the methods find fewer, the weights stay fixed
LIKELY = 8  # concepts that are a candidate's context


class Perceptron(Stored):
    """The weights of scikit-learn's `MLPClassifier`, which a search need not import to apply."""

    limits = array_field()
    """Each input's lowest and highest value in training. Beyond them the network is wild."""

    @classmethod
    def fit(cls, x: Floats, right: Mask, kept: float = 1.0, repeats: float = 1.0) -> Self:
        """`kept` is the share of all wrong candidates that `x` holds. `x` is overwritten.

        `repeats` is how many examples one record gave, which teach less than as many records.
        """
        from sklearn.neural_network import MLPClassifier

        centre, limits = x.mean(axis=0), np.array([x.min(axis=0), x.max(axis=0)])
        x -= centre
        deviations = np.sqrt(np.einsum("ij,ij->j", x, x) / len(x))
        spread = np.maximum(deviations, np.ptp(limits, axis=0) / WIDEST) + np.float32(1e-3)
        x /= spread
        size = int(np.clip(len(x) // 50, 16, 512))
        epochs = int(np.clip(LEAST_STEPS * size / len(x), *EPOCHS))
        network = MLPClassifier(
            LAYERS,
            batch_size=min(size, len(x)),
            learning_rate_init=RATE,
            alpha=float(np.clip((DECAY * repeats / (right.sum() + 1)) ** 2, 0.01, 1)),
            random_state=0,
        )
        rng, late = np.random.default_rng(0), []
        pieces = max(1, len(x) // (STEPS_AT_ONCE * size))
        for epoch in range(epochs):
            for rows in np.array_split(rng.permutation(len(x)), pieces):
                network.partial_fit(x[rows], right[rows], classes=[False, True])
                if 2 * epoch >= epochs:
                    late.append([each.copy() for each in (*network.coefs_, *network.intercepts_)])
        # The mean of the later weights is steadier than the last (Polyak and Juditsky 1992).
        means = [np.mean(own, axis=0) for own in zip(*late, strict=True)]
        weights, biases = means[: len(LAYERS) + 1], means[len(LAYERS) + 1 :]
        weights[0] /= spread[:, None]
        biases[0] -= centre @ weights[0]
        biases[-1] += np.log(kept)
        return cls.from_fields(
            limits=limits,
            **{f"weights.{n}": each for n, each in enumerate(weights)},
            **{f"biases.{n}": each for n, each in enumerate(biases)},
        )

    def __call__(self, x: Floats, kept: Floats | float = 1.0) -> Floats:
        """`kept` is each one's chance of having been trained on if wrong, where that varied."""
        x = x.T.clip(*self.limits[:, :, None])  # numpy is quicker along the longer side
        for layer in range(len(LAYERS) + 1):
            x = self.arrays[f"weights.{layer}"].T @ (np.maximum(x, 0, out=x) if layer else x)
            x += self.arrays[f"biases.{layer}"][:, None]
        probabilities: Floats = kept / (kept + np.exp(-x[0].clip(-20, 20)))
        return probabilities


class Features(NamedTuple):
    """Some rows' candidates, with a row of evidence for each."""

    candidates: Cells
    names: list[str]
    x: Floats


class PackedFeatures(NamedTuple):
    """`Features` in half the memory, as bfloat16. numpy takes far longer to convert float16."""

    candidates: Cells
    names: list[str]
    upper_bits: NDArray[np.uint16]

    @classmethod
    def of(cls, found: Features) -> Self:
        rounded = found.x.view(np.uint32) + np.uint32(1 << 15)
        return cls(found.candidates, found.names, (rounded >> 16).astype(np.uint16))

    def unpacked(self) -> Features:
        bits = np.left_shift(self.upper_bits, 16, dtype=np.uint32)
        return Features(self.candidates, self.names, bits.view(np.float32))


class _Shortlist(NamedTuple):
    """All candidates' first probabilities, and for those with a chance the second round's input."""

    first: Matrix
    chosen: Mask
    x: Floats

    @classmethod
    def of(cls, methods: Methods, found: Features, network: Perceptron, to: Scheme) -> Self:
        every, first = found.candidates, network(found.x)
        chosen = first >= LEAST_PROBABILITY
        cells, own = Cells(sparse.with_values(every.matrix, first * chosen)), first[chosen]
        likely = sparse.strongest_in_rows(cells.matrix, LIKELY)
        sums = own, cells.of_row(own, np.maximum), cells.of_row(own)
        fits = (v for each in methods.values() for v in each.context(likely, cells, to).values())
        context = np.vstack([np.log(sums), *fits], dtype=found.x.dtype).T
        x = np.hstack([found.x[chosen], context])
        return cls(sparse.with_values(every.matrix, first), chosen, x)

    def kept(self) -> Floats:
        """For each chosen candidate, the chance of being trained on if it is wrong."""
        return np.minimum(self.first.data[self.chosen] / np.float32(HARD), 1)

    def probabilities(self, network: Perceptron) -> Matrix:
        values = self.first.data.copy()
        values[self.chosen] = network(self.x, self.kept())
        return sparse.with_values(self.first, values)


class Ensemble(Stored):
    """With no arrays, its weights are fixed: a method's score times its trust is a chance."""

    names = array_field()
    schemes = array_field()
    """Those whose subjects it was trained on. A record's others would only mislead it."""
    first = part_field(Perceptron)
    second = part_field(Perceptron)

    @classmethod
    def fit(
        cls,
        methods: Methods,
        found: list[PackedFeatures],
        truth: Matrix,
        to: Scheme,
        schemes: Sequence[Scheme],
        repeats: float,
    ) -> tuple[Self, Matrix]:
        """From the evidence for held-out rows and their concepts. Also gives its inferences.

        `found` is emptied on the way, since it fills much of a build's memory.
        """
        starts = np.cumsum([0, *(each.candidates.matrix.shape[0] for each in found)])
        right = [
            f.candidates.values_of(truth[a:b]) > 0
            for f, a, b in zip(found, starts, starts[1:], strict=False)
        ]
        nothing = cls({}), sparse.with_values(truth, 0)
        if sum(map(np.sum, right)) < LEAST_RIGHT:
            return nothing
        share = float(
            np.clip(4 * sum(map(np.sum, right)) / sum(map(len, right)), NEGATIVES_KEPT, 1)
        )
        rng, names = np.random.default_rng(0), np.array(found[0].names)

        def sample(examples: Iterable[tuple[Floats, Mask, Floats | float]]) -> tuple[Floats, Mask]:
            drawn = [
                (x[rows], own[rows])
                for x, own, kept in examples
                for rows in [own | (rng.random(len(own)) < kept)]
            ]
            return np.concatenate([x for x, _ in drawn]), np.concatenate([own for _, own in drawn])

        every = ((f.unpacked().x, own, share) for f, own in zip(found, right, strict=True))
        first = Perceptron.fit(*sample(every), share, repeats)
        short = [_Shortlist.of(methods, found.pop(0).unpacked(), first, to) for _ in right]
        if sum(own[s.chosen].sum() for s, own in zip(short, right, strict=True)) < LEAST_RIGHT:
            return nothing
        second = Perceptron.fit(
            *sample((s.x, own[s.chosen], s.kept()) for s, own in zip(short, right, strict=True)),
            repeats=repeats,
        )
        fitted = cls.from_fields(
            names=names, schemes=np.array(schemes, str), first=first.arrays, second=second.arrays
        )
        return fitted, sparse.vstack([each.probabilities(second) for each in short])

    def infer(self, methods: Methods, batch: Batch, to: Scheme) -> Matrix:
        """Rows by the concepts of `to`, as probabilities."""
        if not self.arrays:
            return _noisy_or(methods, batch, to)
        shown, names = batch.showing(self.schemes.tolist()), self.names.tolist()
        # A method may have had too few records while some were held out.
        methods = {
            name: each for name, each in methods.items() if f"{name}.score" in names
        } or methods
        if (found := features_of(methods, shown, to)).names != names:
            return _noisy_or(methods, batch, to)  # a plugin has gone, or gives other evidence
        shortlist, known = _Shortlist.of(methods, found, self.first, to), shown.is_known()
        inferred = sparse.scale_rows(shortlist.probabilities(self.second), known)
        if shown is batch or known.all():
            return inferred
        return sparse.total(inferred, sparse.scale_rows(_noisy_or(methods, batch, to), ~known))


def _noisy_or(methods: Methods, batch: Batch, to: Scheme) -> Matrix:
    chances = (sparse.scaled(each.scores(batch, to), each.trust) for each in methods.values())
    doubts = sparse.total(
        *(sparse.with_values(m, np.log1p(-m.data.clip(max=0.99))) for m in chances)
    )
    return sparse.with_values(doubts, -np.expm1(doubts.data))


def chunks(rows: int, size: int = ROWS_AT_ONCE) -> list[slice]:
    return [slice(start, start + size) for start in range(0, rows, size)]


def features_of(methods: Methods, batch: Batch, to: Scheme) -> Features:
    """Every method's candidates, and what each method says of all of them."""
    scores = {name: each.scores(batch, to) for name, each in methods.items()}
    candidates = Cells(sparse.total(*scores.values()))
    found = _about_rows_and_concepts(methods, batch, candidates, to)
    for name, each in methods.items():
        found[f"{name}.score"] = np.sqrt(candidates.values_of(scores[name]))
        found |= {f"{name}.{key}": v for key, v in each.evidence(batch, candidates, to).items()}
    return Features(candidates, list(found), np.array(list(found.values()), np.float32).T)


def _about_rows_and_concepts(
    methods: Methods, batch: Batch, candidates: Cells, to: Scheme
) -> Evidence:
    """What a row shows, and how many records a concept has."""
    space, matrices = batch.space, next(iter(methods.values())).matrices
    shown = {
        name: np.log1p(sparse.by_row(batch[name], batch[name].data))
        for name in ("title", "text", "subjects", "names", "facts")
    }
    subjects, facts, title = batch["subjects"], batch["facts"], batch["title"]
    schemes = space.scheme_numbers(subjects.indices)
    for scheme in sorted(space.thesauri):
        own = (schemes == space.schemes.index(scheme)).astype(np.float32)
        shown[scheme] = sparse.by_row(subjects, own, np.maximum)
    shown["usual"] = sparse.by_row(facts, np.exp(-batch.idf[facts.indices]), np.maximum)
    shown["rarity"] = sparse.by_row(title, batch.idf[title.indices]) / (sparse.sizes(title) + 0.01)
    shown["is_query"] = batch.is_query
    records = matrices.df[space.span(to).start + candidates.columns]
    found = {f"row.{name}": values[candidates.rows] for name, values in shown.items()}
    return found | {"concept.records": np.log1p(records)}
