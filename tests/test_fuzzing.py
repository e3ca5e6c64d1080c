"""Our own parsers, on mutations of good input. They may refuse it, but only with a message."""

import random
import re
from contextlib import suppress

import pytest

from crossvoc.federation import CrossvocError, Notes, inspect_files
from crossvoc.federation.query import parse, written
from crossvoc.federation.query.cql import parse_cql
from crossvoc.files.errors import Place
from crossvoc.sources.observations import periods

ROUNDS = 300
ODD = [*"()[]{}\"'*?#$~:;,./\\-+=<>^|&%\n\t\0²٣ß İ海“”", "", "0", "00", "-1", "9999", "9" * 5000]
SEEDS = {
    "query": [
        'dike* AND (title:"storm surge"~3 OR topics:Dikes) NOT year:1990..2000',
        'author:"Polder, A." language:de genre:report -clay +wom?n source:web type:series',
        'doi:10.1000/1 isbn:978-3-16-148410-0 year:2001.. abstract:(a OR "b c*") id:n1',
        'subject:"Coastal protection" assigned:"topics:T1" year:2019-2021 layer:1 pmid:7',
    ],
    "strategy": [
        '#1 "Dikes"[Mesh:NoExp] OR levee*[tiab]\n#2 "a b"[tiab:~2] AND 2010:2020[dp]\n#3 #1 NOT #2',
        '("2010/01/01"[dp] : "3000"[dp]) AND english[la] AND Smith J[au] AND x/dt[mh]',
        '1 exp *Dikes/dt, ae\n2 (storm adj3 surg$2).ti,ab.\n3 or/1-2\n4 limit 3 to yr="2010 -"',
        "1. tumo?r.mp. [mp=title] (120)\n2. wom#n.tw.\n3. (1 and 2) not 1\n"
        "4. limit 3 to english language",
    ],
    "cql": [
        'dc.title any "dike levee*" and (dc.creator = "Polder" not dc.date within "1990 2000")',
        '> dc = "info:srw/cql-context-set/1/dc-v1.1" dike prox/unit=word/distance<=3 clay',
        'cql.serverChoice all/stem "a \\" b?" or dc.date >= 2001 sortby dc.date/sort.descending',
        'topics == "Dikes" and cql.allRecords = 1 and bath.isbn adj 9783161484100',
    ],
    "periods": [
        "2020Q1|2020-Q2|Q3 2020|2020 T1|IV 2020|2020-S1|2020-T3|2020-W53|2020M01",
        "31.01.2020|29.02.2020|2020-03-31|31/12/2020|Jan 2020|2019/20|2020-01-31T00:00:00",
        "2020-01-31|2020-02-29|9999-12-31|1,999|2011-12|2012-13|1. Quartal 2020|15 March 2020",
    ],
    "pc-axis": [
        'CHARSET="ANSI";\nCODEPAGE="iso-8859-1";\nLANGUAGE="en";\nTITLE="Catch";\nUNITS="t";\n'
        'STUB="port";\nHEADING="year";\nVALUES("port")="North","All";\nVALUES("year")="2019","2020";\n'
        'TIMEVAL("year")=TLIST(A1),"2019","2020";\nCODES("port")="01","02";\n'
        'ELIMINATION("port")="All";\nLAST-UPDATED="20200131 09:00";\nDATA=\n4.5 ".."\n7 8;',
        'MATRIX="m";\nTITLE[fi]="Saalis";\nSTUB="kind";\nSTUB[fi]="laji";\nHEADING="month";\n'
        'CONTVARIABLE="kind";\nVALUES("kind")="Cod","Eel";\nVALUES[fi]("laji")="Turska","Ankerias";\n'
        'VALUES("month")="2020M01","2020M02";\nUNITS("Cod")="t";\nKEYS("kind")=VALUES;\n'
        'DATA=\n"Cod",1 2\n"Eel",3 4;',
    ],
}


def mutated(kind, draw):
    """With some pieces dropped, doubled, swapped for others of its kind, or made odd."""
    pieces, others = (re.findall(r"\w+|\W", draw.choice(SEEDS[kind])) for _ in range(2))
    for _ in range(draw.randint(1, 4)):
        at, there = draw.randrange(len(pieces) + 1), draw.randrange(len(others))
        end = at + draw.choice([0, 1, 1, 3, 12])
        new = [], [draw.choice(ODD)], others[there : there + draw.randint(1, 6)], pieces[at:end] * 2
        pieces[at:end] = draw.choice(new)
    return "".join(pieces)


def read(kind, text, folder):
    if kind == "pc-axis":
        (folder / "a.px").write_text(text, "cp1252", "replace")
        return list(inspect_files([folder / "a.px"], "series", Notes()))
    if kind == "periods":
        cells = dict.fromkeys(text.split("|"), Place("a.csv"))
        found = sorted(periods.read_periods(cells, sdmx=True).values())
        assert all(periods.start(period) for period in found)
        return periods.form_of_days([period for period in found if periods.form(period) == "D"])
    query = (parse_cql if kind == "cql" else parse)(text, ["topics", "mesh"])
    return query.condition and written(query.condition)


@pytest.mark.parametrize("kind", SEEDS)
def test_mutated_input_is_read_or_refused(kind, tmp_path):
    draw, accepted = random.Random(kind), 0
    for _ in range(ROUNDS):
        with suppress(CrossvocError):
            read(kind, mutated(kind, draw), tmp_path)
            accepted += 1
    assert ROUNDS / 20 < accepted < ROUNDS
