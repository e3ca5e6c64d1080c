import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossvoc.files.errors import InputError
from crossvoc.sources.observations.numbers import decimal_mark, read_value


def read(*cells, **known):
    mark = decimal_mark([(cell, line) for line, cell in enumerate(cells, 2)], "t.csv", **known)
    return [read_value(cell, mark).value for cell in cells]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234", "5.5"], [1.234, 5.5]),
        (["1.234", "5,5"], [1234, 5.5]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1,234", "0,125"], [1.234, 0.125]),
        (["1,234", "3391,228"], [1.234, 3391.228]),
        (["1\u00a0234,500", "−2", "+0,5"], [1234.5, -2, 0.5]),
        (["$1,200", "$987"], [1200, 987]),
        (["1'234.5", "12,34,567", "1.234E+03", ".5"], [1234.5, 1234567, 1234, 0.5]),
    ],
)
def test_the_whole_column_settles_the_decimal_mark(cells, values):
    assert read(*cells) == values


@pytest.mark.parametrize("cells", [["987", "1.234"], ["987", "1,234"], ["1.5", "1,5"]])
def test_doubt_is_refused_with_the_line_and_the_setting(cells):
    with pytest.raises(InputError, match=r"line 3.*decimal = "):
        read(*cells)


def test_a_format_settles_what_its_numbers_cannot():
    assert read("1,234", usual=",.") == read("1.234", typed=True) == [1.234]
    with pytest.raises(InputError):
        read("1.234", "1,5", typed=True)


@pytest.mark.parametrize("cell", ["", ":", ": c", ".", "..", "...", "-", "x", "/", "NaN", "#N/A"])
def test_a_missing_value_is_never_zero(cell):
    assert read_value(cell, ".").value is None


@pytest.mark.parametrize(
    "cell", ["5k", "€500T", "2 bn", "(123)", "<0.1", "1e999", "inf", "1.2.3", "1_000"]
)
def test_what_is_not_plainly_a_number_is_not_read_as_one(cell):
    assert read_value(cell, ".") is None


@given(
    st.lists(st.integers(-(10**13), 10**13), min_size=1),
    st.sampled_from([".", ".,", ",", ",.", ", ", ".'"]),
    st.sampled_from([1, 2, 3]),
)
def test_a_column_is_read_rightly_or_refused(numbers, marks, places):
    values = [float(f"{number}e-{places}") for number in numbers]
    spelling = str.maketrans({".": marks[0], ",": marks[1:]})
    try:
        assert read(*(f"{value:,.{places}f}".translate(spelling) for value in values)) == values
    except InputError:
        assert places == 3
        assert all(1 <= abs(value) < 1000 for value in values)


@given(st.text("0123456789.,-+eE p%:", max_size=9), st.sampled_from(".,"))
def test_any_cell_gives_a_finite_number_or_none(cell, mark):
    reading = read_value(cell, mark)
    assert reading is None or reading.value is None or math.isfinite(reading.value)
