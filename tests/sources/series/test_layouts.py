"""Plain tables, in the layouts and spellings that people save."""

import datetime

import openpyxl
import pytest

from crossvoc.files.errors import InputError

PUMPS = {"t.DE": {"2020": 1.5, "2021": None}, "t.FR": {"2020": 0, "2021": 1234.5}}


@pytest.mark.parametrize(
    "text",
    [
        "geo,period,value\nDE,2020,1.5\nDE,2021,\nFR,2021,1234.5\nFR,2020,0\n",
        "Pumps, all\n\nLand;Jahr;Wert\n"
        "DE;2020;1,5\nDE;2021;...\n;;\nFR;2020;0\nFR;2021;1.234,5\nQuelle: X",
        ",GEO,Year,Value\n0,DE,2020,1.5\n1,DE,2021,NaN\n2,FR,2020,0\n3,FR,2021,1234.5\n",
        "geo,year,value,note\nDE,2020,1.5,new\nDE,2021,,\nFR,2020,0,\nFR,2021,1234.5,old\n",
        "geo,year,value,status\nDE,2020,1.5,final\nDE,2021,,\nFR,2020,0,final\nFR,2021,1234.5,early",
        "geo,year,value\nDE,2020,1.5\n,2021,\nFR,2020,0\n,2021,1234.5\n",
        'Source,X\nUpdated,2024-01-31\ngeo,2020,2021,Total\nDE,1.5,..,1.5\nFR,0,"1,234.5",1234.5\n',
        "geo\t2020\t\t2021\t\nDE\t1.5\tp\t:\t\nFR\t0\t\t1234.5\te\n",
        "geo,year,value,break\nDE,2020,1.5,yes\nDE,2021,,\nFR,2020,0,\nFR,2021,1234.5,\n",
        "When,DE,FR\n2020-01-01,1.5,0\n2021-01-01,.,1234.5\n",
        "| geo | 2020 | 2021 |\n|:----|---:|---:|\n| DE | 1.5 | .. |\n| FR | 0 | 1234.5 |\n",
    ],
)
def test_every_layout_gives_the_same_series(read, text):
    assert read.values(text) == PUMPS


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        ("year,quarter,value\n2020,4,1\n2021,1,2\n", ["2020-Q4", "2021-Q1"]),
        ("Jahr;Monat;Wert\n2020;November;1\n;Dezember;2\n", ["2020-11", "2020-12"]),
        ("year,month,day,value\n2020,1,2,1\n2020,1,3,2\n", ["2020-01-02", "2020-01-03"]),
        (
            "Series ID,Year,Period,Label,Value\nA,2020,M01,2020 Jan,1\nA,2020,M02,2020 Feb,2",
            ["2020-01", "2020-02"],
        ),
        ("geo,2020,\n,Q1,Q2\nDE,1,2\n", ["2020-Q1", "2020-Q2"]),
        ("observation_date,GDP\n2020-10-01,1\n2021-01-01,2\n", ["2020-Q4", "2021-Q1"]),
        ("date,freq,value\n2020-01-01,D,1\n2020-02-01,D,2\n", ["2020-01-01", "2020-02-01"]),
        ("date,freq,value\n2020-03-31,Q,1\n2020-06-30,Q,2\n", ["2020-Q1", "2020-Q2"]),
    ],
)
def test_the_parts_of_a_period_are_folded_together(read, text, periods):
    assert list(read.values(text).values()) == [dict(zip(periods, [1, 2], strict=True))]


def test_columns_of_codes_are_told_from_columns_of_figures(read):
    panel = "kreis,branch,year,firms,staff\n01001,28,2020,1,10\n01001,29,2020,2,20\n"
    panel += "01001,28,2021,3,30\n01001,29,2021,4,40\n"
    found = read.values(panel)
    assert (len(found), found["t.staff.29.01001"]) == (4, {"2020": 20, "2021": 40})
    assert read.values("year,value,upper\n2020,1,2\n2021,3,4\n")["t.upper"] == {
        "2020": 2,
        "2021": 4,
    }
    assert read.values("year,1011,2822\n2020,1,2\n") == {
        "t.1011": {"2020": 1},
        "t.2822": {"2020": 2},
    }


def test_a_source_is_a_dimension_where_it_tells_rows_apart(read):
    assert set(read("source,year,value\nwind,2020,1\ncoal,2020,2\n")) == {"t.wind", "t.coal"}


def test_an_id_that_several_series_share_gains_what_tells_them_apart(read):
    records = read(
        "Country Name,Country Code,Series Name,Series Code,2020 [YR2020]\n"
        "Chad,TCD,Land (% of total),AG.LND,1.5\nMali,MLI,Land (% of total),AG.LND,..\n"
    )
    assert list(records) == ["AG.LND.TCD", "AG.LND.MLI"]
    assert records["AG.LND.TCD"].title == "Land (% of total), Chad, annual"
    assert records["AG.LND.TCD"].series.unit == "% of total"


def test_years_and_quarters_in_one_row_are_two_series(read):
    assert read.values("id,2020,2020Q1\na,4,1\nb,8,\n") == {
        "a.A": {"2020": 4},
        "a.Q": {"2020-Q1": 1},
        "b": {"2020": 8},
    }


def test_two_values_for_one_period_are_refused_with_both_lines(read):
    with pytest.raises(InputError, match=r"line 4: .* two values for 2020: 3 here, and 1 .*line 2"):
        read("year,a,b\n2020,1,2\n2021,1,2\n2020,3,2\n")


def test_what_is_passed_over_is_counted(read):
    found = read.values(
        "id,year,value\na,2020,1\na,2020,1\na,Total,1\na,2021,oops\n,2022,3\nb,2020,1"
    )
    assert found["a"] == {"2020": 1, "2021": None}
    assert read.notes.counts == {
        "rows left out for having no id": 1,
        "values left out for having no period": 1,
        "cells that are not numbers, read as missing": 1,
        "observations that were given twice, kept once": 1,
    }


def test_files_add_periods_to_a_series_but_never_in_another_unit(read):
    read.write("a.csv", "id,unit,year,value\nx,EUR,2020,1\n")
    read.write("b.csv", "id,unit,year,value\nx,EUR,2021,2\n")
    assert len(read.files("*.csv")["x"].series.observations) == 2
    read.write("c.csv", "id,unit,year,value\nx,DEM,1990,2\n")
    with pytest.raises(InputError, match="another unit"):
        read.files("*.csv")


def test_settings_settle_what_a_file_leaves_open(read):
    text = "Stand;Umsatz;Filiale\n01/02/2024;1.234;a\n02/02/2024;987;b\n"
    settings = {"decimal": ",", "dates": "day-first", "title": "Sales", "unit": "EUR"}
    [record] = read(text, columns={"umsatz": "value", "Filiale": ""}, **settings).values()
    assert (record.title, record.series.unit, record.year) == ("Sales, EUR, daily", "EUR", 2024)
    assert record.series.observations == (("2024-02-01", 1234, ""), ("2024-02-02", 987, ""))
    with pytest.raises(InputError, match='"Umsats", but there is no such column'):
        read(text, columns={"Umsats": "value"}, **settings)


def test_each_sheet_of_a_workbook_is_read(read):
    book = openpyxl.Workbook()
    book.active.append(["Prepared for the annual report"])
    for name, value in (("Pumps", 1.234), ("Valves", 2)):
        sheet = book.create_sheet(name)
        for row in (["date", "value"], *([datetime.date(2020, m, 1), value] for m in (1, 2))):
            sheet.append(row)
    book.save(read.folder / "t.xlsx")
    records = read.files("t.xlsx")
    assert [record.title for record in records.values()] == ["Pumps, monthly", "Valves, monthly"]
    assert records["t.Pumps"].series.observations[1] == ("2020-02", 1.234, "")
    assert read.notes.counts == {"sheets with no series": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Expected series"),
        ("2020,1\n2021,2\n", "header"),
        ("title,author\nPumps,Acme\n", "Expected series"),
        ("date,value\n43831,2000\n43862,2001\n", "format them as dates"),
        ("year,colour\n2020,red\n", "column of numbers"),
        ("year,value\n2020,red\n", "Expected numbers"),
        ("geo,2020,,2021\nDE,1,2,3\n", "no period in the header"),
    ],
)
def test_what_is_no_table_of_series_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_slip_in_spelling_does_not_split_a_series(read):
    text = "geo,year,value\nÖsterreich,2020,1\nÖsterreich,2021,2\no\u0308sterreich.,2022,３\n"
    assert read.values(text) == {"t.Österreich": {"2020": 1, "2021": 2, "2022": 3}}
    assert set(read("unit,year,value\nMt,2020,1\nmt,2020,2\n")) == {"t.Mt", "t.mt"}


def test_a_line_above_the_header_is_a_title_only_where_there_is_none(read):
    def titles(text):
        return [record.title for record in read(text).values()]

    assert titles("Exported: 2024-01-31\nPumps\ngeo,2020,2021\nChad,1,2\n") == [
        "Pumps, Chad, annual"
    ]
    assert titles("Report\ntitle,2020,2021\nPumps,1,2\n") == ["Pumps"]
    assert titles("DGS10,Treasury yield\nobservation_date,DGS10\n2020-01-02,1.875\n") == [
        "Treasury yield"
    ]


@pytest.mark.parametrize(
    "text",
    [
        "geo,2020,2021\nDE,1.5,\nFR,0,1234.5\nTotal,1.5,1234.5\nSource: X",
        "geo;2020;2021\nDE;1,5;\nFR;0;1.234,5\nSumme:;1,5;1.235\n",
        "year,DE,FR\n2020,1.5,0\n2021,,1234.5\nTOTAL,1.5,1234.5\n",
    ],
)
def test_a_row_that_only_adds_up_the_others_is_left_out(read, text):
    assert read.values(text) == PUMPS
    assert read.notes.counts["rows that only add up those above, left out"] == 1


def test_a_total_that_says_more_is_a_series(read):
    found = read.values("geo,2020,2021\nDE,1,2\nFR,3,4\nTotal,4,9\n")
    assert found["t.Total"] == {"2020": 4, "2021": 9}


@pytest.mark.parametrize("unit", ["-", "EUR"])
def test_a_row_of_units_is_no_series(read, unit):
    assert read.values(f"geo,2020,2021\n,{unit},{unit}\nDE,1.5,\nFR,0,1234.5\n") == PUMPS
    assert read.files("t.csv")["t.DE"].series.unit == unit.strip("-")


@pytest.mark.parametrize("stray", ["", "１１０"])
def test_one_stray_cell_makes_no_figures_of_codes(read, stray):
    rows = "".join(f"a,{code},{2020 + n},{n}\n" for n, code in enumerate([110, 110, stray, 110]))
    expected = {"a": {"2020": 0, "2021": 1, "2022": 2, "2023": 3}}
    assert read.values(f"id,branch,year,value\n{rows}") == expected


def test_cells_that_look_the_same_are_one_category(read):
    rows = ["item,year,value", "Dried pât\xe9,2020,1", "Dried\xa0pâte\u0301,2021,2", "Eel,2020,3"]
    assert list(read.values("\n".join(rows)).values()) == [{"2020": 1, "2021": 2}, {"2020": 3}]


@pytest.mark.parametrize(("margin", "year"), [(0, 2020), (2, 2020), (0, "2020.0")])
def test_months_across_a_sheet_with_a_margin_or_with_years_as_floats(read, margin, year):
    book = openpyxl.Workbook()
    for row in (["Series Id:", "PUMPS"], ["Year", "Jan", "Feb", "Mar"], [year, 1.5, 2.5, 3.5]):
        book.active.append([None] * margin + row)
    book.save(read.folder / "t.xlsx")
    [record] = read.files("t.xlsx").values()
    assert record.id == "PUMPS"
    assert [seen[:2] for seen in record.series.observations] == [
        ("2020-01", 1.5),
        ("2020-02", 2.5),
        ("2020-03", 3.5),
    ]


@pytest.mark.parametrize("unit", ["tonnes", "t", "1000 t"])
@pytest.mark.parametrize(
    "text",
    [
        "Year,Jan,Feb,Mar\n,U,U,U\n2020,1,2,3\n2021,4,5,6\n",
        "Catch\n,Jan,Feb,Mar\nUnit,U,U,U\n2020,1,2,3\n2021,4,5,6\n",
        "Year,Jan,Feb,Mar,Annual\n,U,,,\n2020,1,2,3,\n2021,4,5,6,\n",
        ",2020,,,2021,,\n,Jan,Feb,Mar,Jan,Feb,Mar\n,U,U,U,U,U,U\nCod,1,2,3,4,5,6\n",
        ",2020,,,2021,,\n,Jan,Feb,Mar,Jan,Feb,Mar\n,U,,,,,\nCod,1,2,3,4,5,6\n",
        "Fish,2020,,,2021,,\n,Jan,Feb,Mar,Jan,Feb,Mar\nUnit,U,U,U,U,U,U\nCod,1,2,3,4,5,6\n",
    ],
)
def test_a_row_of_units_under_years_and_months_leaves_one_series(read, text, unit):
    [record] = read(text.replace(",U", f",{unit}")).values()
    months = [f"{year}-0{month}" for year in (2020, 2021) for month in (1, 2, 3)]
    found = [each[:2] for each in record.series.observations if each.value]
    assert found == list(zip(months, range(1, 7), strict=True))
    assert (record.series.unit, read.notes.lines()) == (unit, [])


@pytest.mark.parametrize(
    "rows",
    ["2021.0;1.0;4\n2021.0;2.0;5", "2021.0;M01;4\n2021.0;M02;5", "2021,0;1,0;4\n2021,0;2,0;5"],
)
def test_a_year_and_month_that_were_saved_as_floats_make_a_period(read, rows):
    assert list(read.values(f"year;month;value\n{rows}\n").values()) == [
        {"2021-01": 4, "2021-02": 5}
    ]


TRADE = "period,reporterCode,reporterISO,reporterDesc,partnerCode,partnerDesc,"
TRADE += "cmdCode,cmdDesc,qty,primaryValue"


@pytest.mark.parametrize(("header", "end"), [(TRADE, ""), (TRADE.upper(), ""), (TRADE, ".0")])
def test_capitals_and_floats_change_no_series(read, header, end):
    row = "{0}{1},276{1},DEU,Germany,0{1},World,4107{1},Leather,0{1},{0}5{1}"
    text = "\n".join([header, row.format(2020, end), row.format(2021, end)])
    assert read.values(text) == {"t.Trade_value_US$.4107.DEU.0": {"2020": 20205, "2021": 20215}}


@pytest.mark.parametrize(
    ("text", "id", "former"),
    [
        ("hs code,year,value\n4107.0,2020,1\n4107.0,2021,2\n", "t.4107", "t.4107.0"),
        ('hs,year,value\n="01",="2020",1\n="01",="2021",2\n', "t.01", "t.=_01"),
        ("geo,year,value,Our remarks\nDE,2020,1,ok\nDE,2021,2,ok\n", "t.DE", "t.DE.ok"),
        ("Item,FY2020,2021e\nCod,1,2\n", "t.Cod", "t.Cod.1"),
    ],
)
def test_a_series_is_still_known_by_the_id_of_its_misreading(read, text, id, former):
    assert read.values(text) == {id: {"2020": 1, "2021": 2}}
    assert read(text)[id].former_ids == (former,)


def test_remarks_under_a_header_of_several_rows_are_no_dimension(read):
    text = "Title,Fares,Remarks\nCDID,ZZ9A,checked\n2020,1,checked\n2021,2,checked\n"
    assert [record.title for record in read(text).values()] == ["Fares, United Kingdom, annual"]


def test_a_rounded_code_is_refused(read):
    with pytest.raises(InputError, match="line 3: A spreadsheet rounded"):
        read("hs code,year,value\n12,2020,1\n9.9E+07,2020,2\n")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$1200.00", "($300.00)", "$-"], [1200, -300, 0]),
        (["315.7", "-99.99", "-9999"], [315.7, None, None]),
        (["-98.2", "-99.9", "4"], [-98.2, -99.9, 4]),
    ],
)
def test_losses_and_fill_values(read, cells, values):
    rows = "".join(f"FY{year},{cell}\n" for year, cell in enumerate(cells, 2019))
    [found] = read.values(f"year,Sales\n{rows}").values()
    assert found == dict(zip(["2019", "2020", "2021"], values, strict=True))


def test_bare_brackets_are_not_guessed(read):
    with pytest.raises(InputError, match="a loss or an uncertain figure"):
        read("year,Sales\n2020,(300)\n2021,(200)\n")


def test_a_line_above_a_list_of_bls_series_does_not_replace_their_titles(read):
    text = "For the board\nSeries Id,Year,Period,Value\nAPU0000799999,2021,M01,4.5\n"
    [record] = read(text, "Crabs.csv").values()
    assert record.title == "Average price: Crabs, United States, monthly"
    assert "For the board" in record.text["en"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.xls", "<table><tr><td>geo<td>year<td>value<tr><td>DE<td>2020<td>1,200.5</table>"),
        ("t.csv", "geo,year,value\n,,-\nDE,2020,1200.5\n"),
    ],
)
def test_a_web_page_and_an_empty_row_of_units_give_the_plain_series(read, name, text):
    assert read.values(text, name) == {"t.DE": {"2020": 1200.5}}


def test_a_row_of_units_does_not_make_the_header_a_row_of_ids(read):
    [record] = read("id,geo,period,value\n,,,(t)\ncod,DE,2020,1\n").values()
    assert (record.id, record.series.unit, list(record.series.dimensions)) == ("cod", "t", ["geo"])


def test_small_figures_with_flags_are_no_row_of_months(read):
    table = "Port,2019 1),2020*,2021\nBergen,10*,11 (p),12e\nSkagen,5,6,7\n"
    assert read.values(table) == {
        "t.Bergen": {"2019": 10, "2020": 11, "2021": 12},
        "t.Skagen": {"2019": 5, "2020": 6, "2021": 7},
    }


def test_amounts_of_money_are_multiplied_out(read):
    table = "Product,FY21,FY22,FY23E\nHerring,$950k,$1.2m,$1.1bn\n"
    assert read.values(table) == {"t.Herring": {"2021": 950e3, "2022": 1.2e6, "2023": 1.1e9}}


def test_short_years_are_read_from_the_first_year_on(read):
    table = "Month,Herring\nDec-99,1\nJan-00,2\n"
    assert read.values(table, first_year=1990) == {"t.Herring": {"1999-12": 1, "2000-01": 2}}


@pytest.mark.parametrize(
    "text",
    [
        '[{"product": "cod", "2020": 1, "2021": 2.5}]',
        '{"rows": [{"year": 2020, "cod": 1}, {"year": 2021, "cod": 2.5}]}',
        '{"cod": {"2020": 1, "2021": 2.5}}',
        '{"cod": {"1577836800000": 1, "1609459200000": 2.5}}',
        '{"year": {"0": 2020, "1": 2021}, "cod": {"0": 1, "1": 2.5}}',
        '{"columns": ["year", "cod"], "data": [[2020, 1], [2021, 2.5]]}',
    ],
)
def test_a_table_in_json(read, text):
    assert read.values(text, "t.json") == {"t.cod": {"2020": 1, "2021": 2.5}}


@pytest.mark.parametrize(
    ("row", "cause"), [("[2021, 2, 9]", "more cells than the header"), ("2021", "no object")]
)
def test_a_row_in_json_that_fits_no_header_is_reported(read, row, cause):
    text = f'{{"columns": ["year", "cod"], "data": [[2020, 1], {row}, [2022, 3]]}}'
    assert read.values(text, "t.json") == {"t.cod": {"2020": 1, "2022": 3}}
    (line,) = read.notes.lines()
    assert cause in line
    assert "row 2" in line


@pytest.mark.parametrize("names", [("Sales", "Units", "Price"), ("Q1", "Q2", "Q3")])
def test_columns_of_figures_are_series_whatever_else_their_names_may_mean(read, names):
    table = f"Date,{','.join(names)}\n2020-03,1,2,3\n2020-09,4,5,6\n"
    assert {id.removeprefix("t."): own for id, own in read.values(table).items()} == {
        name: {"2020-03": n, "2020-09": n + 3} for n, name in enumerate(names, 1)
    }


def test_months_beside_a_year_and_a_date_are_periods(read):
    table = "Year,Updated,Jan,Feb,Mar\n2019,2024-03-05,1,2,3\n"
    assert [*read.values(table).values()] == [{"2019-01": 1, "2019-02": 2, "2019-03": 3}]


def test_a_year_may_stand_before_the_name_of_its_column(read):
    table = "Item,2021 Actual,2022 Actual,2022 (Budget)\nSales,5,6,7\n"
    assert read.values(table) == {
        "t.Actual.Sales": {"2021": 5, "2022": 6},
        "t.Budget.Sales": {"2022": 7},
    }


def test_a_phrase_that_repeats_the_year_keeps_the_ids_that_it_made(read):
    [record] = read("Year,Basis,Value\n2021,YE Mar 2021,1\n2022,YE Mar 2022,2\n").values()
    assert (record.id, set(record.former_ids)) == ("t", {"t.YE_Mar_2021", "t.YE_Mar_2022"})


@pytest.mark.parametrize("header", ["2021 to 2022", "As at 31 March 2022"])
def test_a_phrase_beside_plain_years_is_no_further_period(read, header):
    assert read.values(f"Item,2021,2022,{header}\nA,1,3,2\n") == {"t.A": {"2021": 1, "2022": 3}}
    assert header in str(read.notes.lines())


def test_the_same_month_of_each_year_is_annual(read):
    [record] = read("Date,Staff\n2021-03-31,5\n2022-03-31,6\n2023-03-31,7\n").values()
    assert (record.id, record.title) == ("t.Staff", "Staff, annual")


def test_a_phrase_above_the_header_describes_the_table(read):
    table = "Years:,2021 to 2022\nYear,Jan,Feb,Mar\n2021,1,2,3\n2022,4,5,6\n"
    [values] = read.values(table).values()
    assert (len(values), values["2022-02"]) == (6, 5)
