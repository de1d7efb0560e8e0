"""Choose a graph-level detector, and watch it learn, fold by fold."""

from .train import train_page


def show() -> None:
    train_page("graph")
