import contextlib
import csv
import datetime
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossvoc.files.errors import InputError, Notes
from crossvoc.files.members import Member
from crossvoc.files.tables import tables

KNOWN = ["id", "title"]
ROWS = [["1", "Pumps, valves; pipes"], ["2", "Dikes"]]


def read(text, name="a.csv", known=KNOWN, notes=None):
    [table] = tables(Member.of(text.encode(), name), known, notes)
    return table, [cells for _, cells in table.rows]


@pytest.mark.parametrize(
    "text",
    [
        'id,title\n1,"Pumps, valves; pipes"\n2,Dikes\n',
        'id;title\n1;"Pumps, valves; pipes"\n2;Dikes',
        "id\ttitle\n1\tPumps, valves; pipes\n2\tDikes\n",
        "id|title\n1|Pumps, valves; pipes\n2|Dikes\n",
        "sep=~\nid~title\n1~Pumps, valves; pipes\n2~Dikes\n",
        'Export, March;\nTitle;\n\n ID ;"Title "\n;\n1; "Pumps, valves; pipes";;\n\n2 ;Dikes\n',
        'id,title\n1,"Pumps, valves; pipes"\nid,title\n2,Dikes\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    table, rows = read(text)
    assert (table.column("name", "title"), table.recognised, rows) == (1, True, ROWS)


def test_known_headers_outweigh_commas_in_every_row():
    text = "title;id\n" + "Soybean farming, field and seed;111\u00a0110\n" * 9
    assert read(text)[1][0] == ["Soybean farming, field and seed", "111\u00a0110"]


def test_a_known_name_that_recurs_down_a_column_is_a_value():
    rows = "".join(f"{port},title,id\n" for port in ("Kiel", "Hull", "Oslo"))
    assert read(f"Port,Kind of entry,Key\n{rows}")[0].header[0] == "Port"


def test_with_no_known_header_the_first_full_row_is_taken():
    table, rows = read("Prices;;\nyear;low;high\n2019;1,5;2,5\n2020;1,7;2,9\n")
    assert (table.header, table.recognised, len(rows)) == (["year", "low", "high"], False, 2)
    assert [cells[0] for _, cells in table.preface] == ["Prices"]


def test_short_rows_are_padded_and_long_ones_noted():
    notes = Notes()
    assert read("id,title\n1\n2,Pumps, valves\n3,Dikes\n", notes=notes)[1] == [
        ["1", ""],
        ["3", "Dikes"],
    ]
    assert "a.csv, line 3" in notes.lines()[0]


def test_a_row_has_the_line_on_which_it_starts():
    [table] = tables(Member.of(b'id,title\n\n1,"a\nb"\n2,c\n', "a.csv"), KNOWN)
    assert [(place.line, cells[1]) for place, cells in table.rows] == [(3, "a\nb"), (5, "c")]


@pytest.mark.parametrize("rest", ["3,Dikes\n", '3,"Dikes"\n4,Dams\n'])
def test_an_unclosed_quote_is_refused_at_its_line(rest):
    with pytest.raises(InputError, match="line 3: A quote"):
        read('id,title\n1,Sand\n2,"Pumps\n' + rest)


def test_a_quote_that_a_later_row_happens_to_close_is_noted():
    notes = Notes()
    read('id,title\n1,"Pumps\n2,Pipes of 12"\n', notes=notes)
    assert notes.counts == {"quoted cells that run over what look like rows": 1}


def test_quotes_in_unquoted_files_are_text():
    titles = ['"Hard" defences', '"Pumps', "Dikes", 'Pipes of 12"']
    text = "id\ttitle\n" + "".join(f"{n}\t{title}\n" for n, title in enumerate(titles))
    assert [title for _, title in read(text, "a.tsv")[1]] == titles


@given(
    st.lists(st.lists(st.text('ab,;|"\nü ', max_size=8), min_size=2, max_size=2), max_size=6),
    st.sampled_from(",;\t|"),
)
def test_what_a_csv_writer_wrote_comes_back(rows, delimiter):
    rows = [[str(number), *row] for number, row in enumerate(rows)]
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([["id", "title", "note"], *rows])
    assert read(out.getvalue())[1] == [[cell.strip() for cell in row] for row in rows]


@given(st.text('ab1,;\t"\n\\ ', max_size=30), st.sampled_from(["a.csv", "a.tsv", "a.xlsx"]))
def test_any_text_is_read_or_refused_cleanly(text, name):
    with contextlib.suppress(InputError):
        for table in tables(Member.of(text.encode(), name), KNOWN, Notes()):
            assert all(len(cells) == len(table.header) for _, cells in table.rows)


def saved(book):
    data = io.BytesIO()
    book.save(data)
    return Member.of(data.getvalue(), "a.xlsx")


def test_spreadsheet_cells_read_as_people_see_them():
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Data")
    for row in (
        [],
        ["Export"],
        ["id", "title", "day"],
        [111110.0, 56.31, datetime.date(2020, 3, 1)],
    ):
        sheet.append(row)
    [table] = tables(saved(book), KNOWN)
    [(place, cells)] = table.rows
    assert cells == ["111110", "56.31", "2020-03-01"]
    assert str(place) == 'a.xlsx, sheet "Data", line 4'


@pytest.mark.parametrize("far", ["XFD1048576", "CQ1048576", "AS1048576", "E1000000"])
def test_a_stray_cell_is_refused_quietly_and_a_lone_one_is_read(far, capfd):
    book = openpyxl.Workbook()
    book.active[far] = "x"
    [table] = tables(saved(book))
    assert (table.place.line, table.header[-1]) == (book.active[far].row, "x")
    assert len(table.header) == book.active[far].column
    book.active["A1"] = "title"
    with pytest.raises(InputError, match="limit of 4,000,000 cells"):
        list(tables(saved(book)))
    assert capfd.readouterr().err == ""


def test_the_limit_holds_for_all_sheets_together():
    book = openpyxl.Workbook()
    for name in "ab":
        sheet = book.create_sheet(name)
        sheet["A1"], sheet["CV30000"] = "title", "x"
    with pytest.raises(InputError, match="limit"):
        list(tables(saved(book)))


def test_a_single_column_keeps_its_commas():
    assert read("Title\nPumps, valves\nDikes, dams\n")[1] == [["Pumps, valves"], ["Dikes, dams"]]


def test_prose_over_several_lines_is_no_cause_for_a_note():
    read('id,title\n1,"Pumps\nand valves, pipes"\n', notes=(notes := Notes()))
    assert not notes.counts


@given(st.lists(st.text('a" ', max_size=4), max_size=8))
def test_stray_quotes_neither_lose_nor_repeat_a_tab_separated_row(titles):
    text = "id\ttitle\n" + "".join(f"{n}\t{title}\n" for n, title in enumerate(titles))
    assert [id for id, _ in read(text, "a.tsv")[1]] == [str(n) for n in range(len(titles))]


PAGE = """<html>\t<meta charset="koi8-r"><table><tr><td colspan=2>Report</table>
<table><tr><th>id<th>shelf<th>title<tr><td>1<td rowspan=2>Щ<td>"Pumps"<br>&amp; valves
<tr><td>2<td><b>Di</b>kes</table>"""


def test_a_web_page_named_xls_is_read_as_its_table():
    [table] = tables(Member.of(PAGE.encode("koi8-r"), "a.xls"), KNOWN)
    assert [cells for _, cells in table.rows] == [
        ["1", "Щ", '"Pumps" & valves'],
        ["2", "", "Dikes"],
    ]


def test_different_tables_of_a_page_are_not_joined():
    with pytest.raises(InputError, match="several tables"):
        read(PAGE + PAGE.replace("shelf", "year"), "a.xls")
