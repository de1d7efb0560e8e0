from dataclasses import replace

import numpy as np
import pytest

import gadcore
from gadcore.evaluation.protocols import Protocol, calibrate
from gadcore.evaluation.spec import DataSpec

DATA = DataSpec(source="demo-molecules", size=100, injection={"local_anomalies": 10, "global_anomalies": 10})


@pytest.fixture(scope="module")
def collection():
    return DATA.load()


def test_five_folds_are_stratified_train_on_normal_graphs_and_test_each_graph_once(collection):
    folds = Protocol().folds(collection, seed=0)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(100))
    for train, test in folds:
        assert (len(train), collection.y[train].sum(), collection.y[test].sum()) == (64, 0, 4)
        assert not set(train) & set(test)


def test_the_studies_shares_thin_out_the_sets(collection):
    train, test = Protocol(train_share=0.5, train_anomalies=0.25, test_anomalies=0.5).folds(collection, seed=0)[0]
    assert np.bincount(collection.y[train]).tolist() == [32, 4] and np.bincount(collection.y[test]).tolist() == [16, 2]


def test_a_given_split_is_kept(collection):
    ((train, test),) = Protocol().folds(replace(collection, is_test=np.arange(100) >= 70), seed=0)
    assert test.tolist() == list(range(70, 100)) and train.tolist() == np.flatnonzero(collection.y[:70] == 0).tolist()


def test_cross_fitting_reads_no_labels_and_one_class_gives_scores_without_an_auc(collection):
    spec = gadcore.RunSpec(data=DATA, detector="fgsd-lof", protocol={"split": "cross-fit"})
    one_class = replace(collection, graph_label=np.zeros(100, int), anomaly_kind=None).with_anomalous_class()
    labelled, unlabelled = gadcore.run(spec), gadcore.run(spec.replace(protocol=Protocol()), loaded=one_class)
    np.testing.assert_array_equal(labelled.scores, unlabelled.scores)
    assert unlabelled.auc is None and "no AUC" in unlabelled.report()[-1]
    assert all(not set(train) & set(test) for train, test in labelled.folds)


def test_calibration_undoes_a_models_own_offset_and_scale():
    scores, training = np.array([1.0, 5.0]), np.array([0.0, 1.0, 2.0, 1.0])
    assert calibrate(scores, training).tolist() == calibrate(3 * scores + 7, 3 * training + 7).tolist() == [0, 8]


def test_one_training_gives_both_of_gladcs_scores():
    spec = gadcore.RunSpec(data=DATA, detector="gladc", settings={"epochs": 2, "width": 8, "hidden_width": 8})
    published, nearest = gadcore.run(spec), gadcore.run(spec.replace(detector="gladc-knn"))
    np.testing.assert_array_equal(published.yardsticks["gladc-knn"], nearest.scores)
    np.testing.assert_array_equal(nearest.yardsticks["gladc"], published.scores)
    assert not np.array_equal(published.yardsticks["untrained"], published.scores)
    assert all(set(published.inside.nearest[fold.test].flat) <= set(fold.train) for fold in published.folds)
