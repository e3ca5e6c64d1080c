"""Named arrays in a folder, memory-mapped when read. Nothing is ever pickled."""

import json
import math
import mmap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]

ALIGNMENT = 64  # bytes


def save_arrays(folder: Path, arrays: Arrays) -> None:
    """Write a new folder of arrays. It appears under its name only when it is complete.

    They share one file, because each mapped file takes one of the process's few descriptors.
    """
    draft, places = folder.with_name(folder.name + ".draft"), {}
    draft.mkdir(parents=True)
    with (draft / "arrays.bin").open("wb") as file:
        for name, array in arrays.items():
            if array.dtype.hasobject:
                raise TypeError(f'The array "{name}" holds Python objects, which are not stored.')
            file.write(bytes(-file.tell() % ALIGNMENT))
            places[name] = array.shape, array.dtype.str, file.tell()
            file.write(np.ravel(array).view(np.uint8).data)
        file.write(bytes(ALIGNMENT))  # an empty file cannot be mapped
    (draft / "arrays.json").write_text(json.dumps(places), "ascii")
    draft.rename(folder)


def load_arrays(folder: Path) -> Arrays:
    """Map all the arrays at once, so that they outlive the folder's removal by a later build."""
    places = json.loads((folder / "arrays.json").read_bytes())
    with (folder / "arrays.bin").open("rb") as file:
        # Nothing writes to it, but compiled libraries refuse arrays that are marked read-only.
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    # Not slices of one large array, which scipy would take for waste, and copy.
    return {
        name: np.frombuffer(content, dtype, math.prod(shape), start).reshape(shape)
        for name, (shape, dtype, start) in places.items()
    }


def unload(array: NDArray[Any]) -> None:
    """Gives back the memory of the file that an array is mapped from, until it is read again."""
    owner: Any = array
    while isinstance(owner, np.ndarray | memoryview):
        owner = owner.obj if isinstance(owner, memoryview) else owner.base
    if isinstance(owner, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        owner.madvise(mmap.MADV_DONTNEED)


def nest(**parts: Arrays) -> dict[str, NDArray[Any]]:
    """Join several sets of arrays into one, each under its name."""
    return {f"{part}.{name}": a for part, arrays in parts.items() for name, a in arrays.items()}


def part(arrays: Arrays, name: str) -> Arrays:
    """The set that `nest` put under `name`."""
    prefix = f"{name}."
    return {key.removeprefix(prefix): a for key, a in arrays.items() if key.startswith(prefix)}
