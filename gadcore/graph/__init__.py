"""Anomalous graphs in a collection."""
