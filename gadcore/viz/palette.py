"""One colour for each thing, on every page. They are Okabe and Ito's, or close to them, and read on both themes."""

NORMAL = "#8A97A8"
ANOMALY = "#E0600B"
CONTEXTUAL = "#CC79A7"
MODEL = "#8B5CF6"  # scores, and the detector in hand
WRONG = "#1E90D6"  # a removed edge that did not interfere
STILL_THERE = "#E69F00"  # an interfering edge that has not been removed
YARDSTICK = "#009E73"
GUIDE = "#888888"

KINDS = (NORMAL, ANOMALY, CONTEXTUAL)
SHAPES = ("circle", "diamond", "triangle")
SYMBOLS = ("circle", "diamond", "triangle-up")  # the same, as plotly names them
CATEGORIES = ("#56B4E9", "#009E73", "#E6B800", "#CC79A7", "#8B5CF6", "#A6761D", "#2F6FD0", "#7FB800", "#E0600B", NORMAL)
SERIES = (MODEL, WRONG, ANOMALY, STILL_THERE, YARDSTICK, CONTEXTUAL, "#56B4E9", "#A6761D", "#7FB800", NORMAL)
LABELS = (NORMAL, "#2F6FD0", ANOMALY, "#009E73", "#E6B800", "#CC79A7", "#56B4E9", "#7FB800", MODEL, "#A6761D")


def label_colour(place: int) -> str:
    """For a collection's node labels, counted from the most frequent. That one is grey, so that the rest stand out."""
    return LABELS[min(place, len(LABELS) - 1)]
