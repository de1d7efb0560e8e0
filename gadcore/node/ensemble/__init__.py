"""The node ensemble: a few named signals, combined with no labels and no training."""
