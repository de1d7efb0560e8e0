"""The graph view's script and style, and the pictures."""

from pathlib import Path


def asset_text(name: str) -> str:
    return (Path(__file__).parent / name).read_text()
