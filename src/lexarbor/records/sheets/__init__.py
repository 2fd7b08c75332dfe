"""The sheets of a workbook as text, in memory that grows with their content and not with their extent."""

from pathlib import Path

from lexarbor.errors import DataError, LexarborError
from lexarbor.records.sheets import ods, xls, xlsx
from lexarbor.records.sheets.sheet import Sheet

WORKBOOKS = {".xlsx": xlsx.read, ".xlsm": xlsx.read, ".xls": xls.read, ".ods": ods.read}


def read_sheets(path: Path, file: str) -> list[Sheet]:
    """Every worksheet. A hidden one comes with no lines."""
    if path.suffix.lower() not in WORKBOOKS:
        raise DataError(f"{file}: a workbook cannot be read while it is compressed; unpack it")
    try:
        return WORKBOOKS[path.suffix.lower()](path)
    except LexarborError as error:
        raise DataError(f"{file}: {error}") from None
    except (MemoryError, PermissionError):
        raise
    except Exception as error:  # the libraries raise errors of every type for a damaged file
        raise DataError(
            f"{file}: not a workbook that can be read ({str(error)[:200]}); save it again as .xlsx, with no password"
        ) from None
