"""Searching in the browser."""

import re

import pytest
import rispy
from playwright.sync_api import expect

from crossvoc.federation import Federation
from tests.web.page.browser import MARKUP, hit, overlapping, settled, shown

COAST = "/?q=coastal+protection"


@pytest.fixture(scope="module")
def search(folder):
    return Federation.open(folder / "crossvoc.toml").search


def total(page):
    return int(re.search(r"\d+", shown(page, ".summary h1")[0])[0])


def titles(result):
    return [each.title for each in result.hits]


def saved(page, control):
    """The titles in the RIS file that a click saves."""
    with page.expect_download() as download:
        control.click()
    return [entry["title"] for entry in rispy.loads(download.value.path().read_text("utf-8"))]


def test_search_by_keyboard_and_skip_to_the_first_hit(page, search, accessible):
    page.goto("/")
    accessible(page)
    page.keyboard.type("coastal def")
    expect(page.get_by_role("option")).to_contain_text(["Coastal defence → Coastal protection"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert shown(page, ".hit h2") == titles(search("Coastal defence"))
    assert page.url.endswith("?q=Coastal+defence")
    assert "coastal" in shown(page, ".hit mark")
    page.get_by_role("link", name="Skip to").press("Enter")
    expect(page.locator(".hit h2 a").first).to_be_focused()


def test_the_total_the_order_and_where_the_matches_end(page, search):
    newest = search("fisheries", sort="newest")
    page.goto("/?q=fisheries")
    page.get_by_label("Sort", exact=True).select_option("Newest first")
    listed = shown(page, ".hit h2, .border h2")
    assert listed.pop(newest.total).startswith("The matches end here")
    assert (listed, total(page)) == (titles(newest), newest.total)
    page.get_by_text("Export", exact=True).click()
    assert saved(page, page.get_by_role("link", name="RIS")) == listed[: newest.total]


def test_ticks_last_over_pages_and_are_exported(page):
    page.goto(COAST)
    wanted = shown(page, ".hit h2")[1:2]
    page.locator(".hit .tick").nth(1).check()
    page.get_by_role("link", name="Next").click()
    wanted += shown(page, ".hit h2")
    expect(page.locator(".hit h2 a").first).to_be_focused()
    page.get_by_label("Tick all").check()
    page.get_by_text("Export ticked").click()
    assert saved(page, page.get_by_role("button", name="RIS")) == wanted
    page.get_by_role("button", name="Clear").click()
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(0)


def test_the_count_follows_the_probability_control_as_it_moves(page, search):
    broad, usual, certain = (
        search("coastal protection", min_probability=cut).total for cut in (0.05, 0.2, 1)
    )
    assert broad > usual > certain
    page.goto(COAST)
    subjects = settled(page).locator(".hit .subject")
    expect(subjects.filter(has_text="inferred").first).to_have_css("border-style", "dashed")
    expect(subjects.filter(has_text="assigned").first).to_have_css("border-style", "solid")
    slider, count = page.get_by_role("slider"), page.locator(".probability strong")
    slider.hover()
    page.mouse.down()
    page.mouse.move(1199, slider.bounding_box()["y"])
    expect(count).to_have_text(f"{broad} matches")
    assert total(page) == usual
    page.mouse.up()
    expect(page.locator(".summary h1")).to_have_text(f"{broad} matches")
    page.keyboard.press("Home")
    assert total(page) == certain
    expect(page.locator(".hits").first.locator(".inferred")).to_have_count(0)
    expect(slider).to_be_focused()


def test_widen_the_layers_and_go_back(page):
    page.goto(f"{COAST}&layer=0")
    assert set(shown(page, ".hit .layer")) == {"Nucleus"}
    page.get_by_role("radio", checked=True).focus()
    page.keyboard.press("ArrowRight")
    assert set(shown(page, ".hit .layer")) == {"Nucleus", "Layer 1"}
    page.keyboard.press("ArrowRight")  # the focus has stayed on the control
    assert "Layer 2" in shown(page, ".hit .layer")
    page.go_back()
    expect(page.locator(".hit .layer", has_text="Layer 2")).to_have_count(0)


def test_values_of_a_facet_keep_their_counts_and_mean_or(page, accessible):
    page.goto(COAST)
    sources = "section:has(> h2:text-is('Source')) label"
    before = shown(page, sources)
    counts = {name: int(count) for name, count in map(str.split, before)}
    page.get_by_role("checkbox", name="library").check()
    assert (total(page), shown(page, sources)) == (counts["library"], before)
    page.get_by_role("checkbox", name="institute").check()
    assert total(page) == counts["library"] + counts["institute"]
    expect(page.get_by_role("checkbox", name="institute")).to_be_focused()
    page.locator(".sidebar").get_by_role("checkbox", name="topics Coastal protection").check()
    chips = ["library", "institute", "Coastal protection"]
    expect(page.get_by_role("link", name="Remove the filter")).to_contain_text(chips)
    page.get_by_text("Searched as").click()
    page.get_by_role("button", name="Why this hit").first.click()
    accessible(page)
    page.get_by_role("link", name="Remove the filter institute").click()
    expect(page.locator(".summary h1")).to_have_text("No matches")
    expect(page.locator(".chosen:focus")).to_contain_text("Coastal protection")


def test_years_are_a_range_that_a_loose_operator_does_not_catch(page):
    page.goto("/?q=dike+NOT")
    page.get_by_label("From year").fill("2021")
    page.get_by_label("To year").fill("2017")
    page.keyboard.press("Enter")
    years = {re.search(r"20\d\d", about)[0] for about in shown(page, ".hit .dotted")}
    assert {"2017", "2021"} <= years <= set(map(str, range(2017, 2022)))
    expect(page.locator(".chosen")).to_contain_text("2017–2021")
    expect(page.locator("#q")).to_have_value("dike NOT")
    expect(page.get_by_label("To year")).to_be_focused()


def test_help_with_spelling_operators_and_language(page, search):
    page.goto("/?q=costal+protecton")
    page.locator(".hint").get_by_role("link", name="coastal protection").click()
    expect(page.locator("#q")).to_have_value("coastal protection")
    page.locator("#q").fill('"to be or not" dike not clay')
    page.locator("#q").press("Enter")
    assert shown(page, ".hint a") == ['"to be or not" dike NOT clay']
    page.locator("#q").fill("Watt")
    page.locator("#q").press("Enter")
    settled(page).get_by_label("Query in").select_option("German")
    assert shown(page, ".hit h2") == titles(search("Watt", language="de"))
    assert page.url.endswith("lang=de")


def test_the_advanced_form_writes_the_operators(page, search, accessible):
    page.goto("/?view=advanced")
    page.get_by_label("Any of these").fill('dike, "beach nourishment" OR year:x')
    page.get_by_label("None of these").fill("clay")
    page.get_by_label("Years from").fill("2015")
    page.get_by_label("Subject").fill("coastal def")
    page.get_by_role("option", name="Coastal protection").click()
    accessible(page)
    page.get_by_role("button", name="Search with these").click()
    meant = 'topics:"Coastal protection" (dike OR "beach nourishment" OR "or") year:2015.. -clay'
    assert set(shown(page, ".hit h2")) == set(titles(search(meant))) != set()
    page.get_by_role("link", name="Advanced").click()
    expect(page.get_by_label("None of these")).to_have_value("clay")


def test_removed_terms_are_named_and_restored_one_by_one(page):
    page.goto(f"{COAST}&source=library")
    before = shown(page, ".hit h2")
    page.get_by_text("Searched as").click()
    page.locator("#asked").get_by_role("link", name="Search without deichbau").click()
    settled(page).locator(".meaning").get_by_role("link", name="Search without Coastal").click()
    assert shown(page, ".removed s") == ["deichbau", "TOPICS Coastal protection"]
    assert shown(page, ".hit h2") != before
    expect(page.get_by_role("link", name="Restore Coastal protection")).to_be_focused()
    page.keyboard.press("Enter")
    assert shown(page, ".removed s") == ["deichbau"]
    page.get_by_role("link", name="Restore deichbau").click()
    assert shown(page, ".hit h2") == before


def test_a_record_keeps_the_query_and_back_the_place(page, accessible):
    page.goto(f"{COAST}&sort=oldest")
    last = settled(page).locator(".hit").last
    last.get_by_role("button", name="Why this hit").click()
    title, box = last.locator("h2").inner_text(), last.bounding_box()
    assert page.evaluate("scrollY") > 300
    last.locator("h2 a").click()
    expect(page.locator(".record h1")).to_have_text(title)
    expect(page.locator("meta[name=citation_title]")).to_have_attribute("content", title)
    expect(page.locator("#q")).to_have_value("coastal protection")
    accessible(page)
    page.get_by_role("link", name="Back to the results").click()
    expect(last.locator("h2 a")).to_be_focused()
    assert last.bounding_box() == pytest.approx(box, abs=1)


def test_marks_survive_a_reload_and_are_withdrawn(page, folder):
    page.goto(COAST)
    first, second = shown(page, ".hit h2")[:2]
    hit(page, first).get_by_role("button", name="No", exact=True).click()
    hit(page, second).get_by_role("button", name="Partly").dblclick()
    expect(page.get_by_text("2 records marked")).to_be_visible()
    page.reload()
    assert first not in shown(page, ".hit h2")
    expect(page.get_by_role("button", pressed=True)).to_have_text("Partly")
    hit(page, second).get_by_role("button", name="Partly").click()
    page.get_by_text("1 record marked").click()
    page.locator(".marks li", has_text=first).get_by_role("button", name="Withdraw").click()
    expect(hit(page, first)).to_be_visible()
    assert (folder / "crossvoc.feedback").read_text() == ""


def test_more_like_this_can_be_narrowed(page):
    page.goto(COAST)
    title = shown(page, ".hit h2")[0]
    page.get_by_role("link", name="More like this").first.click()
    expect(page.locator(".summary h1")).to_have_text(f"Records like {title}")
    page.get_by_role("checkbox", name="newspaper").check()
    assert set(shown(page, ".hit .about strong")) == {"newspaper"}


def test_markup_stays_text_and_a_script_is_no_link(page):
    def stays_text(selector):
        expect(settled(page).locator(selector).first).to_contain_text(MARKUP)
        assert page.locator("main img, main b, [role=option] img, [href^=javascript]").count() == 0

    page.goto("/")
    page.locator("#q").fill("<img")
    stays_text("[role=option]")
    page.locator("#q").fill(f'zeppelin OR classes:"{MARKUP}!?"')
    page.keyboard.press("Enter")
    stays_text(".hit:has-text('🌊') h2")
    stays_text(".hit:has-text('🌊') .snippet")
    assert MARKUP in page.title()
    assert hit(page, "🌊").locator("h2 mark").first.inner_text() == "zeppelin"
    links = page.get_by_role("link", name="Open")
    assert [link.get_attribute("href") for link in links.all()] == ["https://example.org/fine"]
    hit(page, "🌊").locator("h2 a").click()
    stays_text(".record h1")
    page.locator(".facts .subject a").click()
    stays_text(".concept h1")
    page.goto(f"/?view=concept&scheme=classes&id=no{MARKUP}")
    stays_text("[role=alert]")


def test_a_phone_in_the_dark(page, accessible):
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.goto("/?q=fisheries&choose=year:2000..")
    page.get_by_label("Tick all").check()
    for folded in "Layers, sources", "Searched as", "Export ticked":
        page.get_by_text(folded).click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert overlapping(page, ".scope, .sidebar, .toolbar > *, .hit") == []
    assert overlapping(page, ".brand, header nav a, header form, .stack b, .stops span") == []
    accessible(page)
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", paper))) < 50


def test_a_servers_matches_past_the_ranked_ones_are_not_called_related(page):
    def just_below_one(route):
        answer = route.fetch().json()
        for each in answer["hits"]:
            each["score"] = min(each["score"], 0.9999)
        route.fulfill(json=answer)

    page.route("**/api/search?*", just_below_one)
    page.goto("/?q=fisheries")
    assert shown(page, ".hit h2, .border h2")[total(page)].startswith("The matches end here")


def test_a_doi_is_linked_whole(page):
    for address, link in ("q=airships", "Open"), ("view=record&source=odd&id=sici", "10.1002"):
        page.goto(f"/?{address}")
        expect(page.get_by_role("link", name=link).first).to_have_attribute(
            "href", "https://doi.org/10.1002/1097-4571(1999)50%3A1%3C9%3A%3Aaid%3E3.0.co%3B2-%23"
        )


def test_a_browser_that_stores_nothing_can_search(page):
    page.add_init_script("""for (const name of ["sessionStorage", "localStorage"])
      Object.defineProperty(window, name, { get() { throw new Error("Access is denied") } })""")
    page.goto(COAST)
    page.locator(".hit .tick").first.check()
    expect(page.locator(".tray")).to_contain_text("1 ticked")
    page.locator(".hit h2 a").first.click()
    expect(page.locator(".record h1")).to_be_visible()
