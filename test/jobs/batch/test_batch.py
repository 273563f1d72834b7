import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.jobs.batch import batch
from support.recordings import read_table, write_zone_log

distributed = pytest.importorskip("distributed", reason="needs the batch extra")
BIN = Path(sys.executable).parent
CALM, BUSY = [("front", 10)], [("front", 15), ("lap", 5), ("front", 10)]


def log(folder, name, glances):
    write_zone_log(folder / name, glances)
    return folder / name


def statuses(fleet):
    return {row["name"]: row["status"] for row in fleet["recordings"]}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture(scope="module")
def cluster():
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        yield cluster


@pytest.fixture
def scheduler(cluster):
    return {"scheduler": cluster.scheduler_address}


def test_a_bad_bag_fails_alone_and_the_command_resumes(tmp_path):
    (tmp_path / "bad.mcap").write_bytes(b"not a bag")
    inputs = [log(tmp_path, "calm.csv", CALM), "bad.mcap", log(tmp_path, "busy.csv", BUSY)]
    command = [BIN / "gaze-dynamics", "batch", *inputs, "--out", "out", "--workers", "2"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert line.startswith("error: bad: ")
    calm, bad, busy = read_table(tmp_path / "out/fleet.csv")
    assert [row["status"] for row in (calm, bad, busy)] == ["done", "failed", "done"]
    assert (calm["alerts"], bad["alerts"], busy["alerts"]) == ("0", "", "1")
    fleet = json.loads((tmp_path / "out/fleet.json").read_text())["fleet"]
    assert fleet["road_share"] == pytest.approx(35 / 40, abs=0.01)
    assert fleet["alerts_per_hour"] == pytest.approx(90, rel=0.01)
    analyze(inputs[2], tmp_path / "alone")
    assert read_table(tmp_path / "out/busy/state.csv") == read_table(tmp_path / "alone/state.csv")

    written = (tmp_path / "out/calm/zones.csv").stat().st_mtime_ns
    assert batch([inputs[0], inputs[2]], tmp_path / "out")["reused"] == 2
    assert (tmp_path / "out/calm/zones.csv").stat().st_mtime_ns == written


def test_results_of_other_inputs_are_replaced_only_when_asked(tmp_path, scheduler):
    batch(log(tmp_path, "drive.csv", CALM), tmp_path / "out", **scheduler)
    changed = log(tmp_path, "drive.csv", BUSY)
    (row,) = batch(changed, tmp_path / "out", **scheduler)["recordings"]
    assert "--overwrite" in row["error"]
    assert len(read_table(tmp_path / "out/drive/glances.csv")) == 1
    assert batch(changed, tmp_path / "out", overwrite=True, **scheduler)["fleet"]["alerts"] == 1


def test_a_study_is_summed_by_driver_and_names_stay_text(tmp_path, scheduler):
    drivers = {"a.csv": "=1+1", "b.csv": "<b>", "c.csv": "<b>", "gone.csv": "<b>"}
    for name in list(drivers)[:3]:
        log(tmp_path, name, CALM)
    entries = [{"inputs": name, "driver": driver} for name, driver in drivers.items()]
    (tmp_path / "study.yaml").write_text(json.dumps({"recordings": entries}))
    fleet = batch(tmp_path / "study.yaml", **scheduler)
    assert statuses(fleet) == {"a": "done", "b": "done", "c": "done", "gone": "failed"}
    assert fleet["drivers"]["<b>"]["duration_s"] == pytest.approx(20, abs=0.2)
    assert read_table(tmp_path / "results/fleet.csv")[0]["driver"] == "'=1+1"
    page = (tmp_path / "results/fleet.html").read_text()
    assert "<td>&lt;b&gt;</td>" in page
    assert 'href="./a/report.html"' in page


def test_a_killed_worker_loses_nothing(tmp_path, cluster, scheduler):
    inputs = [log(tmp_path, "long.csv", BUSY * 12), log(tmp_path, "short.csv", CALM)]
    (nanny,) = cluster.workers.values()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(batch, inputs, tmp_path / "out", **scheduler)
        wait_for((tmp_path / "out/long/zones.csv").exists)
        os.kill(nanny.pid, signal.SIGKILL)
        assert statuses(running.result()) == {"long": "done", "short": "done"}
    assert len(read_table(tmp_path / "out/long/zones.csv")) == 12 * 30 * 20


@pytest.mark.parametrize(
    ("inputs", "out", "options", "cause"),
    [
        (["a.csv"], None, {}, "--out"),
        (["study.yaml", "a.csv"], "out", {}, "names its own recordings"),
        (["a.csv"], "out", {"workers": 0}, "--workers"),
        (["a.csv"], "out", {"config": "none.yaml"}, "none.yaml"),
        (["a.csv"], "out", {"scheduler": "nonsense://127.0.0.1:1"}, "no Dask scheduler"),
        (["a.csv"], "mine", {}, "fleet.csv: already exists"),
        (["a.csv"], "mine", {"overwrite": True}, "fleet.csv: .* did not write it"),
        (["mine"], "mine/out", {}, "inside an input"),
    ],
)
def test_refusals_name_their_cause(tmp_path, monkeypatch, inputs, out, options, cause):
    monkeypatch.chdir(tmp_path)
    log(tmp_path, "a.csv", CALM)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/fleet.csv").write_text("my own")
    with pytest.raises(InputError, match=cause):
        batch(inputs, out, **options)
    assert (tmp_path / "mine/fleet.csv").read_text() == "my own"
