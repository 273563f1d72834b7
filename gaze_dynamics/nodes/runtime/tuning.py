"""Passes changes of a running node's ROS parameters on to its stage."""

from collections.abc import Callable, Sequence

from rcl_interfaces.msg import SetParametersResult
from rclpy.node import Node
from rclpy.parameter import Parameter

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.parameters import Parameters
from gaze_dynamics.io.settings import check_settings


class Tuner:
    """Calls `tune` with the whole group after each change that the group's definitions allow."""

    def __init__(self, node: Node, group: Parameters, tune: Callable[[Parameters], None]) -> None:
        self._logger = node.get_logger()
        self._group = group
        self._tune = tune
        node.add_pre_set_parameters_callback(self._widen)
        node.add_on_set_parameters_callback(self._check)
        node.add_post_set_parameters_callback(self._apply)

    def _widen(self, changes: Sequence[Parameter]) -> list[Parameter]:
        """`ros2 param set` sends 2 as an integer, which ROS would refuse in place of 2.0."""
        floats = {name for name, value in self._group if isinstance(value, float)}
        return [
            Parameter(change.name, value=float(change.value))
            if change.name in floats and change.type_ == Parameter.Type.INTEGER
            else change
            for change in changes
        ]

    def _check(self, changes: Sequence[Parameter]) -> SetParametersResult:
        try:
            self._with(self._own(changes))
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _apply(self, changes: Sequence[Parameter]) -> None:
        if values := self._own(changes):
            self._group = self._with(values)
            self._tune(self._group)
            self._logger.info(", ".join(f"{name} is now {value}" for name, value in values.items()))

    def _own(self, changes: Sequence[Parameter]) -> dict[str, object]:
        fields = type(self._group).model_fields
        return {change.name: change.value for change in changes if change.name in fields}

    def _with(self, values: dict[str, object]) -> Parameters:
        given = self._group.model_dump(exclude_unset=True)
        return check_settings(type(self._group), given | values, "refused")
