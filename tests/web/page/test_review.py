"""Reviewing mappings and inferred subjects in the browser."""

import json
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from crossvoc.federation import Federation
from crossvoc.thesauri.mappings import read_links
from tests.web.page.browser import MARKUP, held, hit, settled, shown

BRANCH = "Coast and climate"
QUEUE = f"/?view=queue&from=topics&to=classes&below={BRANCH}"
CONCEPT = "/?view=concept&scheme=topics&id=Coastal+protection"
COASTAL, HYDRAULIC = ("topics", "Coastal protection"), ("classes", "E10")
MANY = 240  # mappings
# Presses one key on each mapping of a queue, as fast as the page moves on.
WORK_THROUGH = """(key) => { window.working = (async () => {
  while (document.activeElement.id !== "queue-foot") {
    const moved = new Promise((resolve) => addEventListener("focusin", resolve, { once: true }));
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    await moved;
    await new Promise((resolve) => setTimeout(resolve));
  }
})() }"""


def named(tab, name="first"):
    tab.add_init_script(f"localStorage['crossvoc.reviewer'] = '{name}'")
    return tab


def button(within, name):
    return within.get_by_role("button", name=name)


@pytest.fixture
def review(folder):
    return Federation.open(folder / "crossvoc.toml").review


def made(review):
    return [(d.target.id, d.relation, d.reviewer, d.comment) for d in review.decisions()]


def test_a_queue_is_worked_by_keys(page, review, accessible, tmp_path):
    first, second, third = (
        m.target.id for m in review.queue("topics", "classes", below=BRANCH, limit=3).mappings
    )
    page.goto(QUEUE)
    items = settled(page).locator(".mapping")
    page.keyboard.type("3a")
    page.get_by_label("Your name").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(items.nth(1)).to_be_focused()
    page.keyboard.type("sctoo rare\nr")
    expect(items.nth(3)).to_be_focused()
    assert made(review) == [(first, "broad", MARKUP, ""), (third, None, MARKUP, "too rare")]
    expect(items.nth(2)).to_contain_text(f"Rejected by {MARKUP}")
    expect(page.locator(".progress")).to_contain_text("1 accepted, 1 rejected")
    accessible(page)

    page.get_by_text("Download").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="The decided as SSSOM").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    assert [(k.target, k.rejected) for k in read_links(path)] == [(first, False), (third, True)]

    items.nth(3).press("u")
    expect(items.nth(2)).to_be_focused()
    assert len(made(review)) == 1
    page.get_by_label("Origin").focus()
    page.get_by_label("Origin").select_option("learned")
    expect(items.first.locator(".target")).to_contain_text(second)
    expect(page.get_by_label("Origin")).to_be_focused()


def test_nothing_is_decided_by_accident(page, review):
    named(page).goto(QUEUE)
    items = settled(page).locator(".mapping")
    items.first.get_by_label("The target is").select_option(label="close match")
    button(items.first, "Accept").dblclick(delay=100)
    expect(button(items.first, "Accept")).to_be_focused()
    button(items.first, "Reject").click()
    expect(items.first).to_have_attribute("data-status", "rejected")
    button(items.first, "Undo").dblclick(delay=100)
    expect(items.first).to_contain_text("Accepted as close match by first")
    items.nth(1).focus()
    for _ in range(2):  # the second is the repetition of a key that is held
        page.keyboard.down("r")
        expect(items.nth(2)).to_be_focused()
    page.keyboard.up("r")
    page.get_by_role("searchbox", name="Label or notation").press_sequentially("arr")
    assert [each.rejected for each in review.decisions()] == [False, True]


def test_a_stale_page_overrules_nobody_unasked(page, review):
    named(page).goto(CONCEPT)
    item = settled(page).locator(".mapping", has_text="E10")
    review.decide("reject", HYDRAULIC, COASTAL, reviewer="second", comment="too wide")
    button(item, "Accept").click()
    expect(item).to_contain_text("Rejected by second")
    for answer, standing in ("Cancel", "rejected"), ("Overrule it", "accepted"):
        assert made(review)[0][2:] == ("second", "too wide")
        button(item, "Accept").click()
        button(page.get_by_role("dialog"), answer).click()
        expect(item).to_have_attribute("data-status", standing)
    button(item, "Undo").click()
    expect(item).to_contain_text("too wide")


def test_two_users_review_hundreds_of_mappings_at_once(tmp_path, serving, browser):
    for name in "ab":
        rows = "".join(f"{name}{n},Heading {name}{n}\n" for n in range(MANY))
        (tmp_path / f"{name}.csv").write_text(f"notation,label\n{rows}")
    rules = "".join(f"a{n},broad,b{n}\n" for n in range(MANY))
    (tmp_path / "ab.csv").write_text(f"source,relation,target\n{rules}")
    (tmp_path / "s.csv").write_text("id,title,b\n1,One record,b1\n")
    tables = ["thesauri.a", "thesauri.b", "sources.s", "concordances.ab"]
    text = "".join(f'[{each}]\npath = "{each.split(".")[1]}.csv"\n' for each in tables)
    (config := tmp_path / "crossvoc.toml").write_text(f'{text}from = "a"\nto = "b"\n')
    (opened := Federation.open(config)).build()

    with serving(config, review=True) as url:
        # One takes the whole queue and the other a third of it, where they get in each other's way.
        parts = {"accepting": "1/1", "rejecting": "1/3"}
        small = {"width": 320, "height": 200}  # painting takes most of the time
        tabs = {name: named(browser.new_page(base_url=url, viewport=small), name) for name in parts}
        for name, tab in tabs.items():
            tab.goto(f"/?view=queue&from=a&to=b&part={parts[name]}")
            # What each was told had been kept.
            settled(tab).evaluate("""() => {
              const [send, kept] = [fetch, (window.kept = [])];
              window.fetch = async (url, options) => {
                const answer = await send(url, options);
                if (options && answer.ok) kept.push(JSON.parse(options.body).source.id);
                return answer;
              };
            }""")
        for name, tab in tabs.items():
            tab.evaluate(WORK_THROUGH, name[0])
        kept = {name: tab.evaluate("working.then(() => kept)") for name, tab in tabs.items()}
        expect(tabs["accepting"].locator(".progress")).to_contain_text(f"{MANY} of {MANY} decided")
        for tab in tabs.values():
            tab.context.close()

    assert all(kept.values())
    told = [(id, name, "broad" * (name == "accepting")) for name in kept for id in kept[name]]
    stored = [(d.source.id, d.reviewer, d.relation or "") for d in opened.review.decisions()]
    assert (sorted(stored), len(stored)) == (sorted(told), MANY)
    history = (tmp_path / "crossvoc.review/mappings.history").read_text().splitlines()
    assert [json.loads(line)["before"] for line in history] == [[]] * MANY


def test_reject_a_step_of_a_trail_and_see_the_other_ways(page):
    page.clock.install()
    named(page).goto("/?q=coastal+protection&source=library")
    holding = hit(page, "Holding the line")
    button(holding, "Why this hit").click()
    button(holding, "Reject Coastal protection → E10").click()
    button(page, "Other ways").click()
    expect(page.get_by_role("dialog")).to_contain_text("E10 Hydraulic engineering is still reached")
    page.keyboard.press("Escape")
    expect(button(page, "Reject Coastal protection → E10")).to_have_count(0)
    button(page, "Undo").focus()
    page.clock.fast_forward(60_000)  # a notice stays while it has the focus
    page.keyboard.press("Enter")
    expect(page.locator("#message")).to_contain_text("Took back")


def test_browse_to_a_concept_and_correct_a_curated_mapping(page, review, accessible):
    named(page).goto("/?view=schemes")
    page.get_by_role("link", name="CLASSES", exact=True).click()
    button(page, "Below E ").click()
    accessible(page)
    page.get_by_role("link", name="E20 Power generation").click()
    assert len(shown(page, "h2:text-matches('In (English|German) words')")) == 2
    page.go_back()
    expect(page.get_by_role("link", name="E20 Power generation")).to_be_focused()
    page.keyboard.press("Enter")
    button(page, "Correct E20 Power generation → Offshore wind power").click()
    expect(page.get_by_role("dialog").get_by_label("The target is")).to_have_value("narrow")
    page.keyboard.type("electr")
    page.get_by_role("option", name="Electricity grid").click()
    accessible(page)
    button(page, "Save").click()
    expect(page.locator("[data-status=accepted] h3")).to_contain_text(["Electricity grid"])
    expect(button(page, "Correct E20 Power generation → Offshore")).to_be_focused()
    assert [each[1] for each in made(review)] == [None, "narrow"]
    page.get_by_role("combobox", name="Search").fill("storm su")
    page.get_by_role("option", name="Storm surge").click()
    expect(page.locator(".concept h1")).to_have_text("Storm surge")


def test_refuse_a_records_subject(page, folder, accessible):
    def total():
        opened = Federation.open(folder / "crossvoc.toml")
        return opened.search('topics:"Coastal protection"').total

    before = total()
    named(page).goto("/?view=record&source=library&id=4114")
    button(page, "Refuse Coastal protection").click()
    expect(page.locator("[data-status=refused]")).to_contain_text("Refused by first")
    assert total() == before - 1
    accessible(page)
    page.reload()
    button(page, "Undo Coastal protection").click()
    expect(button(page, "Confirm Coastal protection")).to_be_focused()
    assert total() == before


@pytest.mark.parametrize(
    "view", ["schemes", "decisions", "queue&from=classes&to=topics&status=accepted"]
)
def test_a_phone_shows_each_view_whole(page, review, accessible, view):
    review.decide("accept", ("classes", "Z1"), COASTAL, reviewer=MARKUP, comment=MARKUP)
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"/?view={view}")
    accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.locator("main img").count() == 0
    boxes = [node.bounding_box() for node in page.locator(".graph .node").all()]
    assert len(boxes) == 5 * (view == "schemes")
    assert all(one["y"] + one["height"] < other["y"] for one, other in pairwise(boxes))


def test_a_letter_in_the_list_of_relations_chooses_one(page, review):
    named(page).goto(QUEUE)
    items = settled(page).locator(".mapping")
    items.first.get_by_label("The target is").press("r")
    page.keyboard.press("a")
    expect(items.nth(1)).to_be_focused()
    assert [each[1] for each in made(review)] == ["related"]


@pytest.mark.parametrize(
    ("end", "told"), [("continue_", "Accepted as"), ("abort", "The server does not answer")]
)
def test_a_dialog_that_is_closed_while_it_saves_tells_the_outcome(page, end, told):
    named(page).goto(CONCEPT)
    requests = held(page, "**/api/decide")
    button(page, "Correct Coastal protection → E10").click()
    with page.expect_request("**/api/decide"):
        button(page, "Save").click()
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)
    getattr(requests[0], end)()
    expect(page.get_by_text(told)).to_be_visible()
