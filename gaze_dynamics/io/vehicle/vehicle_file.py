"""Vehicle files: which of a DBC's signals give each field of VehicleState."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from math import inf, pi
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

import webencodings
from cantools.database import Database, Message, Signal
from cantools.errors import Error
from pydantic import BeforeValidator, Field, model_validator

from gaze_dynamics.context.vehicle.can import CanDecoder
from gaze_dynamics.context.vehicle.signals import Cases, Rule, Sum, Travel
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.core.records import Belt, ControlMode, Grip, TurnSignal
from gaze_dynamics.core.records.base import Choice
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.core.text import printable
from gaze_dynamics.io.files import read_whole
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.io.settings import OneOrMany, read_settings

MAX_BYTES = 20_000_000

_TO_SI = {"m/s": 1.0, "km/h": 1 / 3.6, "mph": 0.44704, "rad": 1.0, "deg": pi / 180}
_TO_SI |= {"nm": 1.0, "percent": 0.01, "fraction": 1.0}
_AnyCase = BeforeValidator(lambda unit: str(unit).lower().replace(" ", "").replace("%", "percent"))
# For each signal, the values that it may have: numbers, or their names in the DBC.
_Value = Annotated[float | str, Field(union_mode="left_to_right")]
_Condition = Annotated[
    dict[str, Annotated[list[_Value], Field(min_length=1), OneOrMany]], Field(min_length=1)
]


class Dbc:
    """A DBC file, which describes the messages on a CAN bus.

    A fault in a message is reported only if we read one of its signals.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._messages = {message.name: message for message in _parse(path).messages}
        self._signals = {
            f"{message.name}.{signal.name}": signal
            for message in self._messages.values()
            for signal in message.signals
        }

    def has(self, name: str) -> bool:
        return name in self._signals

    def signal(self, name: str) -> Signal:
        """By MESSAGE.SIGNAL; raises ValueError for a name that the file lacks."""
        if name in self._signals:
            return self._signals[name]
        close = [known for known in self._signals if known.endswith(f".{name}")]
        close = close or get_close_matches(name.upper(), self._signals, n=1, cutoff=0.8)
        hint = f"; did you mean {close[0]}?" if close else ""
        raise ValueError(f"{self.path} has no signal {name}{hint}")

    def messages(self, names: Collection[str]) -> list[Message]:
        """The messages that carry these signals, cut down to what decoding them takes."""
        carriers = sorted({name.partition(".")[0] for name in names})
        return [self._cut_down(self._messages[carrier], names) for carrier in carriers]

    def _cut_down(self, message: Message, names: Collection[str]) -> Message:
        signals = [
            signal
            for signal in message.signals
            if f"{message.name}.{signal.name}" in names or signal.is_multiplexer
        ]
        # One signal stays on every other page, or its multiplexer value would count as unknown.
        pages = {page for signal in signals for page in _pages(signal)}
        for signal in message.signals:
            if not _pages(signal) <= pages:
                pages |= _pages(signal)
                signals.append(signal)
        try:
            return Message(
                message.frame_id,
                message.name,
                message.length,
                signals,
                is_extended_frame=message.is_extended_frame,
                strict=True,
            )
        except Error as error:
            raise InputError(f"{self.path}: {error}") from error


def _pages(signal: Signal) -> set[tuple[str | None, int]]:
    return {(signal.multiplexer_signal, value) for value in signal.multiplexer_ids or ()}


def _parse(path: Path) -> Database:
    text, _ = webencodings.decode(read_whole(path, MAX_BYTES, "a DBC file"), "windows-1252")
    database = Database(strict=False)
    try:
        database.add_dbc_string(text)
    except Exception as error:  # cantools lets through whatever a bad file causes
        raise InputError(f"{path}: not a valid DBC file: {_problem(error, text)}") from error
    return database


def _problem(error: Exception, text: str) -> str:
    """A missing semicolon is noticed only at the next statement, so name the line before it too."""
    line, column = getattr(error, "line", None), getattr(error, "column", None)
    if line is None:
        return f"{type(error).__name__}: {error}".splitlines()[0][:200]
    before = "\n".join(text.split("\n")[: line - 1]).rstrip()
    problem = f"syntax error at line {line}, column {column}"
    if column == 1 and before and not before.endswith(";"):
        previous = before.count("\n") + 1
        problem += f"; does line {previous} lack its closing `;`?"
    return problem


class _Block(Parameters):
    timeout_s: float = parameter(
        ...,
        "The field is unknown once one of its signals is this old",
        unit="s",
        low=0.01,
        high=3600,
    )
    optional: bool = parameter(False, "Whether the block is left out if the DBC lacks its signals")

    def readings(self) -> list[str]:
        """The signals that it needs."""
        raise NotImplementedError

    def rule(self, dbc: Dbc) -> Rule:
        raise NotImplementedError


class _Number(_Block):
    kind: ClassVar[type[Sum]] = Sum

    signals: Annotated[list[str], Field(min_length=1), OneOrMany] = parameter(
        ..., "One MESSAGE.SIGNAL, or a list to add up"
    )
    unit: str
    scale: float = parameter(1.0, "Multiplies the sum")
    offset: float = parameter(0.0, "Added after scaling")
    limit: float | None = parameter(None, "A signal beyond this, of either sign, is a fault", low=0)

    def readings(self) -> list[str]:
        return self.signals

    def rule(self, dbc: Dbc) -> Rule:
        for name in self.signals:
            dbc.signal(name)
        to_si = _TO_SI[self.unit]
        return self.kind(
            tuple(self.signals),
            nanoseconds(self.timeout_s),
            self.scale * to_si,
            self.offset * to_si,
            inf if self.limit is None else self.limit,
        )


class _Speed(_Number):
    unit: Annotated[Literal["m/s", "km/h", "mph"], _AnyCase]


class _Steering(_Number):
    unit: Annotated[Literal["deg", "rad"], _AnyCase]


class _Torque(_Number):
    unit: Annotated[Literal["nm"], _AnyCase]


class _PedalTravel(_Number):
    kind = Travel

    unit: Annotated[Literal["percent", "fraction"], _AnyCase]


class _Choices(_Block):
    values: ClassVar[Mapping[str, int]]  # what the field is while each key's condition holds

    def _conditions(self) -> dict[int, _Condition]:
        return {value: given for key, value in self.values.items() if (given := getattr(self, key))}

    def readings(self) -> list[str]:
        return list(dict.fromkeys(name for given in self._conditions().values() for name in given))

    def rule(self, dbc: Dbc) -> Rule:
        cases = {value: _required(dbc, given) for value, given in self._conditions().items()}
        if not cases:
            raise ValueError(f"needs one of {', '.join(self.values)}")
        return Cases(tuple(self.readings()), nanoseconds(self.timeout_s), cases)


def _members(choices: type[Choice]) -> dict[str, int]:
    return {choice.label: int(choice) for choice in choices if choice}


class _TurnSignal(_Choices):
    values = _members(TurnSignal)

    off: _Condition
    left: _Condition
    right: _Condition


class _ControlMode(_Choices):
    values = _members(ControlMode)

    manual: _Condition | None = None
    automated: _Condition | None = None


class _Grip(_Choices):
    values = _members(Grip)

    hands_on: _Condition
    hands_off: _Condition | None = None


class _Belt(_Choices):
    values = _members(Belt)

    open: _Condition
    fastened: _Condition


class _PedalSwitch(_Choices):
    values: ClassVar = {"released": 0, "pressed": 1}

    released: _Condition
    pressed: _Condition


class _Reverse(_Choices):
    values: ClassVar = {"when": 1}

    when: _Condition


def _pedal(block: Any) -> Any:
    """Choose the kind by its keys, so that an error speaks only of the kind that was meant."""
    if block is None or isinstance(block, _Block):
        return block
    is_switch = isinstance(block, dict) and block.keys() & _PedalSwitch.values.keys()
    return (_PedalSwitch if is_switch else _PedalTravel).model_validate(block)


_Pedal = Annotated[_PedalTravel | _PedalSwitch | None, BeforeValidator(_pedal)]


class VehicleFile(Parameters):
    """A vehicle file. Each block is named after the field of VehicleState that it gives.

    A field without a block stays unknown. `reverse` is not a field, but gives the speed its sign.
    """

    bus: str | None = parameter(None, "In a log of several buses, the one that the DBC describes")
    checksum: Literal["toyota"] | None = parameter(None, "How a signal named CHECKSUM is formed")
    speed: _Speed | None = None
    reverse: _Reverse | None = None
    steering_wheel_angle: _Steering | None = None
    turn_signal: _TurnSignal | None = None
    control_mode: _ControlMode | None = None
    steering_torque: _Torque | None = None
    grip: _Grip | None = None
    accelerator: _Pedal = None
    brake: _Pedal = None
    belt: _Belt | None = None

    @property
    def blocks(self) -> dict[str, _Block]:
        return {field: block for field, block in self if isinstance(block, _Block)}

    @model_validator(mode="after")
    def _not_empty(self) -> "VehicleFile":
        if not self.blocks:
            raise ValueError("needs speed, or a block for another field of VehicleState")
        return self


def load_can_decoder(dbc: Path, vehicle: str | Path) -> CanDecoder:
    """Build a decoder from a DBC file and a vehicle file, or a shipped vehicle's name."""
    path = _locate(str(vehicle))
    description, database = read_settings(VehicleFile, path), Dbc(dbc)
    rules: dict[str, Rule] = {}
    for field, block in description.blocks.items():
        if block.optional and not all(map(database.has, block.readings())):
            continue
        try:
            rules[field] = block.rule(database)
        except ValueError as error:
            raise InputError(f"{path}: {field}: {error}") from None
    messages = database.messages({name for rule in rules.values() for name in rule.readings})
    summed = {
        m.name for m in messages if description.checksum and database.has(f"{m.name}.CHECKSUM")
    }
    return CanDecoder(messages, rules, description.bus, str(path), summed)


def _locate(vehicle: str) -> Path:
    known = {path.stem: path for path in sorted(shipped("config/vehicles").glob("*.yaml"))}
    path = known.get(vehicle.lower(), Path(vehicle))
    if not path.exists():
        raise InputError(f"{vehicle}: no such file, and no shipped vehicle ({', '.join(known)})")
    return path


def _required(dbc: Dbc, condition: _Condition) -> dict[str, set[float]]:
    return {
        name: {_number(dbc, name, value) for value in values} for name, values in condition.items()
    }


def _number(dbc: Dbc, name: str, value: float | str) -> float:
    """Return a value as decoding gives it. A name is looked up in the DBC, and scaled."""
    signal = dbc.signal(name)
    if not isinstance(value, str):
        return value
    named = {str(text).strip().lower(): raw for raw, text in (signal.choices or {}).items()}
    if value.lower() not in named:
        listed = printable(", ".join(named)[:200]) or "none; give a number"
        raise ValueError(f"{name} has no value named {value!r} (its names: {listed})")
    return float(named[value.lower()] * signal.scale + signal.offset)
