import numpy as np
import pytest
import scipy.sparse as sp

from crossvoc.core_vectors import sparse
from crossvoc.files.arrays import load_arrays, nest, save_arrays, unload


def test_arrays_of_every_shape_come_back_as_they_were(tmp_path):
    arrays = {
        "odd/name: ü": np.arange(3, dtype=np.uint8),
        "transposed": np.arange(6.0).reshape(2, 3).T,
        "strided": np.arange(10)[::3],
        "empty": np.zeros((0, 4), np.float16),
        "scalar": np.array(7),
        "words": np.array(["de", "english"]),
        "no words": np.array([], str),
    }
    save_arrays(tmp_path / "a", arrays)
    loaded = load_arrays(tmp_path / "a")
    assert list(loaded) == list(arrays)
    for name, array in arrays.items():
        np.testing.assert_array_equal(loaded[name], array, strict=True)


def test_objects_are_refused_and_no_folder_appears(tmp_path):
    with pytest.raises(TypeError, match="objects"):
        save_arrays(tmp_path / "a", {"x": np.array([{}])})
    assert not (tmp_path / "a").exists()


def test_a_stored_matrix_is_opened_without_a_copy(tmp_path):
    matrix = sp.csr_array(np.eye(5, dtype=np.float32))
    save_arrays(tmp_path / "a", {**nest(m=sparse.pack(matrix)), "large": np.zeros(10_000)})
    loaded = load_arrays(tmp_path / "a")
    opened = sparse.unpack(loaded, "m")
    assert np.shares_memory(opened.data, loaded["m.data"])
    assert np.shares_memory(opened.indices, loaded["m.indices"])


def test_an_unloaded_array_is_read_again(tmp_path):
    save_arrays(tmp_path / "a", {"table": np.arange(10_000).reshape(100, 100)})
    table = load_arrays(tmp_path / "a")["table"]
    for each in (table, np.ones(3)):
        unload(each)
    assert table.sum() == 49_995_000
