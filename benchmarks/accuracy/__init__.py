"""The figures of docs/accuracy.md, a module for each part."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path


def run_parts(
    description: str | None,
    functions: Iterable[Callable[[Path], None]],
    data_help: str | None = None,
) -> None:
    """Call each function with the folder of data sets, or those that `--only` names."""
    parts = {part.__name__: part for part in functions}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, metavar="DATA", help=data_help)
    parser.add_argument("--only", choices=parts, nargs="+", default=list(parts))
    arguments = parser.parse_args()
    for name in arguments.only:
        parts[name](arguments.data)
