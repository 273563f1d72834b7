"""What the two kinds of classifier share: their fields are the arrays of a model file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray

Kind = TypeVar("Kind", bound="Classifier")


@dataclass(frozen=True, eq=False)
class Classifier:
    PREFIX: ClassVar[str]  # of its arrays' names

    @classmethod
    def from_arrays(cls: type[Kind], arrays: Mapping[str, NDArray[Any]]) -> Kind:
        return cls(*(arrays[cls.PREFIX + field.name] for field in fields(cls)))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {self.PREFIX + field.name: getattr(self, field.name) for field in fields(self)}

    def _check_arrays(self, shapes: Sequence[tuple[int, ...]]) -> None:
        for (name, array), shape in zip(self.arrays().items(), shapes, strict=True):
            if array.dtype.kind != "f" or array.shape != shape or not np.isfinite(array).all():
                raise ValueError(f"`{name}` has the wrong type or shape, or is not finite")
