import numpy as np
import pytest

import gadcore
from gadcore.ranking import flags, ranks
from tests.support import data_of


def test_tied_scores_share_a_rank():
    assert ranks(np.array([0.1, 0.7, 0.7, 0.9])).tolist() == [4, 2, 2, 1]


@pytest.mark.parametrize(
    ("scores", "share", "count"),
    [
        (range(10), 0.2, 2),
        (range(10), 0.01, 1),
        ([9, 5, 5, 5, 5, 5, 0, 0, 0, 0], 0.2, 1),
        ([9, 5, 5, 5, 0, 0, 0, 0, 0, 0], 0.3, 4),
        ([1, 1], 0.5, 0),
    ],
)
def test_a_tie_is_flagged_whole_or_not_at_all(scores, share, count):
    assert flags(np.array(scores), share).sum() == count


def test_the_shortcut_by_hand():
    # Degrees 3, 1, 1, 1 and norms 1, 1, 1, 5: in each, one z-score is √3 and three are −1/√3.
    graph = data_of([(0, 1), (0, 2), (0, 3)], [[1.0, 0], [0, 1], [1, 0], [3, 4]])
    expected = [3**0.5, -(3**-0.5), -(3**-0.5), 3**0.5]
    np.testing.assert_allclose(gadcore.detector("shortcut").fit(graph).decision_score_, expected)
