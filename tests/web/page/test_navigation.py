"""Back, slow answers and a server that fails, in the browser."""

from playwright.sync_api import expect

from tests.web.page.browser import held, settled


def search_for(page, query):
    page.locator("#q").fill(query)
    page.locator("#q").press("Enter")


def test_back_from_a_slow_search_brings_the_query_back(page):
    page.goto("/?q=dikes")
    settled(page)
    held(page, "**/api/search?q=ferries*")
    search_for(page, "ferries")
    page.go_back()
    expect(page.locator("#q")).to_have_value("dikes")


def test_the_same_search_again_is_no_step_back(page):
    for address, query in ("/", ""), ("/?q=sea%20level", "sea level"):
        page.goto(address)
        steps = settled(page).evaluate("history.length")
        search_for(page, query)
        assert settled(page).evaluate("history.length") == steps


def test_back_closes_a_dialog(page):
    page.goto("/?view=schemes")
    page.get_by_role("link", name="Review the mappings").first.click()
    page.get_by_role("button", name="Correct").first.click()
    page.go_back()
    expect(page.locator("h1")).to_have_text("Vocabularies")
    expect(page.locator("dialog")).to_have_count(0)


def test_a_view_that_loads_late_leaves_the_address_alone(page):
    requests = held(page, "**/results.js")
    with page.expect_request("**/results.js"):
        page.goto("/?q=dikes&source=library", wait_until="domcontentloaded")
    page.get_by_role("link", name="Vocabularies").click()
    expect(page.locator("h1")).to_have_text("Vocabularies")
    requests[0].continue_()
    address = page.evaluate("""async () => {
        await import("./static/js/search/results.js");
        await new Promise((resolve) => setTimeout(resolve, 50));
        return location.search;
    }""")
    assert address == "?view=schemes"


def test_a_failure_is_told_plainly_and_can_be_tried_again(page):
    page.goto("/")
    settled(page).route("**/schemes.js", lambda route: route.abort(), times=1)
    page.get_by_role("link", name="Vocabularies").click()
    expect(page.get_by_role("alert")).to_have_text("The server does not answer.")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("h1")).to_have_text("Vocabularies")
    page.route("**/api/search?*", lambda route: route.fulfill(body="<p>Please log in"))
    search_for(page, "dikes")
    expect(page.get_by_role("alert")).to_contain_text("answer could not be read")


def test_a_count_that_fails_says_so(page):
    page.route("**/api/totals?*", lambda route: route.abort())
    page.goto("/?q=coastal+protection")
    page.get_by_role("slider").evaluate("""slider => {
        slider.value = 0;
        slider.dispatchEvent(new Event("input"));
    }""")
    expect(page.locator(".probability strong")).to_contain_text("Not counted")
