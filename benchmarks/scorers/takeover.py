"""The fitted takeover bound on the simulator takeovers of Goodridge et al., University of Leeds."""

from pathlib import Path

import pandas as pd

from benchmarks.datasets.table import read_table
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.takeover_fit import Measured, fit_condition


def held_out_bounds(folder: Path) -> pd.DataFrame:
    """Each takeover, with the `bound_s` that the other drivers give for its time budget.

    All count as attentive, since the study's only task is one of listening.
    """
    table = read_table(folder / "leeds.csv", driver=str, time_budget_s=float, takeover_s=float)
    for driver, own in table.groupby("driver"):
        others = table[table["driver"] != driver]
        takeovers = [
            Measured(time_s, budget_s=budget_s)
            for time_s, budget_s in zip(others["takeover_s"], others["time_budget_s"], strict=True)
        ]
        fits = fit_condition(takeovers, StateParameters().attentive_bound_s).by_budget
        bounds = {fit.budgets_s[0]: fit.time.bound_s for fit in fits}
        table.loc[own.index, "bound_s"] = own["time_budget_s"].map(bounds)
    return table.assign(covered=table["takeover_s"] <= table["bound_s"])
