"""Unit vectors of texts, from a prepared model: tokenize, run the network, pool."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crossvoc.core_vectors.encoder.recipe import (
    DENSE,
    RECIPE,
    EncoderError,
    Recipe,
    require_libraries,
)
from crossvoc.core_vectors.encoder.tokens import TextTokenizer
from crossvoc.core_vectors.hrr import normalise

Embeddings = NDArray[np.float32]

BATCH_TOKENS = 512  # enough to fill the matrix units, few enough to stay in the processor's cache
TEXTS_AT_ONCE = 8192  # more give fuller batches, and hold more token ids in memory
CHARACTERS_A_TOKEN = 20  # more than any text has; what lies past that many is never read
THREADS = 8  # at most, for documents

POOLINGS: dict[str, Callable[[Embeddings], Any]] = {
    "cls": lambda tokens: tokens[:, 0],
    "max": lambda tokens: tokens.max(axis=1),
    "mean": lambda tokens: tokens.mean(axis=1),
    "mean_sqrt_len_tokens": lambda tokens: tokens.sum(axis=1) / tokens.shape[1] ** 0.5,
    "weightedmean": lambda tokens: np.average(tokens, 1, np.arange(tokens.shape[1]) + 1),
    "lasttoken": lambda tokens: tokens[:, -1],
}
"""From texts by tokens by units to texts by units, under sentence-transformers' names."""

ACTIVATIONS: dict[str, Callable[[Embeddings], Any]] = {
    "Identity": lambda values: values,
    "ReLU": lambda values: np.maximum(values, 0),
    "Tanh": np.tanh,
}


class Encoder:
    """Encodes texts with the model that `prepare` put in a folder.

    It keeps no threads, so threads may share it and it survives a fork.
    """

    def __init__(self, folder: Path) -> None:
        require_libraries()
        try:
            recipe = self._recipe = Recipe(**json.loads((folder / RECIPE).read_bytes()))
            self._tokenizer = TextTokenizer(folder, recipe.max_tokens)
            self._session = _session(folder / recipe.network)
            self._dense = dict(np.load(folder / DENSE)) if recipe.layers else {}
        except Exception as error:  # ONNX Runtime and tokenizers raise no narrower kind
            raise EncoderError(
                f"The encoder in {folder} cannot be loaded ({error}). Run: crossvoc build"
            ) from error
        self._inputs = [each.name for each in self._session.get_inputs()]
        outputs = [each.name for each in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        self.chance: float = recipe.chance
        """The mean cosine of unrelated texts: about 0 for some models, and .75 for others."""
        self.fingerprint: str = recipe.fingerprint
        """Differs between models whose vectors may not be compared."""

    def encode(self, texts: Sequence[str], *, query: bool) -> Embeddings:
        """A unit row for each text. Queries take one thread, documents one for each processor."""
        if not texts:
            return self.encode(["a"], query=True)[:0]
        starts = range(0, len(texts), TEXTS_AT_ONCE)
        return np.concatenate([self._rows(texts[at : at + TEXTS_AT_ONCE], query) for at in starts])

    def _rows(self, texts: Sequence[str], query: bool) -> Embeddings:
        prompt = self._recipe.query_prompt if query else self._recipe.document_prompt
        ids = self._ids([prompt + text for text in texts])
        skipped = 0
        if prompt and not self._recipe.pool_prompt:
            skipped = len(self._ids([prompt])[0]) - len(self._tokenizer.closing)

        def embedded(rows: list[int]) -> Embeddings:
            # A model with no opening token has nothing for an empty text.
            return self._embedded(np.array([ids[row] or [0] for row in rows], np.int64), skipped)

        batches = list(_batches([len(each) for each in ids]))
        if query or len(batches) == 1:
            parts = list(map(embedded, batches))
        else:
            with ThreadPoolExecutor(min(THREADS, os.cpu_count() or 1)) as threads:
                parts = list(threads.map(embedded, batches))
        return np.concatenate(parts)[np.argsort(np.concatenate(batches))]

    def _ids(self, texts: list[str]) -> list[list[int]]:
        longest = self._recipe.max_tokens * CHARACTERS_A_TOKEN
        valid = [text.strip()[:longest].encode(errors="replace").decode() for text in texts]
        return self._tokenizer.ids(
            list(map(str.lower, valid)) if self._recipe.lower_case else valid
        )

    def _embedded(self, ids: NDArray[np.int64], skipped: int) -> Embeddings:
        """Of texts with equally many tokens, the first `skipped` of which are not pooled."""
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.zeros_like(ids) + np.arange(ids.shape[1]),
        }
        [values] = self._session.run([self._output], {name: offered[name] for name in self._inputs})
        if values.ndim == 3:  # some published networks do their own pooling
            tokens = values[:, min(skipped, ids.shape[1] - 1) :]
            values = np.hstack([POOLINGS[mode](tokens) for mode in self._recipe.pooling])
            for n, layer in enumerate(self._recipe.layers):
                if layer == "Normalize":
                    values = normalise(values)
                else:
                    weight, bias = self._dense[f"weight{n}"], self._dense[f"bias{n}"]
                    values = ACTIVATIONS[layer](values @ weight.T + bias)
        return normalise(values).astype(np.float32, copy=False)


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """Rows of one length each, so that nothing is padded."""
    for length, group in groupby(np.argsort(lengths, kind="stable").tolist(), lengths.__getitem__):
        rows, size = list(group), max(1, BATCH_TOKENS // max(length, 1))
        yield from (rows[at : at + size] for at in range(0, len(rows), size))


def _session(network: Path) -> Any:
    # Unless told before it is imported, ONNX Runtime reports its use to its maker over the network.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4  # faults arrive as exceptions
    return onnxruntime.InferenceSession(str(network), options, ["CPUExecutionProvider"])
