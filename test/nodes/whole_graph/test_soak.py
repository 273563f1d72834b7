"""One round of the soak's faults; `benchmarks/soak/__main__.py` runs them for hours."""

import runpy
from pathlib import Path

from support.interfaces import messages_of

BENCHMARKS = Path(__file__).parents[3] / "benchmarks"


def test_the_oracle_forbids_ready_after_a_lapse_until_the_driver_has_been_watched():
    names = runpy.run_path(str(BENCHMARKS / "soak_oracle.py"))
    oracle, truth, allowed = names["Oracle"](), names["Truth"], []
    for seen in ("ATTENTIVE", "ATTENTIVE", "UNSEEN", "UNSEEN", "ATTENTIVE", "ATTENTIVE"):
        oracle.fed(truth[seen], 0.8)
        allowed.append(oracle.allows_ready())
    assert allowed == [False, True, True, False, False, True]
    oracle.time_jumped_back()
    assert not oracle.allows_ready()


def test_the_graph_outlives_each_fault_and_is_never_falsely_ready(ros):
    messages_of("can_msgs")
    code = f"import sys; sys.path.append({str(BENCHMARKS)!r}); from soak import main; exit(main())"
    soak = ros.python(code, "--minutes", 0)
    assert soak.wait(600) == 0, soak.output()
