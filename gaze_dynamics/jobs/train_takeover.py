"""`train takeover`: takeover times from tables of the user's own takeovers."""

from collections import Counter
from collections.abc import Sequence
from math import inf
from pathlib import Path
from typing import Any

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.io.models.takeover import write_takeover_model
from gaze_dynamics.io.tables.cells import FLAGS
from gaze_dynamics.io.tables.reader import Row, read_rows
from gaze_dynamics.jobs.model_out import check_model_out
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.response import LONGEST_TAKEOVER_S
from gaze_dynamics.state.takeover import (
    CONDITIONS,
    Condition,
    TakeoverModel,
    TakeoverTime,
    takeover_times,
)
from gaze_dynamics.state.takeover_fit import (
    MIN_TAKEOVERS,
    ConditionFit,
    Fit,
    Measured,
    fit_condition,
)

MAX_TAKEOVERS = 1_000_000
SHORTEST_S = 0.1  # nobody reacts sooner, so the driver was in control already
_SPELLINGS: dict[str, Condition | None] = {name: name for name in CONDITIONS}
_SPELLINGS |= {"unknown": None, "": None}
_Samples = dict[Condition, list[Measured]]


def train_takeover(
    table: Sequence[Path | str] | Path | str,
    out: Path | str,
    *,
    overwrite: bool = False,
    warn: Warn = lambda _: None,
) -> dict[str, dict[str, Any]]:
    """Fit takeover times to one takeovers.csv or several. Each needs `takeover_s` and `condition`.

    Writes the model to `out`. Returns each condition's number of `takeovers`, and the `mean_s`,
    `p95_s` and `source` that the monitor will report with its default parameters. `rests_on` says
    where that bound comes from, and `by_budget` has a fit for each group of alike time budgets.
    """
    given = [table] if isinstance(table, Path | str) else table
    tables, out = {Path(path).resolve(): Path(path) for path in given}, Path(out)
    if out.resolve() in tables:
        raise InputError(f"{out}: that is the table of takeovers; choose another name")
    check_model_out(out, overwrite)
    samples, left_out = _read_takeovers(list(tables.values()))
    notes = [f"left out {count:,} where {cause}" for cause, count in left_out.items()]
    if (most := max(map(len, samples.values()))) < MIN_TAKEOVERS:
        name = next(iter(tables.values())) if len(tables) == 1 else f"{len(tables)} tables"
        problem = f"{name}: a condition needs {MIN_TAKEOVERS} takeovers; found {most}"
        raise InputError("; ".join([problem, *notes]))
    defaults = takeover_times(StateParameters(), None)
    fits = {name: fit_condition(rows, defaults[name].bound_s) for name, rows in samples.items()}
    model = TakeoverModel(
        {name: fit.basis.time for name, fit in fits.items() if fit.basis},
        {name: fit.least_bound_s for name, fit in fits.items() if fit.least_bound_s},
    )
    result: dict[str, dict[str, Any]] = {
        name: {
            "takeovers": len(samples[name]),
            **_seconds(time),
            "source": time.source.label,
            "rests_on": _rests_on(fits[name], time, defaults[name]),
            "by_budget": list(map(_described, fits[name].by_budget)),
        }
        for name, time in takeover_times(StateParameters(), model).items()
    }
    notes += [
        f"{name}: its times are not replaced, as {_obstacle(fit, defaults[name])}"
        for name, fit in fits.items()
        if samples[name] and not fit.basis
    ]
    card = {
        "method": "Mean; the larger of a log-normal prediction limit and an order statistic, for "
        "the longest time budgets. Other takeovers can only raise the bound.",
        "data": "The user's own takeovers",
        "figures": result,
        "notes": notes,
        "limits": "Takes the rows as independent, and as typical of the drivers to come. Drivers "
        "who are given more time than in these takeovers may take more.",
    }
    write_takeover_model(out, model, card)
    for note in notes:
        warn(note)
    return result


def _seconds(time: TakeoverTime) -> dict[str, float]:
    return {"mean_s": round(time.expected_s, 2), "p95_s": round(time.bound_s, 2)}


def _described(fit: Fit) -> dict[str, Any]:
    return {
        "time_budget": _budgets(fit),
        "takeovers": len(fit.takeovers),
        "not_completed": sum(not takeover.completed for takeover in fit.takeovers),
        **_seconds(fit.time),
    }


def _budgets(fit: Fit) -> str:
    shortest, longest = (f"{budget_s:.3g}" for budget_s in fit.budgets_s)
    if shortest == "inf":
        return "no limit"
    return f"{shortest} s" if shortest == longest else f"{shortest} to {longest} s"


def _rests_on(fit: ConditionFit, given: TakeoverTime, default: TakeoverTime) -> str:
    own, origin = default, "the default, from the literature"
    if basis := fit.basis:
        own = basis.time
        origin = f"{len(basis.takeovers):,} takeovers with the time budget: {_budgets(basis)}"
    if given.bound_s == own.bound_s:
        return origin
    if given.bound_s == fit.least_bound_s:
        return f"{origin}; raised by slower takeovers"
    return f"{origin}; raised, as the driver is not attentive"


def _obstacle(fit: ConditionFit, default: TakeoverTime) -> str:
    if fit.by_budget and fit.by_budget[0].budgets_s[0] >= default.bound_s:
        return "too many takeovers were never completed to show a 95% bound"
    return (
        f"that takes {MIN_TAKEOVERS} completed takeovers with alike time budgets of "
        f"{default.bound_s:g} s or more"
    )


def _read_takeovers(tables: Sequence[Path]) -> tuple[_Samples, Counter[str]]:
    """The takeovers of each condition, and how many were left out for each cause."""
    samples: _Samples = {name: [] for name in CONDITIONS}
    left_out: Counter[str] = Counter()
    columns = ("takeover_s", "condition"), ("completed", "time_budget_s")
    for count, row in enumerate((row for path in tables for row in read_rows(path, *columns)), 1):
        if count > MAX_TAKEOVERS:
            raise row.error(f"more than the {MAX_TAKEOVERS:,} takeovers allowed")
        takeover, condition = _measured(row), row.choice("condition", _SPELLINGS)
        if condition is None:
            left_out["the driver's condition was unknown"] += 1
        elif takeover.time_s < SHORTEST_S:
            left_out[f"the takeover lasted under {SHORTEST_S} s"] += 1
        else:
            samples[condition].append(takeover)
    return samples, left_out


def _measured(row: Row) -> Measured:
    if not row.text("takeover_s"):  # skipping it would leave out the slowest drivers
        raise row.error(
            "takeover_s is missing; if the driver never took over, give the wait, with completed 0"
        )
    time_s = row.number("takeover_s")
    if not 0 <= time_s <= LONGEST_TAKEOVER_S:  # then it cannot be in seconds
        raise row.error(f"takeover_s is {time_s:g}; expected 0 to {LONGEST_TAKEOVER_S:g} s")
    unlimited = row.text("time_budget_s").lower() in ("", "inf")
    budget_s = inf if unlimited else row.number("time_budget_s")
    if budget_s < 0:
        raise row.error(f"time_budget_s is {budget_s:g}; leave it empty if there was no limit")
    completed = row.choice("completed", FLAGS) if row.has("completed") else True
    return Measured(time_s, completed, budget_s or inf)  # as in a request, 0 means no limit
