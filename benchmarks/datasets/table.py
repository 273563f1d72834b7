"""A data set's table. Unlike a user's, it comes in one known form."""

from pathlib import Path

import pandas as pd

from gaze_dynamics.core.errors import InputError


def read_table(path: Path, **columns: type) -> pd.DataFrame:
    """These columns, in this order and of these types."""
    try:
        table = pd.read_csv(path, usecols=list(columns), dtype=columns)
    except (OSError, EOFError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error).splitlines()[0]
        raise InputError(f"{path}: {cause}") from error
    return table[list(columns)]
