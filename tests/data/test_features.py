import numpy as np
import pytest
from scipy import sparse

from gadcore import GadcoreError
from gadcore.data.features import cosine_similarity, scale_features, structural_features
from tests.support import graph_of


def test_words_are_divided_by_their_sum_and_stay_sparse():
    x = np.zeros((3, 40))
    x[0, :2], x[1, 5] = (1, 3), 2
    scaled = scale_features(graph_of([], 3, x).x)
    assert sparse.issparse(scaled) and scaled.data.tolist() == [0.25, 0.75, 1]


def test_other_columns_are_standardised():
    scaled = scale_features(graph_of([], 2, [[1, -1, 7, 2e5], [3, 1, 7, 1e5]]).x)
    assert scaled.tolist() == [[-1, -1, 0, 1], [1, 1, 0, -1]]


def test_structural_features_of_a_path():
    features = np.expm1(structural_features(graph_of([(0, 1), (1, 2)], 4)))
    np.testing.assert_allclose(features, [[1, 2, 0, 2, 2], [2, 1, 0, 1, 1], [1, 2, 0, 2, 2], [0] * 5], rtol=1e-6)


@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
def test_cosine_similarity(store):
    x = store(np.array([[3.0, 4], [4, 3], [0, 0]]))
    np.testing.assert_allclose(cosine_similarity(x, np.array([[0, 0], [1, 2]])), [0.96, 0])


@pytest.mark.parametrize("width", [2, 50])
def test_an_empty_cell_is_filled_and_infinity_is_refused(width):
    x = np.zeros((3, width))
    x[:, 1] = 2, np.nan, 4
    graph = graph_of([(0, 1), (1, 2)], 3, x)
    assert graph.x[1, 1] == 3 and graph.notes[-1:] == ("1 empty feature cell filled with the column's mean.",)
    x[2, 1] = -np.inf
    with pytest.raises(GadcoreError, match="row 2, column 1"):
        graph_of([], 3, x)


def test_all_changes_to_the_edges_are_noted():
    graph = graph_of([(0, 1), (1, 0), (0, 1), (1, 2), (2, 2)], 4, np.eye(4))
    assert graph.edges.tolist() == [[0, 1], [1, 2]]
    assert graph.notes == (
        "1 self-loop dropped.",
        "1 repeated edge merged.",
        "Direction ignored: 1 edge ran one way only.",
        "1 node with no neighbours.",
    )


def test_an_edge_to_a_missing_node_is_refused():
    with pytest.raises(GadcoreError, match="names node 5, but the nodes are 0 to 2"):
        graph_of([(0, 5)], 3)
