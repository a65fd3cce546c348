import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.assets.report import warehouses


@pytest.fixture(scope="module")
def offline():
    """Open a file in Chromium with the network off. Give the tab, and all that went wrong."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)

        def open_file(path):
            tab = browser.new_page(offline=True, viewport={"width": 1280, "height": 800})
            events, address = [], path.as_uri()
            for event in ("console", "pageerror", "dialog"):
                tab.on(event, lambda what: events.append(what))
            tab.on("request", lambda request: request.url == address or events.append(request))
            tab.goto(address)
            return tab, events

        yield open_file
        browser.close()


def test_the_figures_are_drawn_with_no_request_and_no_error(offline, full_page):
    tab, events = offline(full_page.path)
    sizes = tab.locator("figure svg").evaluate_all(
        "all => all.map(svg => [svg.clientWidth, svg.clientHeight, svg.getBBox().width])"
    )
    assert len(sizes) == 11
    assert all(min(size) > 100 for size in sizes)
    assert tab.locator("script").count() == 0
    assert events == []


def test_every_id_is_unique_and_every_link_has_a_target(offline, full_page):
    tab, _ = offline(full_page.path)
    ids = tab.locator("[id]").evaluate_all("all => all.map(each => each.id)")
    links = tab.locator("a, use").evaluate_all(
        "all => all.map(each => each.getAttribute('href') ?? each.getAttribute('xlink:href'))"
    )
    assert len(ids) == len(set(ids))
    assert set(links) <= {f"#{name}" for name in ids}


def test_odd_names_stay_text(offline, hamlet, page_of):
    tab, events = offline(page_of(warehouses.with_odd_names(hamlet)).path)
    expected = {name.replace("\x07", r"\x07") for name in warehouses.ODD_NAMES}
    assert expected <= set(tab.locator("h2").all_text_contents())
    labels = tab.locator("#communities svg text").all_text_contents()
    assert set(warehouses.ODD_NAMES[:4]) <= {label.partition(". ")[2] for label in labels}
    assert tab.locator("script").count() == 0
    assert events == []
