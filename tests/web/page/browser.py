"""What the tests of the page ask of a tab."""

from itertools import combinations

MARKUP = "<img src=x onerror=document.title=1>"
ODD = [
    {
        "id": "x&y",
        "title": f"🌊 zeppelin {MARKUP}",
        "text": f"<b>zeppelin</b> {MARKUP}",
        "authors": [MARKUP],
        "url": "javascript:document.title=1",
        "subjects": {"classes": ["Z1"]},
    },
    {"id": "fine", "title": "A second zeppelin", "url": "https://example.org/fine"},
    {"id": "sici", "title": "Airships", "doi": "10.1002/1097-4571(1999)50:1<9::aid>3.0.co;2-#"},
]


def settled(page):
    page.wait_for_selector("main[aria-busy=false]")
    return page


def shown(page, selector):
    return settled(page).locator(selector).all_inner_texts()


def hit(page, title):
    return page.locator(".hit", has_text=title)


def overlapping(page, selector):
    """The texts of each pair of these elements that cover each other."""
    boxes = page.locator(selector).evaluate_all(
        "all => all.map(each => [each.textContent, each.getBoundingClientRect().toJSON()])"
    )
    assert len(boxes) > 1
    return [
        (one, other)
        for (one, a), (other, b) in combinations(boxes, 2)
        if min(a["right"], b["right"]) - max(a["left"], b["left"]) > 1
        and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 1
    ]


def held(page, pattern):
    """The requests that match, as they come. Each waits until the test lets it go on."""
    routes = []
    page.route(pattern, lambda route: routes.append(route))
    return routes
