import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies
from sklearn import metrics as reference

from gadcore.evaluation import metrics
from gadcore.evaluation.removal import removal_precision, share_found
from gadcore.evaluation.spec import RunSpec
from gadcore.evaluation.tables import score_table, to_csv
from gadcore.node.purification import Iteration
from gadcore.ranking import flags
from tests.support import graph_of


@given(strategies.lists(strategies.tuples(strategies.integers(0, 1), strategies.integers(0, 5))))
def test_areas_and_f1_equal_scikit_learns_with_ties(rows):
    y, scores = np.array([(0, 2), (1, 3), *rows]).T
    assert metrics.roc_auc(y, scores) == pytest.approx(reference.roc_auc_score(y, scores))
    assert metrics.average_precision(y, scores) == pytest.approx(reference.average_precision_score(y, scores))
    exported = pd.read_csv(io.StringIO(to_csv(score_table(range(len(y)), scores, 0.3))))
    assert metrics.confusion(y, flags(scores, 0.3)).f1 == pytest.approx(reference.f1_score(y, exported.flagged))


def test_one_class_gives_a_reason_and_no_auc():
    assert metrics.roc_auc(np.zeros(3, int), np.arange(3)) is None
    assert "Every label is normal" in metrics.why_no_auc(np.zeros(3, int))


def test_a_kinds_auc_leaves_the_other_kind_out():
    kinds, scores = np.array([0, 0, 1, 2]), np.array([1, 3, 2, 9])
    assert [metrics.auc_of_kind(kinds, scores, kind) for kind in (1, 2)] == [0.5, 1]


def test_removal_precision_by_hand():
    interfering = np.array([1, 1, 1, 0, 0, 0], bool)
    trace = [Iteration(None, None, None, np.array(ids), None) for ids in ([0, 1], [2, 3])]
    precision = removal_precision(interfering, trace, {"rival": np.array([6, 5, 1, 2, 3, 4.0])})
    assert precision == {"this run": [1, 0.5], "rival": [0.5, 0], "chance": [0.5, 0.5]}
    assert share_found(interfering, trace) == pytest.approx([2 / 3, 1])


def test_formulas_stay_text_in_a_spreadsheet_and_numbers_are_left_alone():
    csv = to_csv(pd.DataFrame({"id": ["=1+1", "+a", "-b", "@c", "-1", "+2.5", "a=b"]}))
    assert csv.split() == ["id", "'=1+1", "'+a", "'-b", "'@c", "-1", "+2.5", "a=b"]


def test_published_settings_come_with_the_paper_preset_and_yield_to_the_users():
    def settings(**more):
        return RunSpec(data={"source": "citation-injected"}, **more).build_detector().settings

    assert (settings(preset="paper").alpha, settings(preset="paper").epochs) == (0.4, 200)
    assert settings(preset="paper", settings={"alpha": 0.9}).alpha == 0.9 and settings().alpha == 0.6


def test_a_published_figure_is_shown_only_for_its_own_kind_of_injection():
    graph = graph_of([], 2)
    assert RunSpec(data={"source": "cora", "injection": {"seed": 4}}).published_auc(graph) == 0.9339
    assert RunSpec(data={"source": "cora", "injection": {"protocol": "leak-free"}}).published_auc(graph) is None
