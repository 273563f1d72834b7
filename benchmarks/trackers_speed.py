"""Rows per CPU second and memory of the gaze importers, on synthetic files in each layout."""

import argparse
import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from gaze_dynamics.io.trackers.open import format_of, read_gaze

_LONG = "-12.345678901234567"
# The header, and the text of sample i at 200 Hz; as wide as in real exports.
LAYOUTS: list[tuple[str, Callable[[int], str]]] = [
    ("t,x_deg,y_deg\n", lambda i: f"{i / 200:.3f},{i % 97 / 7:.4f},-3.2100\n"),
    (
        "section id,recording id,timestamp [ns],gaze x [px],gaze y [px],worn,fixation id,"
        "blink id,azimuth [deg],elevation [deg]\n",
        lambda i: f"{'a' * 36},{'b' * 36},{17 * 10**17 + 5 * 10**6 * i},8.5,6.5,1.0,7,,{_LONG},4\n",
    ),
    (
        "gaze_timestamp,confidence,norm_pos_x,norm_pos_y,base_data,gaze_point_3d_x,"
        f"gaze_point_3d_y,gaze_point_3d_z{',other' * 13}\n",
        lambda i: f"{i / 200:.6f},0.98,{_LONG},{_LONG},1.5-0 1.6-1{f',{_LONG}' * 16}\n",
    ),
    (
        "Recording timestamp [ms]\tSensor\tEyetracker timestamp [us]\tGaze point X [DACS px]\t"
        "Gaze point Y [DACS px]" + "\tother" * 96 + "\n",
        lambda i: f"{5 * i}\tEye Tracker\t{5000 * i}\t783\t314" + "\t2,98" * 96 + "\n",
    ),
    (
        "",
        lambda i: (
            f'{{"ts":{5000 * i},"s":0,"gidx":{i},"gp3":[-42.68,74.56,669.47]}}\n'
            + f'{{"ts":{5000 * i},"s":0,"ac":[-0.039,-10.146,0.840]}}\n' * 11
        ),
    ),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=1_200_000)
    samples = parser.parse_args().samples
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "gaze.txt"
        for header, row in LAYOUTS:
            for count in (samples // 10, samples):
                with path.open("w") as file:
                    file.write(header)
                    file.writelines(map(row, range(count)))
                start = time.process_time()
                read = sum(len(block.offsets) for block in read_gaze(path, None, print))
                taken = time.process_time() - start
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
                print(
                    f"{format_of(path, None):20} {read:9,} samples {taken:5.1f} s "
                    f"{read / taken:8,.0f} a second; peak so far {peak:.0f} MB",
                    flush=True,
                )


if __name__ == "__main__":
    main()
