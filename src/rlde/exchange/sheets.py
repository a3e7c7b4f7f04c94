"""CSV and Excel files as people save them: find the header, and read the numbers below it."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from rlde.errors import InputError

MAX_BYTES = 200 * 2**20
_TITLE_ROWS = 50
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:([,. '])\d{3})(?:\1\d{3})*")


class Sheet(NamedTuple):
    place: str  # the file, and the sheet of a workbook
    header: list[str]  # in lower case, with _ between words
    rows: list[tuple[int, list[Any]]]  # with their line numbers; none is empty
    delimiter: str


def read_sheets(path: Path, is_header: Callable[[list[str]], bool]) -> list[Sheet]:
    """Every table of the file that has such a header."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than {MAX_BYTES // 2**20} MB.")
        found = [_sheet(place, rows, delimiter, is_header) for place, rows, delimiter in _grids(path)]
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8, or as .xlsx.") from None
    except (OSError, csv.Error, zipfile.BadZipFile, KeyError) as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    return [sheet for sheet in found if sheet]


def _grids(path: Path) -> Iterator[tuple[str, Iterator[Any], str]]:
    if path.suffix.lower() == ".xlsx":
        from openpyxl import load_workbook

        for sheet in load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True):
            yield f"{path}, sheet {sheet.title}", sheet.iter_rows(values_only=True), ""
    else:
        text = path.read_text(encoding="utf-8-sig")
        for delimiter in ",;\t|":  # the header is found with only one of them
            yield str(path), csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), delimiter


def _sheet(place: str, rows: Iterator[Any], delimiter: str, is_header: Callable[[list[str]], bool]) -> Sheet | None:
    lines = enumerate(
        ([" ".join(cell.split()) if isinstance(cell, str) else cell for cell in row] for row in rows), start=1
    )
    for number, row in lines:
        if is_header(header := _names(row)):
            body = [(k, cells) for k, cells in lines if any(cell not in ("", None) for cell in cells)]
            return Sheet(place, header, [line for line in body if line[1][0] != row[0] or line[1] != row], delimiter)
        if number == _TITLE_ROWS:
            break
    return None


def _names(row: list[Any]) -> list[str]:
    return [re.sub(r"[\W_]+", "_", str(cell or "").lower()).strip("_") for cell in row]


def whole(cell: Any) -> int:
    """Such as 100000, 1e5 or 100,000."""
    text = str(cell)
    number = float(re.sub(r"[,. ']", "", text) if _GROUPED.fullmatch(text) else text.replace(",", "."))
    if not number.is_integer() or not 0 <= number < 2**63:
        raise ValueError("is not a whole number")
    return int(number)


def decimal_reader(cells: list[Any], delimiter: str) -> Callable[[Any], float]:
    """How to read these cells, which share one decimal mark."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    commas, points = ([text for text in texts if mark in text] for mark in ",.")
    # 1,234 alone could be either, unless a semicolon shows that commas are decimal here.
    settled = not points and (delimiter == ";" or not all(map(_GROUPED.fullmatch, commas)))

    def read(cell: Any) -> float:
        text = str(cell).replace("\N{MINUS SIGN}", "-")
        if "," in text and not settled:
            raise ValueError("has a comma that may or may not be decimal: use one decimal mark, and none for thousands")
        return float(text.replace(",", "."))

    return read
