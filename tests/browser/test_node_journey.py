import pandas as pd
import psutil
import torch
from gadcore.app.state import DEMOS

import gadcore
from tests.browser.driver import ANY_ITERATION, Visitor, serve
from tests.support import AWKWARD_NAMES, data_of, needs_shared, pairs_of, ring, wait_until

HIGHLIGHTED = """view.painter.highlighted.map((at) =>
  [view.data.nodeIds[view.data.edges[at].from], view.data.nodeIds[view.data.edges[at].to]])"""
CAMERA = "[view.network.getScale(), ...Object.values(view.network.getViewPosition())].map((x) => x.toFixed(4))"
HOLD_SCRIPTS = """window.held = 0;
window.released = new Promise((resolve) => (window.release = resolve));
const addressOf = URL.createObjectURL;
const wait = "window.held += 1; await window.released;";
URL.createObjectURL = (script) => addressOf(new Blob([wait, script], { type: script.type }));"""


def wait_for_the_end(visitor):
    visitor.page.locator('button[aria-label="Iteration 5"]:enabled').wait_for()
    visitor.page.get_by_role("button", name="Cancel").wait_for(state="detached")
    visitor.settle()


def check_each_step_against(visitor, trace):
    visitor.press("Original graph")
    assert visitor.view(HIGHLIGHTED) == []
    for iteration in trace:
        visitor.page.keyboard.press("ArrowRight")
        assert set(map(tuple, visitor.view(HIGHLIGHTED))) == pairs_of(iteration.removed_edges)


def test_one_click_plays_the_demo_and_the_view_keeps_its_place(visitor):
    visitor.open()
    visitor.press("Run the demo")
    visitor.sees("Iteration 5: 15 edges removed")  # it played to the end by itself
    wait_for_the_end(visitor)
    trace, fitted = gadcore.run(DEMOS["node"]).trace, visitor.view(CAMERA)
    visitor.page.locator(".graph-view canvas").hover()
    visitor.page.mouse.wheel(0, -300)
    wait_until(lambda: visitor.view(CAMERA) != fitted)
    zoomed, messages = visitor.view(CAMERA), visitor.messages_sent
    check_each_step_against(visitor, trace)
    assert visitor.messages_sent == messages

    visitor.page.get_by_role("tab", name="Edges").click()
    visitor.settle()
    assert visitor.messages_sent > messages and visitor.view(CAMERA) == zoomed
    visitor.page.locator("[data-testid=stDataFrame]").click(position={"x": 90, "y": 50})
    first, second = trace[0].removed_edges[:, 0]
    visitor.sees(f"paper {first} – paper {second}")
    visitor.sees("Removed in iteration 1, ranked 1 of 15")

    visitor.choose("Around removals")
    visitor.sees("of 300 nodes")
    check_each_step_against(visitor, trace)
    visitor.choose("One node")
    visitor.type("Node", "paper 42")
    visitor.page.locator(".graph-view .card", has_text="paper 42").wait_for()


@needs_shared
def test_cora_from_the_data_page_to_the_downloaded_scores(new_visitor):
    visitor = new_visitor(theme="dark")
    visitor.open("data")
    visitor.choose("Benchmark")
    visitor.sees("75 structural, 75 contextual")
    visitor.type("Seed", 3)
    visitor.press("Next: train")
    visitor.press("Train")
    visitor.sees("Loss falls, then jumps")
    visitor.page.reload()
    visitor.press("Watch the purification")
    wait_for_the_end(visitor)
    result = gadcore.run(gadcore.RunSpec(data={"source": "cora", "injection": {"seed": 3}}, preset="quick"))
    assert visitor.view("view.data.nodes.length") == 2708
    check_each_step_against(visitor, result.trace)

    visitor.go("scores")
    visitor.sees(f"CVGAD {result.auc:.3f}")
    assert visitor.metric("AUC") == f"{result.auc:.3f}" and visitor.metric("Published") == "0.934"
    with visitor.page.expect_download() as download:
        visitor.press("Download all scores")
    flagged = pd.read_csv(download.value.path()).flagged
    visitor.sees(f"F1 {2 * (flagged & result.graph.y).sum() / (flagged.sum() + 150):.3f}")


def test_no_page_is_a_dead_end_and_a_stale_result_says_so(visitor):
    visitor.open("scores")
    visitor.press("Train now")
    visitor.sees("ROC: better bends")
    visitor.go("data")
    visitor.type("Feature swaps", 900)
    visitor.sees("The graph is too small for this injection")
    visitor.type("Feature swaps", 5)
    visitor.go("purification")
    visitor.sees("have changed since this result was made")
    visitor.go("train")
    visitor.select("Detector", "Shortcut")
    visitor.press("Train")
    visitor.sees("Shortcut (quick) on")
    visitor.go("purification")
    visitor.press("Train CVGAD now")
    visitor.sees(ANY_ITERATION)


def test_an_unlabelled_upload_shows_its_names_as_typed_and_no_truth(visitor, tmp_path):
    names = [*AWKWARD_NAMES, *map(str, range(35))]
    torch.save(data_of(ring(40), torch.rand(40, 3), node_names=names), path := tmp_path / "$x$ <b>.pt")
    visitor.open("data")
    visitor.choose("Your file")
    visitor.page.locator("input[type=file]").first.set_input_files(path)
    visitor.sees("unknown")
    for name in AWKWARD_NAMES:
        visitor.page.get_by_placeholder("Find a node").fill(name)
        visitor.page.keyboard.press("Enter")
        assert visitor.page.locator(".graph-view .card strong").inner_text() == name
    visitor.go("purification")
    visitor.press("Train now")
    wait_for_the_end(visitor)
    assert "rightly" not in visitor.page.locator(".graph-view").inner_text()
    visitor.go("scores")
    visitor.sees("no anomaly labels, so there is no AUC")
    assert visitor.page.evaluate("window.ran") is None


def test_a_view_that_was_built_hidden_fits_its_frame_when_shown(visitor):
    visitor.open("data")
    visitor.sees("interfering edges")
    fitted = visitor.view(CAMERA)
    visitor.view("{ view.root.style.display = 'none'; view.buildNetwork(); }")
    visitor.page.wait_for_timeout(200)
    visitor.view("view.root.style.display = ''")
    wait_until(lambda: visitor.view(CAMERA) == fitted)


def test_a_view_survives_a_change_of_theme_while_its_script_loads(visitor):
    visitor.page.add_init_script(HOLD_SCRIPTS)
    visitor.open("data")
    visitor.page.wait_for_function("window.held > 0")
    visitor.page.emulate_media(color_scheme="dark")
    visitor.settle()
    visitor.page.evaluate("window.release()")
    visitor.settle()
    assert visitor.view("view.state.dark")
    visitor.view("{ window.first = view; }")
    visitor.go("train")
    visitor.page.wait_for_function("window.first.listeners.signal.aborted")  # leaving the page does end it


def start_a_long_run(visitor):
    visitor.open("train")
    visitor.expand("Advanced settings")
    visitor.type("Epochs", 100_000)
    visitor.press("Train")
    visitor.sees("Iteration 1 of 5, about")


def test_visitors_do_not_see_each_others_work_and_keep_their_own(new_visitor):
    ann, bob = new_visitor(), new_visitor()
    start_a_long_run(ann)
    bob.open("scores")
    bob.sees("Nothing has been trained yet")
    bob.go("train")
    bob.type("Seed", 77)
    bob.press("Train")
    bob.sees("Waiting: number 1 in the queue")
    bob.press("Cancel")
    bob.press("Train")
    ann.page.reload()
    ann.sees("Iteration 1 of 5")
    ann.press("Cancel")
    ann.sees("Press Train.")
    bob.sees("Finished in")


def test_the_server_listens_on_loopback_alone_and_takes_its_worker_along(browser):
    with serve() as (address, server):
        first_tab, second_tab = Visitor(browser, address), Visitor(browser, address)
        start_a_long_run(first_tab)
        second_tab.open("scores")
        second_tab.sees("Iteration 1 of 5")
        process = psutil.Process(server.pid)
        assert {link.laddr.ip for link in process.net_connections() if link.status == "LISTEN"} == {"127.0.0.1"}
        (worker,) = process.children()
        server.kill()
    for tab in (first_tab, second_tab):
        tab.leave()
    wait_until(lambda: not worker.is_running() or worker.status() == "zombie")
