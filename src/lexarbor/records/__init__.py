"""File input and output for every command: rows in, rows out, whole or not at all."""

from lexarbor.records.files import InputFile, StrPath, read_lines
from lexarbor.records.outputs import atomic_file, atomic_text, check_output
from lexarbor.records.read import read_rows
from lexarbor.records.row import Row, RowError
from lexarbor.records.stream import Result, Summary, map_batches, process_rows
from lexarbor.records.write import row_writer, write_rows

__all__ = [
    "InputFile",
    "Result",
    "Row",
    "RowError",
    "StrPath",
    "Summary",
    "atomic_file",
    "atomic_text",
    "check_output",
    "map_batches",
    "process_rows",
    "read_lines",
    "read_rows",
    "row_writer",
    "write_rows",
]
