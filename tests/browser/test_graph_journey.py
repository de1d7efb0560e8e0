import numpy as np
import pytest
from gadcore.app.state import DEMOS

import gadcore
from tests.support import needs_shared, wait_until


def cards(visitor):
    return visitor.page.locator(".pickable button")


def test_one_click_ranks_the_demo_and_a_picked_graph_shows_its_own_errors(visitor, tmp_path):
    visitor.open()
    visitor.press("Run the molecule demo")
    visitor.sees("Its nearest training graphs")
    visitor.settle()
    result = gadcore.open_run(visitor.export("The whole run", tmp_path / "demo.gadcore"))
    assert result.spec == DEMOS["graph"]
    order = np.argsort(-result.scores, kind="stable")
    assert visitor.metric("AUC, GLADC-kNN") == f"{result.auc:.3f}"
    assert visitor.metric("Untrained") == f"{result.mean_over_folds(result.yardsticks['untrained']):.3f}"
    assert cards(visitor).evaluate_all("cards => cards.map((card) => Number(card.value))") == order[:24].tolist()
    cards(visitor).nth(2).click()
    visitor.sees(f"graph {order[2]}: rank 3 of 240")
    errors = result.inside.node_errors[result.collection.nodes_of(order[2:3])]
    wait_until(lambda: visitor.view("view.data.heat.scores") == pytest.approx(errors, rel=0.02))
    for tab, text in (("Curves", "AUC by fold"), ("Map", "far from every training graph"), ("Table", "Download all")):
        visitor.page.get_by_role("tab", name=tab).click()
        visitor.sees(text)


@needs_shared
def test_bzr_with_the_papers_class(new_visitor):
    visitor = new_visitor(theme="dark")
    visitor.open("graph-data")
    visitor.choose("Benchmark")
    visitor.sees("Class 1 counts as anomalous: 86 of 405")
    visitor.select("Anomalous class", "-1: 319 graphs, the paper's")
    visitor.press("Next: train")
    visitor.press("Train")
    visitor.sees("L2: contrast")
    visitor.press("Read the scores")
    visitor.sees("Class -1 counts as anomalous: 319 of 405")
    wait_until(lambda: cards(visitor).count() == 24)


def test_a_comparison_shows_the_librarys_figures(visitor):
    visitor.open("compare")
    visitor.type("Seeds", 1)
    visitor.sees("5 runs: roughly")
    visitor.press("Compare")
    visitor.sees("Finished: 5 of 5 runs")
    with visitor.page.expect_download() as download:
        visitor.press("Markdown")
    auc = gadcore.run(gadcore.RunSpec(data=DEMOS["node"].data, detector="prem", preset="quick")).auc
    assert f"| PREM | {auc:.3f} |" in download.value.path().read_text()
