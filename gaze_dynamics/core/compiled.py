"""Compiling the loops where NumPy's cost per call would outweigh the work."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on first call and keep the result on disk. Dividing by zero gives inf or NaN."""
    return cast(Function, numba.njit(cache=True, error_model="numpy")(function))
