"""Decision trees as flat arrays, so that a stored model needs neither pickle nor scikit-learn."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gaze_dynamics.core.records.base import Floats

MAX_DEPTH = 256
_PREFIX = "trees."


class _Nodes(NamedTuple):
    """One row per node. Children come after their parent; a leaf's children are itself."""

    feature: NDArray[Any]
    threshold: NDArray[Any]  # a greater value goes to the second child
    missing_right: NDArray[Any]  # whether NaN goes there too
    children: NDArray[Any]  # (nodes, 2)
    value: NDArray[Any]  # (nodes, classes); the leaves reached are summed


_STORED = (np.int32, np.float64, np.bool_, np.int32, np.float32)  # the types of those arrays
_SPLIT = np.dtype(
    [("threshold", "f8"), ("children", "u4", 2), ("feature", "u4"), ("missing_right", "?")],
    align=True,
)


class TreeEnsemble:
    """A random forest, whose leaves sum to probabilities, or boosted trees, summing to logits.

    Arrays that do not form such trees raise ValueError.
    """

    def __init__(self, nodes: _Nodes, roots: NDArray[Any], boosted: bool) -> None:
        from gaze_dynamics.core.tree_walk import walk

        _check(nodes, roots, boosted)
        _check_depth(nodes.children, roots)
        self._walk = walk
        self._nodes = nodes
        self._boosted = boosted
        self._roots = roots.astype(np.uint32)
        self._splits = np.zeros(len(nodes.feature), _SPLIT)
        for name in _SPLIT.names or ():
            self._splits[name] = getattr(nodes, name)
        self._value = np.array(nodes.value, np.float64, order="C")
        self.classes: int = nodes.value.shape[1]
        self.features_needed = int(nodes.feature.max()) + 1

    @classmethod
    def from_sklearn(cls, fitted: Any) -> "TreeEnsemble":
        """From a forest or a HistGradientBoostingClassifier. Columns follow its `classes_`."""
        if hasattr(fitted, "estimators_"):
            trees = [_forest_tree(e.tree_, len(fitted.estimators_)) for e in fitted.estimators_]
            return cls(*_join(trees), boosted=False)
        classes = len(fitted.classes_)
        columns = range(classes) if classes > 2 else [1]
        return cls(*_join(_boosted_trees(fitted, columns, classes)), boosted=True)

    @classmethod
    def from_boosters(cls, boosters: Sequence[Any]) -> "TreeEnsemble":
        """Join binary boosters. The first separates class 1 from class 0, the next class 2, etc."""
        trees = [
            tree
            for column, booster in enumerate(boosters, 1)
            for tree in _boosted_trees(booster, [column], len(boosters) + 1)
        ]
        return cls(*_join(trees), boosted=True)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "TreeEnsemble":
        nodes = _Nodes(*(arrays[_PREFIX + name] for name in _Nodes._fields))
        return cls(nodes, arrays[_PREFIX + "roots"], bool(arrays[_PREFIX + "boosted"].item()))

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Everything `from_arrays` needs. Every name starts with `trees.`."""
        rest = {"roots": self._roots.astype(np.int32), "boosted": np.array([self._boosted])}
        return {_PREFIX + name: array for name, array in (self._nodes._asdict() | rest).items()}

    def probabilities(self, features: ArrayLike) -> Floats:
        """Shape (classes,) for one feature vector, (rows, classes) for a matrix of them."""
        given = np.array(features, np.float32, order="C")  # scikit-learn's precision
        if given.ndim not in (1, 2) or given.shape[-1] < self.features_needed:
            raise ValueError(f"the trees need {self.features_needed} features")
        rows = given if given.ndim == 2 else given[None]
        shares = self._walk(rows, self._splits, self._value, self._roots, self._boosted)
        return shares if given.ndim == 2 else shares[0]

    def warm_up(self) -> None:
        """Run the kernel once, so that no live answer waits for the compiler."""
        self.probabilities(np.zeros(self.features_needed))


def _forest_tree(tree: Any, count: int) -> _Nodes:
    votes = tree.value[:, 0]
    return _tree(
        tree.children_left < 0,
        _Nodes(
            tree.feature,
            tree.threshold,
            tree.missing_go_to_left == 0,
            np.column_stack([tree.children_left, tree.children_right]),
            votes / votes.sum(axis=1, keepdims=True) / count,
        ),
    )


def _boosted_trees(booster: Any, columns: Sequence[int], classes: int) -> list[_Nodes]:
    """scikit-learn has no public view of these trees; a test compares our answers with its own."""
    trees = []
    for iteration, predictors in enumerate(booster._predictors):
        for column, predictor, prior in zip(
            columns, predictors, booster._baseline_prediction.ravel(), strict=True
        ):
            nodes = predictor.nodes
            value = np.zeros((len(nodes), classes))
            value[:, column] = nodes["value"] + (prior if iteration == 0 else 0)
            children = np.column_stack([nodes["left"], nodes["right"]])
            right = nodes["missing_go_to_left"] == 0
            tree = _Nodes(nodes["feature_idx"], nodes["num_threshold"], right, children, value)
            trees.append(_tree(nodes["is_leaf"] != 0, tree))
    return trees


def _tree(leaf: NDArray[np.bool_], nodes: _Nodes) -> _Nodes:
    return nodes._replace(
        feature=np.where(leaf, 0, nodes.feature),
        children=np.where(leaf[:, None], np.arange(len(leaf))[:, None], nodes.children),
        value=np.where(leaf[:, None], nodes.value, 0),
    )


def _join(trees: Sequence[_Nodes]) -> tuple[_Nodes, NDArray[Any]]:
    roots = np.cumsum([0] + [len(tree.feature) for tree in trees[:-1]])
    moved = [t._replace(children=t.children + root) for t, root in zip(trees, roots, strict=True)]
    columns = zip(zip(*moved, strict=True), _STORED, strict=True)
    return _Nodes(*(np.concatenate(parts).astype(dtype) for parts, dtype in columns)), roots


def _check(nodes: _Nodes, roots: NDArray[Any], boosted: bool) -> None:
    count = nodes.feature.size
    shapes = [(count,), (count,), (count,), (count, 2), (count, *nodes.value.shape[-1:])]
    for name, array, dtype, shape in zip(_Nodes._fields, nodes, _STORED, shapes, strict=True):
        if array.dtype != dtype or array.shape != shape:
            raise ValueError(f"the trees' `{name}` array has the wrong type or shape")
    if not nodes.value.size:
        raise ValueError("the trees have no classes")
    if roots.dtype.kind != "i" or roots.ndim != 1 or not 0 < len(roots) <= count:
        raise ValueError("the trees' `roots` array has the wrong type or shape")
    indices = np.concatenate([roots, nodes.children.ravel()])
    if indices.min() < 0 or indices.max() >= count or nodes.feature.min() < 0:
        raise ValueError("a tree index is out of range")
    own = np.arange(count)[:, None]
    if not ((nodes.children > own).all(axis=1) | (nodes.children == own).all(axis=1)).all():
        raise ValueError("the trees contain a cycle")
    if np.isnan(nodes.threshold).any() or not np.isfinite(nodes.value).all():
        raise ValueError("the trees contain a value that is not a number")
    votes = nodes.value[nodes.children[:, 0] == own[:, 0]]
    if not boosted and ((votes < 0).any() or not votes.any(axis=1).all()):
        raise ValueError("a leaf of the forest holds no probabilities")


def _check_depth(children: NDArray[Any], roots: NDArray[Any]) -> None:
    level = roots
    for _ in range(MAX_DEPTH):
        level = np.unique(children[level])
        level = level[children[level, 0] != level]
        if not level.size:
            return
    raise ValueError(f"a tree is deeper than {MAX_DEPTH} levels")
