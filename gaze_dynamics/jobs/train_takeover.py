"""`train takeover`: takeover times from a table of the user's own takeovers."""

from pathlib import Path
from typing import Any

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.models.takeover import write_takeover_model
from gaze_dynamics.io.tables.reader import read_rows
from gaze_dynamics.jobs.model_out import check_model_out
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.takeover import CONDITIONS, Condition, TakeoverModel, takeover_times
from gaze_dynamics.state.takeover_fit import MIN_TAKEOVERS, fit_takeover_time

MAX_TAKEOVERS = 1_000_000
SHORTEST_S, LONGEST_S = 0.1, 300.0  # a time outside this range cannot be in seconds
_SPELLINGS: dict[str, Condition] = {name: name for name in CONDITIONS}


def train_takeover(
    table: Path | str, out: Path | str, *, overwrite: bool = False
) -> dict[str, dict[str, Any]]:
    """Fit takeover times to `table`, which has the columns `takeover_s` and `condition`.

    Writes the model to `out`. Returns each condition's number of `takeovers`, and the `mean_s`,
    `p95_s` and `source` that the monitor will report with its default parameters.
    """
    table, out = Path(table), Path(out)
    if out.resolve() == table.resolve():
        raise InputError(f"{out}: that is the table of takeovers; choose another name")
    check_model_out(out, overwrite)
    samples = _read_takeovers(table)
    enough = {name: times for name, times in samples.items() if len(times) >= MIN_TAKEOVERS}
    if not enough:
        most = max(map(len, samples.values()))
        raise InputError(f"{table}: a condition needs {MIN_TAKEOVERS} takeovers; found {most}")
    model = TakeoverModel({name: fit_takeover_time(times) for name, times in enough.items()})
    given = takeover_times(StateParameters(), model)
    for name in samples.keys() - enough.keys():
        if max(samples[name], default=0) > given[name].bound_s:
            raise InputError(
                f"{table}: `{name}` has too few takeovers to fit, yet one is beyond its bound of "
                f"{given[name].bound_s:.1f} s; give {MIN_TAKEOVERS}, or drop them and raise "
                f"driver_state.{name}_bound_s"
            )
    result: dict[str, dict[str, Any]] = {
        name: {
            "takeovers": len(samples[name]),
            "mean_s": round(time.expected_s, 2),
            "p95_s": round(time.bound_s, 2),
            "source": time.source.label,
        }
        for name, time in given.items()
    }
    card = {
        "method": "Mean; the larger of a log-normal prediction limit and an order statistic",
        "data": "The user's own takeovers",
        "figures": result,
        "limits": "Takes the rows as independent, and as typical of the drivers to come.",
    }
    write_takeover_model(out, model, card)
    return result


def _read_takeovers(table: Path) -> dict[Condition, list[float]]:
    samples: dict[Condition, list[float]] = {name: [] for name in CONDITIONS}
    for count, row in enumerate(read_rows(table, ("takeover_s", "condition")), 1):
        if count > MAX_TAKEOVERS:
            raise row.error(f"more than the {MAX_TAKEOVERS:,} takeovers allowed")
        if not row.text("takeover_s"):  # skipping it would leave out the slowest drivers
            raise row.error("takeover_s is missing; if the driver never took over, give the wait")
        time_s = row.number("takeover_s")
        if not SHORTEST_S <= time_s <= LONGEST_S:
            raise row.error(f"takeover_s is {time_s:g}; expected {SHORTEST_S} to {LONGEST_S:g} s")
        samples[row.choice("condition", _SPELLINGS)].append(time_s)
    return samples
