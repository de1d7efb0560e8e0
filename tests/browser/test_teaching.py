from itertools import cycle
from urllib.parse import urlencode

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from gadcore.app.lessons import cvgad
from gadcore.app.links import as_query
from gadcore.app.navigation import SECTIONS
from gadcore.app.state import DEMOS

import gadcore
from tests.browser.driver import ANY_ITERATION
from tests.support import needs_shared, pairs_of, wait_until

DEMO = urlencode(as_query(DEMOS["node"]))
THEMES = ("dark", "light")
OURS = ".graph-view, .gallery, .notice, .small-text, .sentences"
CUT_OFF = """[...document.querySelectorAll(".stMain :is(button, label, h1, .stMetric) :is(p, div)")]
  .filter((part) => part.clientWidth > 1 && part.scrollWidth > part.clientWidth + 1).map((part) => part.textContent)"""


@pytest.fixture(scope="module")
def demo():
    return gadcore.run(DEMOS["node"])


def serious_faults(visitor):
    found = Axe().run(visitor.page).response["violations"]
    nodes = [
        (fault["id"], node) for fault in found if fault["impact"] in ("serious", "critical") for node in fault["nodes"]
    ]

    def is_ours(target):
        """A target inside a component is a list: the component, and then a place in it."""
        return isinstance(target, list) or visitor.page.evaluate(
            "([at, ours]) => !!document.querySelector(at)?.closest(ours)", [target, OURS]
        )

    return [(name, node["html"]) for name, node in nodes if is_ours(node["target"][0])]


def test_every_page_opened_first_offers_a_way_on(visitor):
    for name, theme in zip((name for titles in SECTIONS.values() for name in titles), cycle(THEMES)):
        visitor.page.emulate_media(color_scheme=theme)
        visitor.page.context.clear_cookies()
        visitor.open("" if name == "start" else name.replace("_", "-"))
        main = visitor.page.locator("[data-testid=stMain]")
        main.locator("button[kind=primary]:enabled, [data-testid=stPageLink]").first.wait_for()
        assert not main.locator(".notice.error").count() and visitor.page.evaluate(CUT_OFF) == [], name


def test_axe_finds_nothing_serious_in_what_we_draw(visitor):
    molecules = urlencode(as_query(DEMOS["graph"].replace(detector="graph-ensemble")))
    for path, text in (
        (f"explain?{DEMO}", "Rank 1 of"),
        (f"purification?{DEMO}", ANY_ITERATION),
        (f"graph-results?{molecules}", "rare parts"),
    ):
        visitor.open(path)
        visitor.sees(text)
        for theme in THEMES:
            visitor.page.emulate_media(color_scheme=theme)
            wait_until(lambda theme=theme: visitor.view("view.state.dark") == (theme == "dark"))
            assert serious_faults(visitor) == []
    visitor.view("view.root.append(document.createElement('button'))")
    assert [name for name, _ in serious_faults(visitor)] == ["button-name"]  # so the check does see our parts


def test_a_lesson_steps_by_key_animates_the_walk_and_follows_a_click(visitor):
    visitor.open("learn")
    visitor.sees("Each dot is a paper")
    visitor.click_node(28)
    visitor.sees("Paper 28 uses")
    visitor.page.keyboard.press("ArrowRight")
    visitor.settle()
    wait_until(lambda: visitor.view("Boolean(view.data.walk)"))
    visitor.view("{ view.drawn = []; view.onDrawn = () => view.drawn.push([view.data.walk.path, view.state.walked]); }")
    visitor.press("Walk again")
    path = cvgad.trained().probe.one_round(28, 1).path.tolist()
    wait_until(lambda: [path, len(path)] in visitor.view("view.drawn"))
    assert any(own == path and walked < 1 for own, walked in visitor.view("view.drawn"))
    visitor.view("delete view.onDrawn")  # the later steps have no walk to note
    visitor.page.wait_for_url("**/learn?lesson=cvgad&step=2&pick=28&draw=1")
    for step in range(3, 8):
        visitor.page.keyboard.press("PageDown")
        visitor.page.wait_for_url(f"**/learn?lesson=cvgad&step={step}&*")
        visitor.settle()
        assert visitor.page.locator(".katex").count() and not visitor.page.locator(".katex-error").count()
    visitor.page.get_by_text("Remove five times as many").click()
    visitor.sees(": 76 edges removed")


def test_a_click_explains_edits_move_the_score_and_a_link_passes_it_all_on(new_visitor, demo):
    lecturer, student, node = new_visitor(), new_visitor(), int(demo.scores.argmin())
    lecturer.open(f"scores?{DEMO}")
    lecturer.page.locator("[data-testid=stDataFrame]").click(position={"x": 120, "y": 85})
    lecturer.sees(f"paper {np.argsort(-demo.scores)[1]}. Rank 2 of 300")
    lecturer.go("purification")
    lecturer.page.get_by_placeholder("Find a node").fill(f"paper {node}")
    lecturer.page.keyboard.press("Enter")
    lecturer.press(f"Explain paper {node}")
    lecturer.sees(f"paper {node}. Rank 300 of 300")

    lecturer.choose("link or cut")
    friend, drawn = int(demo.graph.neighbours(node)[0]), lecturer.view("view.data.nodeIds")
    stranger = next(other for other in drawn if demo.graph.node_class[other] != demo.graph.node_class[node])
    lecturer.click_node(friend)
    lecturer.sees(f"Cut paper {node} from paper {friend}")
    lecturer.press("Undo")
    lecturer.choose("copy features")
    lecturer.click_node(stranger)
    edits = [("copy", node, stranger)]
    wait_until(lambda: lecturer.metric("Its contrast") == f"{demo.contrast_after(edits, np.array([node]))[0]:.2f}")
    lecturer.press("Retrain with the edits")
    lecturer.sees("Before your edits it ranked 300")
    lecturer.settle()
    student.page.goto(lecturer.page.url)
    student.sees(gadcore.run(demo.spec.replace(data=demo.spec.data.replace(edits=edits))).explain(node).verdict)


def test_side_by_side_marks_the_disagreements_on_one_timeline(visitor, demo):
    visitor.open(f"side-by-side?{DEMO}&against=sim&present=1")
    visitor.sees("Raw similarity: ")
    other = gadcore.run(demo.spec.replace(settings=demo.spec.settings | {"variant": "sim"}))
    visitor.page.keyboard.press("ArrowRight")
    ours, theirs = (pairs_of(np.hstack([step.removed_edges for step in own.trace[:2]])) for own in (demo, other))
    marked = visitor.view(
        "view.views.map(({ painter, data }) => painter.highlighted.map((at) => Object.values(data.edges[at])))"
    )
    assert [set(map(tuple, side)) for side in marked] == [ours - theirs, theirs - ours]
    visitor.view("view.views[1].find('paper 7')")
    wait_until(lambda: len(set(visitor.view("view.views.map(({ network }) => network.getScale())"))) == 1)
    assert visitor.page.locator(".linked").bounding_box()["width"] > 1200
    visitor.press("Stop presenting")
    visitor.go("scores")


@needs_shared
def test_a_link_starts_no_long_job_and_reads_no_path(visitor):
    visitor.open("scores?data.source=/etc/hostname")
    visitor.sees("This link was not followed")
    visitor.open("scores?data.source=cora-injected&detector=shortcut")
    visitor.press("Train now")
    visitor.sees("Shortcut 0.954")
