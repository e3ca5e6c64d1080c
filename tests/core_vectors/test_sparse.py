import numpy as np
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

from crossvoc.core_vectors import sparse
from crossvoc.core_vectors.cells import Cells
from crossvoc.core_vectors.sparse import Sparse

cells = st.sampled_from([0.0, 0.0, 1.0, 2.0, 3.5])
tables = arrays(np.float32, (5, 7), elements=cells)


def of(dense):
    return Sparse(np.flatnonzero(dense), dense[dense != 0])


def in_full(vector, width=7):
    dense = np.zeros(width)
    dense[vector.at] = vector.values
    return dense


@given(tables, arrays(np.float32, 5, elements=cells))
def test_sums_of_rows_agree_with_dense_algebra(table, weights):
    m, rows = sp.csr_array(table), of(weights)
    assert_allclose(in_full(sparse.summed(m, rows)), weights @ table)
    assert_allclose(sparse.summed_in_full(m, rows), weights @ table)


@given(tables, tables, st.sampled_from([1, 5]))
def test_the_top_of_a_product_is_that_of_the_dense_one_for_one_row_and_for_many(a, b, rows):
    found = sparse.top_product(sp.csr_array(a[:rows]), sp.csr_array(b.T), 2).toarray()
    whole = a[:rows] @ b.T
    assert_allclose(found, whole * (found > 0))
    assert_allclose(found.sum(axis=1), np.sort(whole)[:, -2:].sum(axis=1))


@given(tables, tables, arrays(bool, (5, 5)))
def test_products_at_some_cells_are_those_of_the_dense_one(a, b, wanted):
    cells = Cells(sp.csr_array(wanted.astype(np.float32)))
    sums, largest = cells.products(sp.csr_array(a), sp.csr_array(b.T))
    assert_allclose(sums, (a @ b.T)[wanted])
    assert_allclose(largest, (a[:, None] * b).max(axis=2)[wanted])
    assert_allclose(cells.values_of(sp.csr_array(a[:, :5])), a[:, :5][wanted])


@given(tables)
def test_rows_are_scaled_and_cut_without_touching_the_original(table):
    m = sp.csr_array(table)
    lengths = np.linalg.norm(sparse.unit_rows(m).toarray(), axis=1)
    assert_allclose(lengths, table.any(axis=1), rtol=1e-6)
    assert_allclose(sparse.strongest_in_rows(m, 2).sum(axis=1), np.sort(table)[:, -2:].sum(axis=1))
    assert_allclose(sparse.within(m, range(2, 4)).toarray(), table * [0, 0, 1, 1, 0, 0, 0])
    assert_allclose(m.toarray(), table)


@given(st.lists(st.integers(-2, 3)), st.integers(0, 6))
def test_the_top_is_positive_and_breaks_ties_by_place(values, count):
    expected = sorted((n for n, v in enumerate(values) if v > 0), key=lambda n: -values[n])
    assert sparse.top(np.array(values), count).tolist() == expected[:count]


@given(tables, tables, st.sampled_from([1, 100]))
def test_a_product_of_few_or_many_entries_is_the_dense_one(a, b, copies):
    a = np.tile(a, (copies, 1))
    assert_allclose(sparse.product(sp.csr_array(a), sp.csr_array(b.T)).toarray(), a @ b.T)


@given(st.integers(0, 1000), st.sampled_from([3, 700, 30_011]), st.sampled_from([1, 5, 60]))
def test_the_top_of_long_rows_is_what_sorting_gives(seed, width, count):
    values = np.random.default_rng(seed).integers(-20, 2000, (2, width)).astype(np.float32)
    order = np.argsort(-values, axis=1, kind="stable")[:, :count]
    best = np.take_along_axis(values, order, axis=1)
    assert sparse.top(values[0], count).tolist() == order[0][best[0] > 0].tolist()
    found = sparse.top_in_rows(values, count).toarray()
    assert_allclose(found, values * (found != 0))
    assert_allclose(found.sum(axis=1), best.sum(axis=1))


@given(st.lists(st.integers(0, 4), max_size=6), st.sampled_from([7, 30_000]))
def test_chosen_rows_are_those_of_the_dense_table_however_long(places, width):
    table = np.random.default_rng(0).integers(0, 3, (5, width)).astype(np.float32)
    assert_allclose(
        sparse.rows(sp.csr_array(table), np.array(places, int)).toarray(), table[places]
    )


@given(tables, st.sets(st.integers(0, 34), max_size=1) | st.sets(st.integers(0, 34)))
def test_entries_are_dropped_whether_they_are_few_or_many(table, dropped):
    wanted = ~np.isin(np.arange(table.size), list(dropped))
    kept = sparse.only(sp.csr_array(table + 1), wanted)
    assert_allclose(kept.toarray(), (table + 1) * wanted.reshape(table.shape))


@given(st.integers(0, 1000), st.sampled_from([0.001, 0.05]), st.sampled_from([1, 3, 120]))
def test_short_and_long_rows_of_a_wide_matrix_agree_with_dense_algebra(seed, density, count):
    chance = np.random.default_rng(seed)
    m = sp.random_array((8, 20_000), density=density, format="csr", dtype=np.float32, rng=chance)
    table, picks = m.toarray(), chance.integers(0, 8, count)
    assert (sparse.rows(m, picks).toarray() == table[picks]).all()
    weights = np.float32([[1, 0, 2, 0, 0, 3, 0, 0]])
    found = sparse.top_product(sp.csr_array(weights), m, 5)
    assert_allclose(found.data, np.sort(weights @ table)[0, ::-1][:5], rtol=1e-6)


def test_columns_with_the_same_last_bits_are_told_apart():
    cells = Cells(sparse.matrix([0, 1], [5, 9], 1, (2, 1 << 17)))
    other = sparse.matrix([0, 0, 1, 1], [5 + (1 << 16), 9, 5, 9], [1, 2, 3, 4], (2, 1 << 17))
    assert cells.values_of(other).tolist() == [0, 4]
