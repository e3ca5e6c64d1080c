from crossvoc.files.errors import Notes, Place


def test_notes_count_everything_and_show_distinct_places():
    notes = Notes()
    for line in (2, 2, 2, 5, 7, 9):
        notes.add("cells left out", Place("a.csv", line))
    assert notes.lines() == ["6 cells left out (a.csv, line 2; a.csv, line 5; a.csv, line 7)"]


def test_no_plural_follows_a_count_of_one():
    notes = Notes()
    notes.add("rows with no id", Place("a.csv", 2))
    notes.add("of the judgements no longer apply", "a:1")
    assert notes.lines() == [
        "rows with no id: 1 (a.csv, line 2)",
        "judgements no longer apply: 1 (a:1)",
    ]
