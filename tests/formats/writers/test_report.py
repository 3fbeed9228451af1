"""The report in a real browser."""

import shutil
from dataclasses import replace

import pytest

from chemu.formats.document import Document
from chemu.formats.extraction import Extraction
from chemu.records.types import CHECK_NAMES

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium or Chrome")
ARCS_REACH_THEIR_MARKS = """() => {
  const box = document.querySelector(".text").getBoundingClientRect();
  return [...document.querySelectorAll(".arcs path")].flatMap((path) => path.marks.slice(1).map((mark) =>
    [...mark.getClientRects()].some((r) => path.isPointInStroke({x: r.x + r.width / 2 - box.x, y: r.y - box.y}))));
}"""


@pytest.fixture(scope="module")
def page():
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        yield browser.new_page(offline=True)
        browser.close()


@pytest.fixture
def show(page, write):
    """Opens a report, which must ask for nothing and cause no error."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: (
            request.is_navigation_request() or request.url.startswith("data:") or faults.append(request.url)
        ),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    yield lambda extractions: page.goto(write("html", extractions, "out.html").as_uri())
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert faults == []


def checks(**outcomes):
    return {name: {"outcome": outcomes.get(name, "unchecked"), "detail": ""} for name in CHECK_NAMES}


def without_reaction(text, *words):
    entities = [
        {"start": text.index(word), "end": text.index(word) + len(word), "label": "SOLVENT", "text": word, "score": 0.5}
        for word in words
    ]
    return Extraction(Document("loose", text, "loose.txt"), entities, [], [], [])


def test_a_reaction_is_drawn_beside_its_text(page, show, example):
    extraction = example()
    show([extraction])
    assert page.locator(".text").text_content() == extraction.document.text.strip()
    assert page.locator("mark").all_text_contents() == [each["text"] for each in extraction.entities]
    expect(page.locator(".arcs path")).to_have_count(len({each["trigger"] for each in extraction.relations}))
    assert page.evaluate(ARCS_REACH_THEIR_MARKS) == [True] * len(extraction.relations)
    assert (
        page.evaluate("Promise.all([...document.images].map(i => i.decode().then(() => i.naturalWidth > 40)))")
        == [True] * 3
    )
    scheme, text = (page.locator(part).bounding_box() for part in (".scheme", ".text"))
    assert scheme["x"] + scheme["width"] <= text["x"] + 1


def test_search_and_filters(page, show, example):
    passed = example(label="Alpha", checks=checks(mass_spectrum="passed"))
    failed = example(label="Beta", checks=checks(mass_spectrum="passed", elements="failed"))
    show([passed, failed, example(label="Gamma", checks=checks()), without_reaction("Some toluene.", "toluene")])
    shown = page.locator("h3:visible")
    for choice, labels in {
        "confirmed": ["Alpha"],
        "failed": ["Beta"],
        "unchecked": ["Gamma"],
        "passages": ["No reaction"],
        "all": ["Alpha", "Beta", "Gamma", "No reaction"],
    }.items():
        page.select_option("#show", choice)
        expect(shown).to_have_text(labels)
    page.get_by_label("MS peak").check()
    expect(shown).to_have_text(["Alpha", "Beta"])
    page.fill("#search", "BETA " + passed.reactions[0]["products"][0]["inchi_key"])
    expect(shown).to_have_text(["Beta"])
    expect(page.locator("#count")).to_have_text("1 of 3 reactions")


def test_users_text_stays_text(page, show, example):
    markup = "\"'></script></style><b id=injected>𝛼&amp;"
    extraction = example({"id": markup, "source": markup}, label=markup)
    extraction.reactions[0]["products"][0]["refers_to"] = markup
    extraction.reactions[0]["checks"]["yield"] = {"outcome": "failed", "detail": markup}
    loose = without_reaction(f"{markup} toluene {markup}", markup, "toluene")
    loose.entities[0]["label"] = markup
    show([extraction, loose])
    assert page.locator("#injected").count() == 0
    assert page.locator("h3").first.text_content() == markup
    assert page.locator(".passage .text").text_content() == loose.document.text


def test_entities_outside_reactions_are_shown_in_their_lines(page, show):
    show(
        [
            without_reaction(
                f"Some toluene.\n{'Nothing here. ' * 30}\nSome ether.\nMore hexane.", "toluene", "ether", "hexane"
            )
        ]
    )
    assert page.locator(".text").all_text_contents() == ["Some toluene.", "Some ether.\nMore hexane."]


def test_a_long_report_draws_only_what_is_near(page, show, example):
    extraction = example()
    [reaction] = extraction.reactions
    show([replace(extraction, reactions=[{**reaction, "label": f"Run-{number}."} for number in range(500)])])
    expect(page.locator("#count")).to_have_text("500 of 500 reactions")
    expect(page.locator("article").first.locator(".arcs")).to_have_count(1)
    assert page.locator(".arcs").count() < 10
    page.fill("#search", "run-499.")
    expect(page.locator("article:visible .arcs")).to_have_count(1)
