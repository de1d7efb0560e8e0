"""Graphs, and where they come from: the catalogue, files, generators and injection."""
