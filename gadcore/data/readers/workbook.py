"""Excel workbooks and Parquet files."""

import io
import re
import unicodedata

import pandas as pd
lazy from pyarrow import BufferReader, parquet
lazy from python_calamine import CalamineWorkbook, SheetVisibleEnum

from gadcore.data.limits import check_limit
from gadcore.data.readers.archive import open_zip, refusing
from gadcore.data.tables.table import Table, cell_text, from_frame
from gadcore.errors import GadcoreError


def read_sheets(content: bytes, title: str) -> dict[str, Table]:
    """The visible sheets that hold anything, by name."""
    with refusing("This is not an .xlsx workbook, or it is damaged or locked. Save it again."):
        archive = open_zip(content)
        for name in archive.namelist():
            if "worksheets/" in name:
                check_limit("workbook cells", _span(archive.read(name)), "A sheet")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        grids = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in names
        }
    tables = {}
    for name, rows in grids.items():
        cells = [[unicodedata.normalize("NFC", cell_text(cell)).strip() for cell in row] for row in rows]
        if any(map(any, cells)):
            frame = pd.DataFrame(cells, index=range(1, len(cells) + 1), dtype="str")
            tables[name] = Table(frame, f"{title}, sheet {name}", has_header=False)
    if not tables:
        raise GadcoreError("The workbook holds no rows.")
    return tables


def _span(sheet: bytes) -> int:
    """The cells up to the farthest one with a value, all of which the reader would allocate."""
    places = re.findall(rb"""\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>""", sheet)
    letters = max({letters for letters, _ in places}, key=lambda own: (len(own), own), default=b"")
    columns = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
    return columns * max((int(row) for _, row in places), default=0)


def read_parquet(content: bytes, title: str) -> Table:
    with refusing("This is not a Parquet file, or it is damaged. Save it again."):
        file = parquet.ParquetFile(BufferReader(content))
        groups = [file.metadata.row_group(number) for number in range(file.num_row_groups)]
        check_limit("edges", file.metadata.num_rows, "The table")
        check_limit("bytes", sum(group.total_byte_size for group in groups), "The unpacked file")
        check_limit(
            "cells",
            sum(group.column(place).num_values for group in groups for place in range(group.num_columns)),
            "The table",
        )
        return from_frame(file.read().to_pandas(integer_object_nulls=True), title)
