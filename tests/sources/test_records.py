import gzip
import json

import pytest
from selectolax.lexbor import LexborHTMLParser

from crossvoc.sources.plugin import Context
from crossvoc.sources.records import Records
from crossvoc.thesauri.thesaurus import Thesaurus


@pytest.mark.parametrize(
    "name",
    [
        "benchmarks/layers/nucleus.jsonl.gz",
        "benchmarks/cacm/cacm.jsonl.gz",
        "benchmarks/cf/cf.jsonl.gz",
        "benchmarks/multilingual/wiki-en.jsonl.gz",
        "samples/texts-with-tables.jsonl.gz",
    ],
)
def test_real_records_are_read_whole(shared, name):
    with gzip.open(shared / name) as lines:
        raw = [json.loads(line) for line in lines]
    records = Records(path=name).read(Context("test", shared, "en"))
    for given, record in zip(raw, records, strict=True):
        assert (record.id, record.year) == (given["id"], given.get("year"))
        keywords = "; ".join(dict.fromkeys(given.get("keywords", [])))
        text = "\n".join([given.get("text", "").strip(), keywords])
        read = record.text.get(record.language, "")
        if text.startswith(("<p>", "<p ", "<P>", "<div")) and text.strip().endswith(">"):
            shown = LexborHTMLParser(text).text()
            assert "".join(read.split()) == "".join(shown.split())
        else:
            assert read == text.strip()
        assert record.subjects == {k: tuple(v) for k, v in given.get("subjects", {}).items() if v}
        assert bool(record.table) == ("table" in given)


def test_real_index_entries_have_a_code_and_an_id_each(shared):
    context = Context("test", shared, "en", {"naics2012": Thesaurus.of("naics2012", [])})
    records = list(Records(path="benchmarks/textfact/index-entries.csv").read(context))
    assert len({record.id for record in records}) == 13_414
    assert records[0].subjects == {"naics2012": ("111110",)}
    assert not context.notes.counts
