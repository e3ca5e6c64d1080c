"""XML of no known format, and the descriptions of data archives and archives."""

import pytest

MILLS, DAMS = ("1", "Old mills", ("Board",), 1990), ("2", "New dams", ("Trust",), 1991)
FORMS = {
    "dump": (
        "<dataroot>{}</dataroot>",
        "<Book><ID>{}</ID><Title>{}</Title><Author>{}</Author><Year>{}</Year></Book>",
    ),
    "attributes": ("<rows>{}</rows>", '<row id="{}" title="{}" author="{}" year="{}"/>'),
    "solr": (
        '<response><lst name="head"><int name="status">0</int></lst><result>{}</result></response>',
        '<doc><str name="id">{}</str><str name="title">{}</str>'
        '<arr name="author"><str>{}</str></arr><int name="year">{}</int></doc>',
    ),
    "atom": (
        '<feed xmlns="http://www.w3.org/2005/Atom"><title>All</title><id>0</id>{}</feed>',
        "<entry><id>{}</id><title>{}</title><author><name>{}</name></author>"
        "<published>{}-01-02T00:00:00Z</published></entry>",
    ),
    "rss": (
        '<rss xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>All</title>{}</channel></rss>',
        "<item><id>{}</id><title>{}</title><dc:creator>{}</dc:creator><dc:date>{}</dc:date></item>",
    ),
    "ddi": (
        "<all>{}</all>",
        '<codeBook xmlns="ddi:codebook:2_5"><docDscr><citation><titlStmt><titl>Of this file</titl>'
        "</titlStmt></citation></docDscr><stdyDscr><citation><titlStmt><IDNo>{}</IDNo>"
        "<titl>{}</titl></titlStmt><rspStmt><AuthEnty>{}</AuthEnty></rspStmt>"
        '<distStmt><distDate date="{}-02-03"/></distStmt></citation></stdyDscr></codeBook>',
    ),
    "ead": (
        "<ead><archdesc><dsc>{}</dsc></archdesc></ead>",
        "<c01><did><unitid>{}</unitid><unittitle>{}</unittitle><origination><corpname>{}"
        '</corpname></origination><unitdate normal="{}/2000">late</unitdate></did></c01>',
    ),
}


def xml(form):
    around, each = FORMS[form]
    rows = (each.format(id, title, *names, year) for id, title, names, year in (MILLS, DAMS))
    return around.format("\n".join(rows))


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_records(read, form):
    records = read({"a.xml": xml(form)})
    assert [(it.id, it.title, it.authors, it.year) for it in records] == [MILLS, DAMS]


def test_a_broken_element_costs_only_itself(read, notes):
    [record] = read({"a.xml": xml("dump").replace("New dams", "Dams & weirs")})
    assert record.title == "Old mills"
    assert "line 2" in notes.lines()[0]


def test_a_feed_s_entry_links_to_its_page_and_not_to_its_parts(read):
    links = '<link rel="related" href="https://a.org/1.pdf"/><link href="https://a.org/1"/>'
    [record] = read({"a.xml": f"<feed><entry><title>Mills</title>{links}</entry></feed>"})
    assert record.url == "https://a.org/1"


def test_a_study_has_its_subjects_by_vocabulary_and_its_words_by_language(read):
    study = """<codeBook><stdyDscr><citation><titlStmt><titl xml:lang="de">Küsten</titl>
    <parTitl xml:lang="en">Coasts</parTitl><IDNo>S1</IDNo><IDNo agency="DOI">10.4232/1.1</IDNo>
    </titlStmt></citation><stdyInfo><subject><keyword vocab="GND" vocabURI="https://d-nb.info/gnd/"
    source="archive">Küstenschutz</keyword></subject><abstract xml:lang="en">Of dikes.</abstract>
    </stdyInfo></stdyDscr></codeBook>"""
    [record] = read({"a.xml": study})
    assert (record.id, record.language, record.doi) == ("S1", "de", "10.4232/1.1")
    assert record.subjects == {"gnd": ("Küstenschutz",)}
    assert record.text == {"en": "Coasts\nOf dikes."}


def test_a_finding_aid_keeps_what_is_internal_to_itself(read, notes):
    aid = """<ead><archdesc><did><unittitle>Mill papers</unittitle></did>
    <scopecontent><head>Scope</head><p>Letters.</p><p audience="internal">Of the donor.</p>
    </scopecontent><controlaccess><subject source="lcsh"><part>Mills</part><part>History</part>
    </subject></controlaccess><dsc><c audience="internal"><did><unittitle>Closed</unittitle></did>
    <c><did><unittitle>Below it</unittitle></did></c></c></dsc></archdesc></ead>"""
    [record] = read({"a.xml": aid})
    assert (record.text, record.subjects) == ({"en": "Letters."}, {"lcsh": ("Mills--History",)})
    assert "internal" in notes.lines()[0]
