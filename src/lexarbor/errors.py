"""The one family of errors. The command line prints these without a traceback."""

from importlib.util import find_spec


class LexarborError(Exception):
    """A fault that the user can mend; the message says how."""

    exit_status = 1


class DataError(LexarborError, ValueError):
    """Bad data: a file, a row, a model folder."""


class UsageError(LexarborError, ValueError):
    """Options that are missing or do not fit together."""

    exit_status = 2


def require(extra: str, *modules: str) -> None:
    """Name the extra to install if any of `modules` is missing."""
    if missing := [name for name in modules if find_spec(name) is None]:
        raise UsageError(
            f"this needs {', '.join(missing)}: install the '{extra}' extra "
            f'(in a clone of lexarbor: pip install ".[{extra}]")'
        )
