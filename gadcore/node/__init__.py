"""Anomalous nodes in one graph."""
