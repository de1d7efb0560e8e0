"""From scores to ranks and flags. Labels take no part, and tied scores are treated alike."""

import numpy as np


def ranks(scores: np.ndarray) -> np.ndarray:
    """1 for the highest score; tied scores share their best rank."""
    return len(scores) - np.searchsorted(np.sort(scores), scores, side="right") + 1


def flags(scores: np.ndarray, contamination: float) -> np.ndarray:
    """Flag the top share. A tie across the cut is flagged whole or not at all, whichever is nearer to that share."""
    wanted = max(1, round(contamination * len(scores)))
    cut = np.partition(scores, -wanted)[-wanted]
    with_tie, without_tie = scores >= cut, scores > cut
    if with_tie.all() or with_tie.sum() - wanted > wanted - without_tie.sum():
        return without_tie
    return with_tie


def threshold_of(scores: np.ndarray, flagged: np.ndarray) -> float | None:
    return float(scores[flagged].min()) if flagged.any() else None


def z_scores(values: np.ndarray) -> np.ndarray:
    values = np.asarray(values, dtype=np.float64)
    spread = values.std()
    # A constant signal differs by rounding alone, which must not be blown up into a ranking.
    return (values - values.mean()) / spread if spread > 1e-6 * np.abs(values).max() else np.zeros_like(values)


def min_max(values: np.ndarray) -> np.ndarray:
    """Rescaled to run from 0 to 1."""
    return (values - values.min()) / (np.ptp(values) or 1)


def tail_shares(values: np.ndarray) -> np.ndarray:
    """The share of the values above each one, with half of its ties: strictly between 0 and 1."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return 1 - ((np.cumsum(counts) - counts / 2) / len(values))[places]
