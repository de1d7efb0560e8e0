"""Zip files, which are only ever read into memory."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from gadcore.data.limits import check_limit
from gadcore.errors import GadcoreError


@contextmanager
def refusing(message: str) -> Iterator[None]:
    """Whatever a library raises over a damaged file becomes this message."""
    try:
        yield
    except GadcoreError:
        raise
    except Exception as error:
        raise GadcoreError(message) from error


def open_zip(content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_limit("bytes", sum(member.file_size for member in archive.infolist()), "The unpacked file")
    return archive
