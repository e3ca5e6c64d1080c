import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossvoc.federation.trec import read_qrels, read_queries, trec_run
from crossvoc.files.errors import InputError

QUERIES = {"007": "Küste, Deich", "q2": 'the 5" disk'}
QRELS = {"007": {"a1": 2, "b2": 0}, "q2": {"a1": 1}}


@pytest.fixture
def saved(tmp_path):
    def save(text, name="file.tsv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        ('007\tKüste, Deich\nq2\tthe 5" disk', "q.tsv", "utf-8"),
        ('\r\n007\tKüste, Deich\t\r\n\t\r\nq2\t"the 5"" disk"\r\n', "q.txt", "utf-16"),
        ('My topics\n\nQID\tQuery\n007\tKüste, Deich\nq2\tthe 5" disk\n', "q.tsv", "utf-8-sig"),
        ('# a comment\n007\tKüste, Deich\nq2\tthe 5" disk\n', "q.tsv", "cp1252"),
        ('Küste, Deich\t007\nthe 5" disk\tq2\n', "q.tsv", "utf-8"),
        ('id,text\n007,"Küste, Deich"\nq2,"the 5"" disk"\n', "q.csv", "utf-8"),
        ('text;id;note\nKüste, Deich;007;x\n"the 5"" disk";q2;y\n', "q.csv", "utf-8"),
    ],
)
def test_queries_as_people_save_them(saved, text, name, encoding):
    assert read_queries(saved(text, name, encoding)) == QUERIES


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_queries_may_come_through_a_pipe():
    reading, writing = os.pipe()
    os.write(writing, b"1\tdike\n")
    os.close(writing)
    with os.fdopen(reading):
        assert read_queries(f"/dev/fd/{reading}") == {"1": "dike"}


def test_a_quote_in_a_query_swallows_no_other(saved):
    queries = read_queries(saved('1\t"open\n2\t"sea wall" cost\n3\tshut"\n'))
    assert queries == {"1": '"open', "2": '"sea wall" cost', "3": 'shut"'}


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("1\tdike\n1\tweir\n", 2, "used twice"),
        ("1\tdike\n2 sea wall\n", 2, "tab between"),
        ("1 sea wall\n2\tdike\n", 1, "tab between"),
        ("1 sea wall\n2 dike\n", 1, "tab between"),
        ("1\tdike\n\tweir\n", 2, "no id"),
        ("dike\nweir\n", None, "id, a tab, the text"),
        ("", None, "id, a tab, the text"),
    ],
)
def test_a_faulty_query_file_is_named(saved, text, line, message):
    with pytest.raises(InputError, match=message) as caught:
        read_queries(saved(text))
    assert caught.value.place.line == line


def test_a_title_and_an_empty_query_are_mentioned(saved):
    warnings = []
    queries = read_queries(saved("Our topics\n1\tdike\n2\t\n"), warnings.extend)
    assert queries == {"1": "dike", "2": ""}
    assert ["Our topics" in warnings[0], "line 3" in warnings[1]] == [True, True]


@pytest.mark.parametrize(
    "text",
    [
        "007 0 a1 2\n007 0 b2 0\nq2 0 a1 1\n",
        "\ufeff007  Q0 a1   2 \r\n\r\n007 Q0 b2 0\r\nq2 Q0 a1 1",
        "007\t0\ta1\t2\n007 0 b2 0\nq2\t0\ta1\t1.0\n",
        "query-id\tcorpus-id\tscore\n007\ta1\t2\n007\tb2\t0\nq2\ta1\t1\n",
        "Judgements\nRecord;Query;Grade\na1;007;2\nb2;007;0\n;;\na1;q2;1\n",
        "007, a1, 2\n007, b2, 0\nq2, a1, 1\n",
    ],
)
def test_judgements_as_people_save_them(saved, text):
    assert read_qrels(saved(text, "file.qrels")) == QRELS


def test_ids_with_spaces_are_read_from_a_table_and_from_a_run_s_spelling(saved):
    for text in ("1\t0\tAnnual report.pdf\t1\n", "1 0 Annual%20report.pdf 1\n"):
        assert list(read_qrels(saved(text))["1"]) == [text[4:-3]]


@pytest.mark.parametrize("line", ["1 0 b yes", "1 0 b 0.5", "1 Q0 b 1 0.9 run", "1 0 a 2", "1"])
def test_a_faulty_judgement_is_named(saved, line):
    with pytest.raises(InputError, match="line 2"):
        read_qrels(saved(f"1 0 a 1\n{line}\n"))


def test_a_run_has_six_columns_whatever_the_ids():
    run = trec_run({"q 1": [("a b\n\x1b", 0.5), ("ü", 0.25)]}, offset=10)
    assert run == "q%201 Q0 a%20b%0A%1B 11 0.5 crossvoc\nq%201 Q0 ü 12 0.25 crossvoc\n"


@given(st.lists(st.sampled_from([0.0, 1e-9, 0.3, 0.30000001, 1e9, -1.0]), max_size=30))
def test_sorting_a_run_by_score_keeps_its_order(scores):
    ranking = [(str(at), score) for at, score in enumerate(sorted(scores, reverse=True))]
    printed = np.float32([line.split()[4] for line in trec_run({"q": ranking}).splitlines()])
    assert len(printed) == len(scores)
    assert (np.diff(printed) < 0).all()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('{"_id": "1", "text": "dike, weir", "metadata": {}}\n', "queries.jsonl"),
        ('[\n{"query_id": 1, "Query": "dike, weir"}\n]', "queries.json"),
    ],
)
def test_queries_in_json(saved, text, name):
    assert read_queries(saved(text, name)) == {"1": "dike, weir"}


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ('{"text": "dike, weir"}\n', "q.jsonl", "line 1: Expected a query such as"),
        (
            "<top>\n<num> 301\n<title> Dikes\n<desc>\nWhy, and when?\n</top>",
            "q.txt",
            "TREC's markup",
        ),
    ],
)
def test_other_forms_of_queries_are_not_taken_for_a_table(saved, text, name, cause):
    with pytest.raises(InputError, match=cause):
        read_queries(saved(text, name))
