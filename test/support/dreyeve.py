"""A synthetic folder laid out like DR(eye)VE."""

import pandas as pd


def write_dreyeve(folder, drives, maneuvers=()):
    """Each drive is a list of (event, zone, scene_x, samples) at 10 Hz, by a driver of its own."""
    (folder / "drives").mkdir(parents=True)
    numbers = range(1, len(drives) + 1)
    for number, looks in zip(numbers, drives, strict=True):
        rows = [look[:3] for look in looks for _ in range(look[3])]
        table = pd.DataFrame(rows, columns=["event", "zone", "scene_x"])
        table = table.assign(
            t=table.index / 10, speed_kmh=72.0, course_deg=(350 + table.index / 2) % 360
        )
        table.to_csv(folder / "drives" / f"{number:02}.csv.gz")
    drivers = pd.DataFrame({"drive": numbers, "driver": [f"D{number}" for number in numbers]})
    drivers.to_csv(folder / "drives.csv")
    rows = [(number, *maneuver) for number in numbers for maneuver in maneuvers]
    columns = ["drive", "maneuver", "start_s", "mid_s", "end_s"]
    pd.DataFrame(rows, columns=columns).to_csv(folder / "maneuvers.csv")
