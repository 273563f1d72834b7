"""One round of the soak's faults; `python -m benchmarks.soak` runs them for hours."""

from benchmarks.soak.oracle import Oracle, Truth
from support.interfaces import messages_of
from support.manual import ROOT


def test_the_oracle_forbids_ready_after_a_lapse_until_the_driver_has_been_watched():
    oracle, allowed = Oracle(), []
    for seen in ("ATTENTIVE", "ATTENTIVE", "UNSEEN", "UNSEEN", "ATTENTIVE", "ATTENTIVE"):
        oracle.fed(Truth[seen], 0.8)
        allowed.append(oracle.allows_ready())
    assert allowed == [False, True, True, False, False, True]
    oracle.time_jumped_back()
    assert not oracle.allows_ready()


def test_the_graph_outlives_each_fault_and_is_never_falsely_ready(ros):
    messages_of("can_msgs")
    code = f"import sys; sys.path.append({str(ROOT)!r})\nfrom benchmarks.soak.__main__ import main"
    code += "\nexit(main())"
    soak = ros.python(code, "--minutes", 0)
    assert soak.wait(600) == 0, soak.output()
