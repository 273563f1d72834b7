"""The pupil, eye_events and task_classifier nodes, on real topics."""

from itertools import count
from math import inf

import numpy as np
from sensor_msgs.msg import Image

from gaze_dynamics import msg
from gaze_dynamics.core.records import Movement
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.messages.convert import nanoseconds_of, stamp_of
from gaze_dynamics.io.trackers.open import read_gaze
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.nodes.launch.live_plan import plan_launch
from gaze_dynamics.nodes.run.command import run
from gaze_dynamics.nodes.topics.types import MESSAGES
from gaze_dynamics.pipeline.config import Config
from support.eye_recordings import RATE, eye_frames, write_eye_video, write_reading_log
from support.recordings import read_table, write_zone_log
from support.ros import BEST_EFFORT, image

EYE_NODES = "pupil", "eye_events", "task_classifier"


def launch(ros, *arguments):
    """Simulated time that never starts gives no ticks, so a slow machine changes nothing."""
    for node in plan_launch(*arguments):
        if node["name"] in EYE_NODES:
            ros.start(node["executable"], node["name"], node["parameters"] | {"use_sim_time": True})


def same_tables(tmp_path, *names):
    for name in names:
        assert read_table(tmp_path / "run" / name) == read_table(tmp_path / "analyze" / name), name


def test_launched_nodes_turn_eye_images_into_events(ros):
    launch(ros, {}, {"eye": {"topic": "glasses/image_raw"}})
    pupils = ros.listen(msg.Pupil, "eye/pupil")
    events = ros.listen(msg.EyeEvent, "driver/eye_event")
    tasks = ros.listen(msg.SecondaryTask, "driver/secondary_task")
    camera, frames, indices = ros.publisher(Image, "glasses/image_raw"), eye_frames(), count()

    def stamp_at(index):
        return 100 * SECOND + index * SECOND // RATE

    def show_next():
        index = next(indices)
        camera.publish(image(frames[index % len(frames)], stamp_at(index)))
        return index

    ros.wait(lambda: events and tasks and pupils, show_next)
    while (index := show_next()) % len(frames):
        ros.wait(lambda: stamp_of(pupils[-1]) == stamp_at(index))
    lap = stamp_at(index)
    for _ in frames:
        ros.wait(lambda index=index: stamp_of(pupils[-1]) == stamp_at(index))
        index = show_next()
    ros.wait(lambda: stamp_of(events[-1]) > lap + 3 * SECOND)
    marked = [
        (Movement(event.event).label, round((nanoseconds_of(event.start) - lap) / SECOND, 1))
        for event in events
        if event.event != Movement.FIXATION and nanoseconds_of(event.start) > lap + SECOND // 2
    ]
    assert marked[:4] == [("saccade", 1), ("saccade", 2), ("blink", 2.4), ("saccade", 3)]


def test_a_users_tracker_shows_reading_and_a_bad_message_stops_nothing(ros, tmp_path):
    (tmp_path / "car.yaml").write_text("eye_tracker: {topic: tracker/gaze, time_offset_s: 50}")
    launch(ros, {"config": str(tmp_path / "car.yaml")}, {})
    tasks = ros.listen(msg.SecondaryTask, "driver/secondary_task")
    tracker = ros.publisher(msg.GazeSample, "tracker/gaze", BEST_EFFORT)
    header = MESSAGES.header(SECOND, "")
    tracker.publish(msg.GazeSample(header=header, offsets=[0.0], azimuth=[1.0, inf]))
    (gaze,) = read_gaze(write_reading_log(tmp_path / "gaze.csv", 40), None, print)
    parts = [gaze.pick(part) for part in np.array_split(np.arange(len(gaze.offsets)), 40)]
    seconds = count()

    def send_next():
        lap, index = divmod(next(seconds), len(parts))
        message = MESSAGES.message(parts[index])
        message.header.stamp.sec += 100 + 40 * lap
        tracker.publish(message)

    ros.wait(lambda: tasks and tasks[-1].task == "reading", send_next)
    assert stamp_of(tasks[-1]) > 150 * SECOND
    assert tasks[-1].labels[np.argmax(tasks[-1].probabilities)] == "reading"


def test_run_gives_what_analyze_gives_for_an_eye_video(ros, tmp_path):
    video = write_eye_video(tmp_path / "eye.mp4")
    analyze(video, tmp_path / "analyze", role="eye")
    run(video, role="eye", record=tmp_path / "run", speed=inf, namespace=ros.namespace)
    same_tables(tmp_path, "pupils.csv", "eye_events.csv", "tasks.csv")


def test_run_gives_what_analyze_gives_for_gaze_and_zones(ros, tmp_path, capsys):
    inputs = write_reading_log(tmp_path / "gaze.csv", 20), tmp_path / "zones.csv"
    write_zone_log(inputs[1], [("front", 3), ("lap", 17)], start=7)
    settings = Config(eye_tracker={"time_offset_s": 7})
    analyze(inputs, tmp_path / "analyze", config=settings)
    run(inputs, config=settings, record=tmp_path / "run", speed=inf, namespace=ros.namespace)
    same_tables(tmp_path, "eye_events.csv", "tasks.csv", "state.csv")
    assert "task: reading" in capsys.readouterr().out
