"""CSV, TSV and other text tables."""

import csv
import io
import re
import unicodedata
from collections import Counter

import pandas as pd

from gadcore.data.cleaning import counted
from gadcore.data.limits import check_limit
from gadcore.data.readers.text import decode
from gadcore.data.reading import Reading
from gadcore.data.tables.table import Table
from gadcore.errors import GadcoreError

SAMPLE_LINES, CELLS_AT_ONCE = 200, 4_000_000
NAMED_SEPARATORS = {"tab": "\t", "space": " "}
_MARK = r"(?:#|%|//|```)"
_QUOTED = r'(?<![^\n,;\t| ])"[^"]*"'


def read_delimited(content: bytes, title: str, reading: Reading) -> Table:
    text, notes = decode(content, reading.encoding)
    text = unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))
    if "\0" in text:
        raise GadcoreError("This is not a text file. Save it as CSV.")
    separator = reading.separator and NAMED_SEPARATORS.get(reading.separator, reading.separator)
    if declared := re.match(r'"?sep=(.)"?\n', text, re.IGNORECASE):
        separator, text = separator or declared[1], text[declared.end() - 1 :]
    if not (sample := _sample(text)):
        raise GadcoreError("The file holds no rows.")
    if all(re.fullmatch(r"\S+ \S+ \{.*\}", line) for line in sample):  # as networkx writes an edge list
        text = re.sub(r" \{.*\}$", "", text, flags=re.MULTILINE)
        sample, notes = _sample(text), (*notes, "Edge attributes ignored.")
    separator = separator or _separator(sample)
    text, comments, last_comment = _without_comments(text, separator)
    width = max(map(len, _split(sample, separator)))
    check_limit("columns", width, "The table")
    check_limit("edges", lines := text.count("\n"), "The table")
    check_limit("cells", width * lines, "The table")
    notes += (f"{title}: {counted(comments, 'comment line')} skipped.",) * bool(comments)
    return Table(_cells(text, separator, width), title, False, separator, last_comment, notes)


def _sample(text: str) -> list[str]:
    """The first lines that are surely not comments; or, where all might be, the first lines."""
    sample: list[str] = []
    for pattern in (rf"^(?![ \t]*{_MARK}).*\S.*", rf"^(?![ \t]*{_MARK}(?!\w)).*\S.*"):
        lines = re.finditer(pattern, text, re.MULTILINE)
        sample = [line[0].strip(" ") for _, line in zip(range(SAMPLE_LINES), lines, strict=False)]
        if sample:
            break
    return sample


def _split(lines: list[str], separator: str) -> list[list[str]]:
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a cell of over 128 kB
        return [line.split(separator) for line in lines]


def _separator(sample: list[str]) -> str:
    """The mark that parts the most lines. A comma that only ever stands between digits yields to any other."""
    widths = {mark: [len(row) for row in _split(sample, mark)] for mark in "\t;|, "}
    parted = {mark: sum(width > 1 for width in own) / len(own) for mark, own in widths.items()}
    usual = {mark: Counter(own).most_common(1)[0] for mark, own in widths.items()}
    marks = [mark for mark in "\t;|," if parted[mark] >= 0.3]
    is_evenly_spaced = usual[" "][0] > 1 and usual[" "][1] >= 0.8 * len(sample)
    if not any(re.search(r"(?<!\d),|,(?!\d)", line) for line in sample[len(sample) // 3 :]):
        decimals_only = not any(re.search(r"\d,\d+,\d", line) for line in sample) and "," not in sample[0].split()[0]
        if decimals_only and (is_evenly_spaced or len(marks) > 1):
            marks = [mark for mark in marks if mark != ","]
    if not marks:
        return " " if parted[" "] >= 0.3 else ","
    best = max(marks, key=lambda mark: (round(parted[mark], 1), mark == "\t", usual[mark][1], usual[mark][0]))
    is_mixed = best == "\t" and usual[" "][1] > usual["\t"][1] and usual[" "][0] <= max(widths["\t"])
    return " " if is_mixed else best


def _without_comments(text: str, separator: str) -> tuple[str, int, tuple[str, ...]]:
    """Comment lines become empty. `#tag,#other` is a row: its mark begins a one-word cell, and another follows."""
    if not any(text.startswith(mark) or f"\n{mark}" in text or f" {mark}" in text for mark in ("#", "%", "//", "```")):
        return text, 0, ()
    is_spaced = separator == " "
    row = rf"{_MARK}[^\s#%{re.escape(separator)}]+" + (
        r"[ \t]+\S+([ \t]+[\d.,]+)*[ \t]*$" if is_spaced else f" *{re.escape(separator)}"
    )
    comments: list[re.Match[str]] = []

    def blank(match: re.Match[str]) -> str:
        if match[0].startswith('"'):
            return match[0]
        comments.append(match)
        return ""

    cleaned = re.sub(rf"^[ \t]*(?!{row}){_MARK}.*" + f"|{_QUOTED}" * ('"' in text), blank, text, flags=re.MULTILINE)
    first_row = len(cleaned) - len(cleaned.lstrip())
    above = text.split("\n", cleaned.count("\n", 0, first_row))[:-1][-1:]
    names = _split([line.lstrip("#%/ \t") for line in above], separator)
    return cleaned, len(comments), tuple(name.strip() for row in names for name in row)


def _cells(text: str, separator: str, width: int) -> pd.DataFrame:
    try:
        chunks = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=r"\s+" if separator == " " else separator,
            names=range(width + 1),  # one spare, so that a long row is never cut short unseen
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            index_col=False,
            low_memory=False,
            chunksize=max(1, CELLS_AT_ONCE // width),
        )
        cells = pd.concat(chunk.apply(lambda column: column.str.strip()) for chunk in chunks)
    except pd.errors.ParserError as error:
        if line := re.search(r"in line (\d+), saw (\d+)", str(error)):
            raise GadcoreError(
                f"Row {line[1]} has {line[2]} cells, more than those above. Quote cells that hold the separator."
            ) from error
        raise GadcoreError("A quotation mark opens a cell, and none closes it. Remove it, or double it.") from error
    return cells.set_axis(cells.index + 1)
