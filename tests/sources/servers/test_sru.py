"""Zebra and yaz-ztest for real, and a mock for what they cannot be made to do."""

import time
from xml.sax.saxutils import escape

import pytest

from benchmarks import partners
from crossvoc.core_vectors.text.analysis import analyzer
from crossvoc.sources.contract import check_server
from crossvoc.sources.record import Record
from crossvoc.sources.request import AllOf, AnyOf, Near, Not, Phrase, Request, Years
from crossvoc.sources.servers.settings import Sru

server = pytest.mark.server


def ask(settings, context, text, condition=None, depth=100, seconds=30):
    request = Request((analyzer("en").vector(text),), condition, depth, ranked_optional=not text)
    return settings.connect(context).search(request, time.monotonic() + seconds)


@pytest.fixture(scope="module")
def catalogue(real, shelf):
    """The records that have both words, or the rare one, come long after the first pages."""
    crowd = [Record(f"c{n}", f"{('Harbour', 'Crane')[n % 2]} {n}", "en") for n in range(2000)]
    crowd += [Record(f"t{n}", f"Note {n}", "en", {"en": "A tugboat."}) for n in range(400)]
    wanted = [
        Record("titled", "Tugboat", "en"),
        Record("both", "Harbour crane", "en"),
        Record("rare", "Gantry", "en"),
    ]
    return real(partners.behind_zebra([*crowd, *wanted, *shelf]))


@pytest.fixture(scope="module")
def reports(real):
    return Sru(url=f"{real('zebra')}/Default")


@server
@pytest.mark.parametrize("version", [None, "1.1", "2.0"])
def test_it_keeps_the_contract(catalogue, context, shelf, version):
    settings = Sru(url=catalogue, version=version, subjects={"topics": "local.class"})
    check_server(settings, context, shelf)
    assert [settings.connect(context).get(record.id) for record in shelf] == shelf


@server
def test_the_best_records_are_found_far_beyond_the_first_page(catalogue, context):
    answer = ask(Sru(url=catalogue), context, "harbour crane gantry", depth=10)
    assert {hit.id for hit in answer.candidates[:2]} == {"both", "rare"}
    assert (answer.status, len(answer.candidates), answer.total) == ("ok", 10, 2002)


@server
def test_a_common_word_is_looked_for_in_titles_and_fills_the_depth(catalogue, context):
    answer = ask(Sru(url=catalogue), context, "tugboat")
    assert (answer.candidates[0].id, len(answer.candidates), answer.total) == ("titled", 100, 401)


@server
def test_a_server_that_ranks_is_asked_once_and_believed(catalogue, context):
    answer = ask(Sru(url=catalogue, ranks=True), context, "harbour gantry", depth=3)
    assert [hit.id for hit in answer.candidates] == ["c0", "c2", "c4"]


@server
def test_a_condition_alone_fills_the_depth(catalogue, context):
    answer = ask(Sru(url=catalogue), context, "", Not(Phrase("crane")), depth=150)
    assert (len(answer.candidates), answer.total) == (150, 1406)


@server
def test_a_sample_is_fetched_page_by_page(catalogue, context):
    assert len({r.id for r in Sru(url=catalogue, sample=230).fetch_sample(context)}) == 230


@server
def test_dublin_core_with_nothing_but_an_address(reports, context):
    answer = ask(reports, context, "", Phrase("program", "title"))
    assert (answer.sent, answer.total) == ('dc.title="program"', 4)
    assert all("program" in hit.record.title.lower() for hit in answer.candidates)
    assert reports.connect(context).get(answer.candidates[0].id) == answer.candidates[0].record


@server
def test_relations_that_it_refuses_are_said_more_plainly(reports, context):
    answer = ask(reports, context, "logic", AllOf((Phrase("logic programming"), Years(1980, 1989))))
    assert (answer.status, answer.unapplied) == ("ok", ())
    assert answer.sent == '"logic" and "logic programming" and (dc.date>1979 and dc.date<1990)'
    assert "A Parallel Execution Model for Logic Programming" in [
        hit.record.title for hit in answer.candidates
    ]


@server
@pytest.mark.parametrize(("slop", "found"), [(1, False), (2, True)])
def test_nearness_is_sent_as_prox(reports, context, slop, found):
    near = Near((Phrase("model", "title"), Phrase("programming", "title")), slop)
    answer = ask(reports, context, "", near)
    assert (answer.status, answer.unapplied) == ("ok", ())
    titles = [hit.record.title for hit in answer.candidates]
    assert ("A Parallel Execution Model for Logic Programming" in titles) is found


@server
def test_a_part_that_it_refuses_is_handed_back(reports, context):
    needs_all_records = AnyOf((Phrase("logic"), Not(Phrase("parallel"))))
    answer = ask(reports, context, "program", AllOf((needs_all_records, Not(Phrase("compiler")))))
    assert (answer.status, answer.unapplied) == ("ok", (needs_all_records,))
    assert answer.sent == '"program" not "compiler"'


@server
def test_a_diagnostic_under_http_200_is_a_fault(reports, context):
    answer = ask(Sru(url=reports.url, indexes={"any": "dc.nothing"}), context, "program")
    assert (answer.status, answer.reason) == ("failed", "SRU diagnostic 16: Unsupported index")
    assert ask(Sru(url=reports.url + "x"), context, "program").status == "failed"


@server
def test_marc_from_a_server_that_does_not_describe_itself(real, context):
    answer = ask(Sru(url=f"{real('ztest')}/Default"), context, "computer")
    assert answer.status == "ok"
    assert "How to program a computer" in [hit.record.title for hit in answer.candidates]


@server
def test_diagnostics_in_place_of_records_are_a_fault(real, context):
    answer = ask(Sru(url=f"{real('ztest')}/Default", record_schema="dc"), context, "computer")
    assert (answer.status, answer.reason[:17]) == ("failed", "SRU diagnostic 63")


@server
def test_a_slow_database_times_out(real, context):
    assert (
        ask(Sru(url=f"{real('ztest')}/Slow"), context, "computer", seconds=0.5).status == "timeout"
    )


def response(total, *data):
    records = "".join(f"<record><recordData>{d}</recordData></record>" for d in data)
    return (
        '<searchRetrieveResponse xmlns="http://www.loc.gov/zing/srw/">'
        f"<numberOfRecords>{total}</numberOfRecords><records>{records}</records>"
        "</searchRetrieveResponse>"
    )


def dublin_core(number, date="2015"):
    return (
        f'<dc xmlns="http://purl.org/dc/elements/1.1/"><identifier>{number}</identifier>'
        f"<title>Dike</title><date>{date}</date></dc>"
    )


def mock(serve, search):
    """A server that knows no `explain`."""
    return Sru(
        url=serve(
            lambda it: it.reply(search(it.query)) if "query" in it.query else it.reply("", 404)
        )
    )


def test_a_refusal_in_almas_own_code_is_tried_in_plainer_syntax(serve, context):
    asked = []

    def alma(exchange):
        asked.append(query := exchange.query.get("query", ""))
        refusal = "<diagnostics><diagnostic><uri>200812</uri></diagnostic></diagnostics>"
        content = refusal if " adj " in query else "<numberOfRecords>0</numberOfRecords>"
        exchange.reply(f"<searchRetrieveResponse>{content}</searchRetrieveResponse>")

    request = Request((), Phrase("tide mills", "title"), ranked_optional=True)
    answer = Sru(url=serve(alma)).connect(context).search(request, time.monotonic() + 30)
    assert (answer.status, answer.unapplied, asked[-1]) == ("ok", (), 'dc.title="tide mills"')


def test_small_pages_of_escaped_records_are_followed(serve, context):
    def two_at_a_time(query):
        start = int(query.get("startRecord", 1))
        return response(5, *(escape(dublin_core(n)) for n in range(start, min(start + 2, 6))))

    answer = ask(mock(serve, two_at_a_time), context, "dike")
    assert (answer.status, [hit.id for hit in answer.candidates]) == ("ok", list("12345"))


def test_records_that_are_counted_and_not_sent_make_it_partial(serve, context):
    settings = mock(
        serve, lambda q: response(3) if "startRecord" in q else response(3, dublin_core(1))
    )
    answer = ask(settings, context, "dike")
    assert (answer.status, len(answer.candidates)) == ("partial", 1)


def test_a_hit_outside_the_years_is_dropped(serve, context):
    settings = mock(serve, lambda _: response(2, dublin_core(1, "1978-03-21"), dublin_core(2)))
    assert [hit.id for hit in ask(settings, context, "dike", Years(2010, None)).candidates] == ["2"]


def test_terms_are_asked_one_by_one_where_or_is_refused(serve, context):
    def no_or(query):
        if " or " not in query["query"]:
            return response(1, dublin_core(query["query"].strip('"')))
        return "<r><diagnostics><d><uri>info:srw/diagnostic/1/37</uri></d></diagnostics></r>"

    answer = ask(mock(serve, no_or), context, "dike wall")
    assert (answer.status, {hit.id for hit in answer.candidates}) == ("ok", {"dike", "wall"})


@server
def test_related_records_are_found_by_other_forms_of_a_word(catalogue, context):
    answer = ask(Sru(url=catalogue), context, "tugboats")
    assert (answer.status, answer.total) == ("ok", 401)


def test_only_related_records_are_asked_for_by_truncated_words(serve, context):
    source = mock(serve, lambda _: response(0)).connect(context)
    ranked, deadline = (analyzer("en").vector("harbours dikes"),), time.monotonic() + 30
    related = source.search(Request(ranked), deadline)
    matches = source.search(Request(ranked, Phrase("harbours"), ranked_optional=True), deadline)
    assert set(related.sent.split(" or ")) == {'("harbours"', '"harbour*")', '"dikes"'}
    assert matches.sent == '"harbours"'


def test_a_server_that_refuses_truncation_is_asked_for_it_once(serve, context):
    asked = []

    def no_stars(query):
        asked.append(query["query"])
        if "*" not in asked[-1]:
            return response(1, dublin_core(1))
        return "<r><diagnostics><d><uri>info:srw/diagnostic/1/28</uri></d></diagnostics></r>"

    source = mock(serve, no_stars).connect(context)
    for _ in range(2):
        answer = source.search(Request((analyzer("en").vector("harbours"),)), time.monotonic() + 30)
        assert (answer.status, len(answer.candidates)) == ("ok", 1)
    assert asked == ['"harbours" or "harbour*"', '"harbours"', '"harbours"']
