"""Reading PubMed and Ovid. The expected trees are given in crossvoc's own language."""

# ruff: noqa: E501

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossvoc.federation.query import parse, written
from crossvoc.federation.query.cql import CqlError, parse_cql
from crossvoc.files.errors import UsageError
from crossvoc.thesauri.thesaurus import Concept, Thesauri, Thesaurus

SCHEMES = ["mesh", "ddc"]

PUBMED = {
    '"Asthma"[Mesh] AND inhalers[tiab]': '(mesh:"Asthma" AND (title:"inhalers" OR abstract:"inhalers"))',
    "Wounds and Injuries [MeSH Terms]": 'mesh:"Wounds and Injuries"',
    "asthma[mh:noexp] or cough[ti]": '(mesh:="asthma" OR title:"cough")',
    "Asthma/DT[majr]": 'mesh:"Asthma/drug therapy"',
    "a[ti] OR b[ti] AND c[ti]": '((title:"a" OR title:"b") AND title:"c")',
    "a[ti] NOT b[ti] AND NOT c[ti]": '(title:"a" AND NOT title:"b" AND NOT title:"c")',
    "night cough[ti] child*": '(title:"night cough" AND child*)',
    "“heart attack*”[Title]": 'title:"heart attack*"',
    '"hip pain"[ti:~2]': 'title:"hip pain"~2',
    "(colo*r OR hue)[ti]": '(title:colo*r OR title:"hue")',
    "asthma AND smith j[au]": '(asthma AND author:"smith j")',
    "benzo[a]pyrene[ti]": 'title:"benzo[a]pyrene"',
    '("2010/01/01"[Date - Publication] : "3000"[Date - Publication])': "year:2010..",
    "2010:2020[dp] AND english[la]": '(year:2010..2020 AND language:"en")',
    "10.1016/S0140-6736(20)30183-5[doi]": 'doi:"10.1016/S0140-6736(20)30183-5"',
    "review[pt]AND humans[filter]": '(genre:"review" AND mesh:="Humans")',
    "randomizedcontrolledtrial[Filter] OR meta-analysis[Filter]": '(genre:"randomized controlled trial" OR genre:"meta-analysis")',
    "children and allergy[ti] AND pet[ti]": '(children AND title:"allergy" AND title:"pet")',
    "a[ti] and children and speech[ti] NOT dog[ti]": '(title:"a" AND children AND title:"speech" AND NOT title:"dog")',
    'a[ti] OR "head and neck"[ti]': '(title:"a" OR title:"head and neck")',
    "cough and wheeze[ti]": '(cough AND title:"wheeze")',
    "all[sb] NOT a[ti]": 'NOT title:"a"',
    "(" * 99 + "a[ti]" + ") OR a[ti]" * 99: "(" + " OR ".join(['title:"a"'] * 100) + ")",
}
OVID = {
    "exp Asthma/ and inhaler$.ti.": '(mesh:"Asthma" AND title:inhaler*)',
    "Asthma/ OR *Lung Diseases, Obstructive/": '(mesh:="Asthma" OR mesh:="Lung Diseases, Obstructive")',
    'exp "Wounds and Injuries"/': 'mesh:"Wounds and Injuries"',
    "exp Wounds and Injuries/ or exp Burns/": '(mesh:"Wounds and Injuries" OR mesh:"Burns")',
    "exp Asthma/dt, th [Drug Therapy, Therapy]": '(mesh:"Asthma/drug therapy" OR mesh:"Asthma/therapy")',
    "(inhaler$ adj3 school).ti.": 'title:"inhaler* school"~2',
    "sea adj2 dike.ti": 'title:"sea dike"~1',
    "((a or b) adj c).ab.": 'abstract:(("a" OR "b") PRE/0 "c")',
    "(type adj (1 or 2)).ti.": 'title:("type" PRE/0 ("1" OR "2"))',
    "(wom#n or colo?r or dog$2).ti.": "(title:wom?n OR title:colo#r OR title:dog##)",
    "random:.tw.": "(title:random* OR abstract:random*)",
    "heart attack$.mp. [mp=title, abstract, subject heading word]": '"heart attack*"',
    "cough or wheeze.ti.": '("cough" OR title:"wheeze")',
    "HIV/AIDS.ti. not smith j$.au.": '(title:"HIV/AIDS" AND NOT author:"smith j")',
    "(199* or 2022$).yr.": "(year:1990..1999 OR year:2022..2022)",
    "e. coli.ti,kf.": '(title:"e. coli" OR subject:"e. coli")',
    "randomized controlled trial.pt. and 2019.yr.": '(genre:"randomized controlled trial" AND year:2019..2019)',
}


@pytest.mark.parametrize(
    ("text", "expected"), [*PUBMED.items(), *OVID.items()], ids=lambda t: t[:40]
)
def test_one_line(text, expected):
    query = parse(text, SCHEMES)
    assert written(query.condition) == expected
    assert query.bare == ""


BOTH = '((mesh:"Asthma" OR title:wheez*) AND title:inhaler*)'


@pytest.mark.parametrize(
    "text",
    [
        "1 exp Asthma/\n2 wheez$.ti.\n3 or/1-2\n4 inhaler$.ti.\n5 3 and 4",
        "1. exp Asthma/ (1,234)\r\n\r\n2. wheez*.ti. (56)\r\n3. 1 OR 2 (9)\r\n4. inhaler*.ti.\r\n5. and/3,4",
        "#\tSearches\tResults\n1\texp Asthma/\t12\n2\twheez$.ti.\t5\n3\t(1 or 2) and inhaler$.ti.\t2",
        "Ovid MEDLINE(R) <1946 to 2020>\n-----\n1 exp Asthma/ or\nwheez$.ti.\nDevices\n2 1 and inhaler$.ti.",
        "1\nexp Asthma/ or wheez$.ti.\n1234\n2\n1 and inhaler$.ti.\n77",
        "exp Asthma/\nwheez$.ti.\n1 or 2\n3 and inhaler$.ti.\nremove duplicates from 4",
        "1 exp Asthma/ 12\n2 wheez$.ti. 5\n3 or/1-2 15\n4 inhaler$.ti. 9\n5 3 and 4 2",
        "#1 Asthma[mh]\n#2 wheez*[ti]\n#3 #1 OR #2\n#4 inhaler*[ti]\n#5 #3 AND #4",
        "#2\tSearch: #1 AND inhaler*[ti] Sort by: Most Recent\t7\n#1\tSearch: Asthma[mh] OR wheez*[ti]\t1,234",
        "(Asthma[mh]\n  OR wheez*[ti])\nAND\ninhaler*[ti]",
        "1 Asthma[mh]\n2 wheez*[ti]\n3 1 OR 2\n4 3 AND inhaler*[ti]",
        "#1 Asthma[mh]\n#2 wheez*[ti]\n#3 #1-#2/OR\n#4 inhaler*[ti]\n#5 and/3-4",
        "1 exp Asthma/\n2 wheez$.ti.\n3 1-2/or\n4 3 and inhaler$.ti.",
        "1 exp Asthma/ use ppez\n2 wheez$.ti. /freq=2\n3 (1 or 2) and inhaler$.ti.\n4 3 use ppez",
        "#1 mesh:Asthma OR title:wheez*\n#2 title:inhaler*\n#3 #1 and #2",
    ],
)
def test_lines_as_people_paste_them(text):
    assert written(parse(text, SCHEMES).condition) == BOTH


def test_each_line_has_its_number_text_and_whole_tree():
    query = parse(
        '1 a.ti. (5)\n2 b.ti.\n3 1 not 2\n4 limit 3 to (english language and yr="2010 -Current")',
        SCHEMES,
    )
    assert [(number, text, written(tree)) for number, text, tree in query.lines][::2] == [
        ("1", "a.ti.", 'title:"a"'),
        ("3", "1 not 2", '(title:"a" AND NOT title:"b")'),
    ]
    assert written(query.condition).endswith('AND language:"en" AND year:2010..)')
    assert (query.text, query.warnings) == ("a", ())


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("a[ti] OR b[ti] AND c[ti]", "left to right"),
        ("Asthma[majr]", "major"),
        ("exp Asthma/dt", "Asthma/drug therapy"),
        ("exp Asthma/si", "/si"),
        ("drug therapy.fs.", "drug therapy"),
        ("Leeds[ad]", "[ad]"),
        ("2020/03/01:2020/06/30[dp]", "whole years"),
        ("2010:2020/03[dp]", "whole years"),
        ("2010/11:2020[dp]", "whole years"),
        ("2020[edat]", "[edat]"),
        ("1 a.ti.\n2 b.ti.\n3 c.ti.\n4 1 or 3", "line 2"),
        ("202203*.yr. and a.ti.", "whole years"),
        ("1 a.ti.\n2 limit 1 to dt=20200101-20211231", "dt= is read as the year"),
        ("1 a.ti.\n2 1 use ppez", "use ppez"),
        ("1 Bone and Bones/\n2 1 and a.ti.", 'write "Bone and Bones"/'),
        ("1 a.ti.\n2 limit 1 to full text", "full text"),
        ("(heart attack$ adj3 risk).ti.", "more widely"),
    ],
)
def test_what_is_only_approximated_is_named(text, named):
    (warning,) = parse(text, SCHEMES).warnings
    assert named in warning


@pytest.mark.parametrize(
    ("schemes", "text", "expected"),
    [
        (["ddc", "MeSH2024"], "exp Asthma/", 'MeSH2024:"Asthma"'),
        (["topics", "text:en"], "exp Asthma/", 'topics:"Asthma"'),
        (["topics", "ddc"], "exp Asthma/", 'subject:"Asthma"'),
        (["mesh", "emtree"], "Embase <1974 to 2020>\n1 exp asthma/", 'emtree:"asthma"'),
    ],
)
def test_the_thesaurus_of_headings(schemes, text, expected):
    assert written(parse(text, schemes).condition) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("Tide mills [electronic resource] : a guide / by O. Quillfeather.", "What is life?"),
        *("Asthma in schools [abstract]. Thorax. 2019;74(2):1-9.", "Harrow, N. [ed]. Poems"),
        *("[Asthma in children]", "Benzo[a]pyrene in soil", "Colo[u]r and/or form", "Input/output"),
        *(
            "www.example.gov.tw.",
            "https://example.org/a/ and b",
            "setup.py and run.sh",
            "exp growth",
        ),
        *(
            "Micro$oft and Ke$ha",
            "US$ 5 or A$ 7",
            "#1 and #2",
            "1984",
            "1. Samuel",
            "Why?The answer",
        ),
        *("Bürger*innen und lehrer*innen", "Trans*themen", "Schüler:innen", "E. coli O157:H7"),
        *("10.1016/S0140-6736(20)30183-5", "C# and F#", "1 Introduction\n2 Methods", "Tide mills/"),
        "Harrow N. Tide mills of the north. Mills. 2019;4(2):1-9. doi:10.5555/tide.17. PMID:123",
    ],
)
def test_titles_and_citations_are_not_strategies(text):
    query = parse(text, SCHEMES)
    assert (query.lines, query.warnings) == ((), ())
    assert query.condition is None or "://" in text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("asthma[tiabb]", r'no field \[tiabb\]. Did you mean "tiab"'),
        ("(a[ti] OR b[ti]", "opening bracket"),
        ('"a[ti] OR b[ti]', "no partner"),
        ("a[ti] AND", "lacks a term"),
        ("20x0[dp]", '"20x0" is no year'),
        ("mesh:Asthma AND a[ti]", '"mesh:" is a field of crossvoc'),
        ("a[ti] AND hasabstract", "only to the database"),
        ("1 a.ti.\n2 (alcohol or tobacco) use disorder\n3 1 or 2", "Line 2 of the Ovid"),
        ("1 a.ti.\n2 from 1 keep 1-10", "Line 2 .* picks hits"),
        ("medline[sb]", r"medline\[sb\]"),
        ("1 a.ti.\n2 b.ti,zz.", r"Line 2 of the Ovid strategy: The field \.zz\."),
        ("1 a.ti.\n2 1 or 3\n3 b.ti.", "Line 2 .* no line 3"),
        ("1 a.ti.\n2 b.ti.\n2 c.ti.", "Two lines have the number 2"),
        ("((a and b) adj3 c).ti.", "no AND or NOT"),
        ("'asthma'/exp AND inhaler:ti,ab", "Embase.com"),
        ("TS=(asthma AND inhaler*)", "Web of Science"),
        ('SO=("Thorax")', "Web of Science"),
        ('[mh "Asthma"]', "Cochrane"),
        ("TITLE-ABS-KEY(asthma)", "Scopus"),
        ('(MH "Asthma+")', "EBSCO"),
        ("1 a.ti.\n" + "".join(f"{n + 1} {n} or {n}\n" for n in range(1, 60)), "limit is 3,000"),
        ("a[ti]" + " OR b AND c" * 500, "32 deep"),
        ("(" * 5000 + "a[ti]", "500 brackets"),
        ("1 a.ti.\n2 or/1-9999", "limit is 500"),
    ],
    ids=lambda text: str(text)[:30],
)
def test_faults_are_named(text, message):
    with pytest.raises(UsageError, match=message):
        parse(text, SCHEMES)


@pytest.mark.parametrize("text", ["a TS=(b)", "a[ti]", "exp a/ b.ti. c"])
def test_syntax_inside_quotes_is_a_phrase(text):
    assert written(parse(f'title:"{text}"', SCHEMES).condition) == f'title:"{text}"'


def test_a_long_chain_of_lines_is_not_deep():
    text = "1 a.ti.\n" + "".join(f"{n + 1} {n} or b.ti.\n" for n in range(1, 60))
    assert len(parse(text, SCHEMES).condition.parts) == 60


PIECES = [
    *'()"*$#?/.,:-[]\\^=<>~\n\t ',
    *(
        " AND ",
        " or ",
        " not ",
        " adj3 ",
        " adj ",
        " prox ",
        " NEAR/2 ",
        "exp ",
        "or/",
        "limit 1 to ",
    ),
    *("[ti]", "[mh]", "[tiab:~2]", "[dp]", "[au]", "[sh]", ".ti,ab.", ".au.", ".yr.", "/dt", "yr="),
    *(
        "1",
        "2 ",
        "#1",
        "\n2 ",
        "2010",
        "asthma",
        "b",
        "²",
        "title:",
        "year:",
        "dc.title",
        " sortBy ",
    ),
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_is_read_or_refused(text):
    for read, refusal in ((parse, UsageError), (parse_cql, CqlError)):
        try:
            condition = read(text, SCHEMES).condition
        except refusal:
            continue
        assert condition is None or written(condition)


@pytest.mark.parametrize("span", ["2010/01/01:2020/12/31", "2010/1:2020/12", "20100101:20201231"])
def test_a_span_of_whole_years_needs_no_warning(span):
    query = parse(f"{span}[dp]", [])
    assert (written(query.condition), query.warnings) == ("year:2010..2020", ())


@pytest.mark.parametrize(
    "text", ["exp Floods/ or exp 210/ or exp Humans/", "Floods[mh] OR 210[mh] OR Humans[mh]"]
)
def test_without_mesh_a_heading_is_of_the_thesaurus_that_has_it(text):
    classes = Thesaurus.of("classes", [Concept("210", "210")])
    topics = Thesaurus.of("topics", [Concept("t6", "", {"en": ("Floods",)})])
    query = parse(text, Thesauri([classes, topics]))
    assert written(query.condition) == '(topics:"Floods" OR classes:"210" OR subject:"Humans")'
    assert len(query.warnings) == 1


def test_the_history_that_pubmed_downloads_is_a_strategy():
    query = parse(
        "\ufeffSearch number,Query,Sort By,Filters,Search Details,Results,Time\r\n"
        '3,#1 AND #2,,English,"x",12,10:00:00\r\n'
        '2,"""night cough""[ti]",,,"x","1,200",10:00:00\r\n'
        '1,"Asthma, Occupational[mh]",Most Recent,,"x",900,09:59:00\r\n',
        SCHEMES,
    )
    assert written(query.condition) == '(mesh:"Asthma, Occupational" AND title:"night cough")'
    assert query.warnings == ('The limit "English" is left out.',)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("2 limit 1 to in process\n3 1 not 2", 'title:"a"'),
        ("2 limit 1 to (letter or in process)\n3 2 and b.ti.\n4 1 not 3", 'title:"a"'),
        (
            "2 limit 1 to in process\n3 limit 2 to conference abstract\n4 2 not 3",
            '(title:"a" AND NOT (title:"a" AND genre:"conference abstract"))',
        ),
    ],
)
def test_a_limit_that_is_left_out_excludes_no_further_record(lines, expected):
    query = parse(f"1 a.ti.\n{lines}", SCHEMES)
    assert written(query.condition) == expected
    assert ("does not exclude" in str(query.warnings)) == ("NOT" not in expected)
    assert "does not use" not in str(query.warnings)


def test_a_heading_with_and_needs_no_quotes_if_the_thesaurus_has_it():
    mesh = Thesaurus.of("mesh", [Concept("1", "", {"en": ("Bone and Bones",)})])
    query = parse("exp Joints/ or *Bone and Bones/", Thesauri([mesh]))
    assert written(query.condition) == '(mesh:"Joints" OR mesh:="Bone and Bones")'


def test_an_exclusion_that_needs_a_frequency_is_refused():
    with pytest.raises(UsageError, match="exclude too much"):
        parse("a.ti. not b.ab./freq=2", SCHEMES)
    kept = parse("a.ab./freq=2 not b.ti.", SCHEMES)
    assert written(kept.condition) == '(abstract:"a" AND NOT title:"b")'
