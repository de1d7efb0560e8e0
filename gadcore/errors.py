"""The two ways in which work ends early."""

from collections.abc import Iterable
from difflib import get_close_matches


class GadcoreError(ValueError):
    """A mistake that the user can fix. The message names the cause and the fix."""


class Cancelled(Exception):
    """The caller cancelled the work."""


def unknown_name(what: str, name: str, known: Iterable[str]) -> GadcoreError:
    choices = list(known)
    close = get_close_matches(name.lower(), choices, n=1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    return GadcoreError(f"Unknown {what} '{name}'.{hint} Choose from: {', '.join(choices)}.")
