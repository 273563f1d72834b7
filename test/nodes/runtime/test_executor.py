import signal
import threading
import time

import pytest
from std_msgs.msg import Empty

from gaze_dynamics import msg
from gaze_dynamics.core.records import ZoneReason
from gaze_dynamics.nodes.runtime.executor import Executor


def test_messages_timers_and_other_threads_jobs_all_run_in_the_spinning_thread(ros):
    executor, threads = ros.session.executor, {}

    def note(name):
        threads[name] = threading.current_thread()

    ros.node.create_subscription(Empty, "ping", lambda _: note("message"), 1)
    ros.publisher(Empty, "ping").publish(Empty())
    executor.call_every(0.01, lambda: note("timer"))
    threading.Thread(target=executor.call_soon, args=[lambda: note("job")]).start()
    ros.wait(lambda: len(threads) == 3)
    assert set(threads.values()) == {threading.current_thread()}


def test_a_job_that_always_has_more_to_do_starves_neither_timers_nor_messages(ros):
    executor, beats = ros.session.executor, []

    def busy():
        executor.call_soon(busy)

    busy()
    pings = ros.listen(Empty, "ping")
    executor.call_every(0.01, lambda: beats.append(None))
    ros.publisher(Empty, "ping").publish(Empty())
    ros.wait(lambda: pings and beats)


def test_missed_beats_are_not_made_up(ros):
    beats = []
    ros.session.executor.call_every(0.01, lambda: beats.append(time.monotonic()))
    time.sleep(0.2)
    ros.wait(lambda: len(beats) == 5)
    assert beats[-1] - beats[0] > 0.02


def test_a_callbacks_error_reaches_the_caller_and_later_messages_still_come(ros):
    failing = ros.node.create_subscription(Empty, "ping", lambda _: 1 / 0, 1)
    ros.publisher(Empty, "ping").publish(Empty())
    with pytest.raises(ZeroDivisionError):
        ros.wait(lambda: False)
    ros.node.destroy_subscription(failing)
    ros.settle()


def test_a_signal_that_outlasts_the_wait_does_not_make_it_endless(ros):
    executor, rescued = Executor(ros.node.context), threading.Event()

    def rescue():
        rescued.set()
        executor.call_soon(lambda: None)

    usual = signal.signal(signal.SIGUSR1, lambda *_: time.sleep(0.4))
    timers = (
        threading.Timer(0.1, signal.pthread_kill, [threading.get_ident(), signal.SIGUSR1]),
        threading.Timer(10, rescue),
    )
    try:
        for timer in timers:
            timer.start()
        executor.step(0.3)
    finally:
        for timer in timers:
            timer.cancel()
            timer.join()
        signal.signal(signal.SIGUSR1, usual)
        executor.close()
    assert not rescued.is_set()


@pytest.mark.parametrize("executor", ["SingleThreadedExecutor", "MultiThreadedExecutor"])
def test_our_nodes_run_on_a_stock_executor(ros, face_clip, executor):
    script = f"""
import signal, rclpy, rclpy.executors
from gaze_dynamics.nodes.main import start_node

rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
stopped = []
signal.signal(signal.SIGTERM, lambda *_: stopped.append(True))
executor, closers = rclpy.executors.{executor}(), []
for kind in "driver_state", "zone_classifier", "perspective_selector", "face", "camera":
    node = rclpy.create_node(kind)
    closers.append(start_node(node, kind))
    executor.add_node(node)
while not stopped:
    executor.spin_once(0.1)
for close in closers:
    close()
executor.shutdown()
rclpy.shutdown()
"""
    zones = ros.listen(msg.GazeZone, "driver/gaze_zone")
    states = ros.listen(msg.DriverState, "driver/state")
    process = ros.python(
        script,
        *("--ros-args", "-r", f"__ns:=/{ros.namespace}"),
        *("-p", f"source:={face_clip}", "-p", "loop:=true"),
    )
    ros.wait(lambda: any(zone.reason == ZoneReason.OBSERVED for zone in zones), ros.check_processes)
    ros.wait(lambda: states and "cabin" not in states[-1].missing_inputs)
    ros.report("face")
    process.terminate()
    assert process.wait(30) == 0, process.output()
