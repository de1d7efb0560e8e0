"""From bytes to text."""

from charset_normalizer import from_bytes

from gadcore.errors import GadcoreError

# With more to choose from, short Western files are taken for Central European ones.
USUAL_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "cp932", "gb18030"]


def decode(content: bytes, encoding: str | None = None) -> tuple[str, tuple[str, ...]]:
    """The text, and a note if its encoding was a guess."""
    matches = from_bytes(content, cp_isolation=[encoding] if encoding else USUAL_ENCODINGS, threshold=100)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)  # valid UTF-8 is no accident
    if match is None:
        raise GadcoreError(
            f"This is not text in {encoding or 'a usual encoding'}. Save it as UTF-8, or name it with --encoding."
        )
    is_guess = not encoding and not match.encoding.startswith(("ascii", "utf"))
    note = f"The text was read as {match.encoding}. If its letters look wrong, name the encoding (--encoding)."
    return str(match).lstrip("\ufeff"), (note,) * is_guess
