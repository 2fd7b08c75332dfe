"""The settings that every compiled loop shares."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiled(allocates: bool = True, inline: bool = False) -> Callable[[Callable[..., Any]], Any]:
    """Compile with numba, cached on disk and free of the GIL.

    A loop that allocates nothing is compiled without reference counts, which can cost more than a short sentence.
    """
    fast = {"reassoc", "contract", "arcp", "nsz"}
    options: dict[str, Any] = {"_nrt": allocates, "no_cfunc_wrapper": True, "forceinline": inline}
    return njit(cache=True, nogil=True, fastmath=fast, error_model="numpy", **options)
