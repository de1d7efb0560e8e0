"""Runs as values, and the measures of how well they went."""
