"""Objects that are nothing but their arrays, and so are saved and opened without copying."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from crossvoc.core_vectors.sparse import Matrix, pack, unpack
from crossvoc.files.arrays import Arrays, nest, part

T = TypeVar("T")


class Stored:
    """A subclass declares its fields with `matrix_field` and `array_field`."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays

    @classmethod
    def from_fields(cls, **fields: "Matrix | NDArray[Any] | Arrays") -> Self:
        return cls(flatten(fields))


def flatten(fields: Mapping[str, "Matrix | NDArray[Any] | Arrays"]) -> dict[str, NDArray[Any]]:
    """Arrays, matrices and sets of arrays as one set of named arrays."""
    arrays: dict[str, NDArray[Any]] = {}
    for name, value in fields.items():
        if isinstance(value, np.ndarray):
            arrays[name] = value
        else:
            arrays |= nest(**{name: pack(value) if isinstance(value, sp.csr_array) else value})
    return arrays


def matrices_in(arrays: Arrays) -> dict[str, Matrix]:
    """The reverse of `flatten`, for matrices alone."""
    names = (key.removesuffix(".indptr") for key in arrays if key.endswith(".indptr"))
    return {name: unpack(arrays, name) for name in names}


def _field(read: Callable[[Arrays, str], T]) -> "cached_property[T]":
    field = cached_property(lambda stored: read(stored.arrays, str(field.attrname)))
    return field


def matrix_field() -> "cached_property[Matrix]":
    return _field(unpack)


def array_field() -> "cached_property[NDArray[Any]]":
    return _field(lambda arrays, name: arrays[name])


def part_field(kind: Callable[[Arrays], T]) -> "cached_property[T]":
    """For a field that is a set of arrays, which `kind` opens."""
    return _field(lambda arrays, name: kind(part(arrays, name)))
