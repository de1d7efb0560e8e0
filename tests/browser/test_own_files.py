import pandas as pd

import gadcore
from tests.browser.driver import Visitor, serve
from tests.browser.test_node_journey import HIGHLIGHTED, wait_for_the_end
from tests.support import AWKWARD_NAMES, pairs_of, ring

IDS = [*AWKWARD_NAMES, *(f"n{number}" for number in range(35))]


def upload(visitor, place, path):
    visitor.page.locator("input[type=file]").nth(place).set_input_files(path)
    visitor.settle()


def test_two_csvs_to_scores_and_a_report_that_opens_offline(visitor, new_visitor, tmp_path):
    edges, nodes = tmp_path / "edges.csv", tmp_path / "nodes.csv"
    pd.DataFrame([(IDS[a], IDS[b]) for a, b in ring(40)], columns=["from", "to"]).to_csv(edges, index=False)
    pd.DataFrame({"id": IDS, "age": range(40), "<i>checked": [1, 0, 0, 0] * 10}).to_csv(nodes, sep=";", index=False)
    visitor.open("data")
    visitor.choose("Your file")
    upload(visitor, 0, edges)
    visitor.sees("No features")
    upload(visitor, 1, nodes)
    visitor.sees("<i>checked")
    visitor.expand("Correct how the files are read")
    visitor.select("Node column", "<i>checked")
    visitor.select("Node column's role", "label")
    visitor.sees("10 anomalous")
    visitor.go("purification")
    visitor.press("Train now")
    wait_for_the_end(visitor)

    data = {"source": str(edges), "nodes": str(nodes), "reading": {"label": "<i>checked"}}
    result = gadcore.run(gadcore.RunSpec(data=data, preset="quick"))
    scores = pd.read_csv(visitor.export("Scores (CSV)", tmp_path / "scores.csv"))
    pd.testing.assert_frame_equal(scores, result.table())
    reader = new_visitor()
    reader.page.context.set_offline(True)
    reader.page.goto(visitor.export("Report (HTML)", tmp_path / "report.html").as_uri())
    reader.press("Iteration 2")
    assert set(map(tuple, reader.view(HIGHLIGHTED))) == pairs_of(result.trace[1].removed_edges)
    reader.sees(f"cvgad {result.auc:.3f}")
    assert reader.page.evaluate("window.ran") is None
    with reader.page.expect_download() as picture:
        reader.press("Save as a PNG picture")
    assert picture.value.path().read_bytes().startswith(b"\x89PNG")

    visitor.go("runs")
    visitor.sees("CVGAD (quick) on edges.csv")
    stranger = new_visitor()
    stranger.open("runs")
    stranger.sees("No run has finished yet")


def test_a_run_is_imported_renamed_reopened_after_a_restart_and_deleted(browser, tmp_path):
    result = gadcore.run(gadcore.RunSpec(data={"injection": {}}, detector="shortcut"))
    gadcore.save_run(result, path := tmp_path / "mine.gadcore")
    with serve(GADCORE_HOME=str(tmp_path)) as (address, _):
        visitor = Visitor(browser, address)
        visitor.open("runs")
        upload(visitor, 0, path)
        visitor.page.get_by_role("button", name="Rename").click()
        visitor.type("Name", "<b>kept</b>")
        visitor.page.locator(".small-text", has_text="<b>kept</b>").wait_for()
        visitor.leave()
    with serve(GADCORE_HOME=str(tmp_path)) as (address, _):
        visitor = Visitor(browser, address)
        visitor.open("runs")
        visitor.press("Open")
        visitor.sees("ROC: better bends")
        assert visitor.metric("AUC") == f"{result.auc:.3f}"
        visitor.go("runs")
        visitor.page.get_by_role("button", name="Delete").click()
        visitor.press("Delete it for good")
        visitor.sees("No run has finished yet")
        visitor.leave()
