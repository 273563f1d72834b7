from benchmarks.scorers.takeover import held_out_bounds


def test_the_bound_covers_the_takeovers_of_drivers_that_it_never_saw(shared_data):
    table = held_out_bounds(shared_data / "takeovers")
    assert len(table) == 311 and table["bound_s"].notna().all()
    assert 0.93 <= table["covered"].mean() <= 0.98
    assert table.groupby("time_budget_s")["covered"].mean().between(0.93, 0.98).all()
