"""A test's own node, and the nodes that it starts in this process or in others."""

import json
import os
import re
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.qos import QoSProfile, ReliabilityPolicy
from std_msgs.msg import Empty

from gaze_dynamics.core.records import Frame
from gaze_dynamics.nodes.runtime.session import one_process, ros_session
from gaze_dynamics.nodes.topics.publishers import image_message

PATIENCE_S = 120  # reached only by a failing test, however loaded the machine
_PLANNER = Path(__file__).parents[2] / "examples" / "planner.py"
BEST_EFFORT = QoSProfile(depth=5, reliability=ReliabilityPolicy.BEST_EFFORT)


def image(pixels, stamp):
    return image_message(Frame(stamp=stamp, pixels=pixels))


class Process(subprocess.Popen):
    def __init__(self, command, log):
        self._log = log
        with log.open("w") as file:
            super().__init__(command, stdout=file, stderr=subprocess.STDOUT)

    def output(self):
        return self._log.read_text()


class Probe:
    def __init__(self, session, namespace, folder, cleanup):
        self.session = session
        self.namespace = namespace
        self.node = session.create_node("probe")
        self.reports = {}
        self._processes = []
        self._folder = folder
        self._cleanup = cleanup
        self.node.create_subscription(DiagnosticArray, "/diagnostics", self._on_report, 100)
        self._echo = self.node.create_publisher(Empty, "echo", 10)
        self._echoes = self.listen(Empty, "echo")

    def listen(self, kind, topic, qos=1000):
        messages = []
        self.node.create_subscription(kind, topic, lambda message: messages.append(message), qos)
        return messages

    def publisher(self, kind, topic, qos=10):
        """One that somebody listens to."""
        publisher = self.node.create_publisher(kind, topic, qos)
        self.wait(publisher.get_subscription_count)
        return publisher

    def wait(self, condition, meanwhile=lambda: None, every_s=0.03):
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting; last reports: {self.reports}"
            if self.session.stopping:
                raise KeyboardInterrupt
            meanwhile()
            self.session.spin_until(condition, every_s)

    def settle(self):
        """Let this process's nodes take what was published here: it was delivered at once."""
        for _ in range(3):  # the second echo is in a fresh round of the executor, the third ends it
            count = len(self._echoes)
            self._echo.publish(Empty())
            self.wait(lambda count=count: len(self._echoes) > count)

    @contextmanager
    def other_participant(self):
        with ros_session(one_process(self.namespace), {}) as session:
            yield session.create_node("other")

    def report(self, node, condition=lambda status: True, meanwhile=lambda: None):
        """The node's next heartbeat that meets the condition."""
        self.reports.pop(node, None)
        self.wait(lambda: node in self.reports and condition(self.reports[node]), meanwhile)
        return self.reports[node]

    def count(self, node, name):
        values = {item.key: item.value for item in self.report(node).values}
        return int(values.get(name) or values[f"/{self.namespace}/{name}"])

    def start(self, executable, name=None, parameters=None, prelude=""):
        """A node in a process of its own."""
        name = name or executable
        code = f"{prelude}\nfrom gaze_dynamics.nodes.main import main\n"
        code += f"exit(main({executable!r}))"
        arguments = ["--ros-args", "-r", f"__ns:=/{self.namespace}", "-r", f"__node:={name}"]
        for key, value in (parameters or {}).items():
            arguments += ["-p", f"{key}:={json.dumps(value)}"]
        return self.python(code, *arguments)

    def kill(self, process):
        """At once. Its shared memory, which it holds a lock file for, goes when the test ends."""
        for handle in Path(f"/proc/{process.pid}/fd").iterdir():
            lock = os.path.realpath(handle)
            if re.fullmatch(r"/dev/shm/fast(rtps|dds)_[0-9a-f]+_el", lock):
                for file in (lock, lock.removesuffix("_el")):
                    self._cleanup.callback(Path(file).unlink, missing_ok=True)
        process.kill()
        process.wait()

    def start_planner(self, *arguments):
        code = f"import runpy; runpy.run_path({str(_PLANNER)!r}, run_name='__main__')"
        return self.python(code, "--ros-args", "-r", f"__ns:=/{self.namespace}", *arguments)

    def call(self, service, name, **request):
        client = self.node.create_client(service, name)
        self.wait(client.service_is_ready)
        futures = []
        self.wait(
            lambda: any(future.done() for future in futures),
            lambda: futures.append(client.call_async(service.Request(**request))),
            every_s=1,
        )
        self.node.destroy_client(client)
        return next(future.result() for future in futures if future.done())

    def python(self, code, *arguments, python=sys.executable):
        log = self._folder / f"{uuid.uuid4().hex}.log"
        process = Process([python, "-c", code, *map(str, arguments)], log)
        self._cleanup.callback(end_process, process)
        self._processes.append(process)
        return process

    def check_processes(self):
        for process in self._processes:
            assert process.poll() is None, f"{process.args} ended:\n{process.output()[-2000:]}"

    def _on_report(self, report):
        for status in report.status:
            namespace, _, name = status.name.rpartition("/")
            if namespace == f"/{self.namespace}":
                self.reports[name] = status


@contextmanager
def open_probe(folder, variables=None):
    namespace = f"test_{uuid.uuid4().hex[:8]}"
    with ros_session(one_process(namespace), variables or {}) as session, ExitStack() as cleanup:
        # Nodes in the probe's own session share its participant, so that delivery is at once.
        session.privacy.shared = True
        yield Probe(session, namespace, folder, cleanup)


def end_process(process):
    process.terminate()  # a killed process leaves its shared memory behind
    try:
        process.wait(10)
    finally:
        process.kill()
