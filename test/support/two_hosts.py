"""Two computers, as private network namespaces joined by a veth pair. Neither has a route out."""

import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from support.ros import PATIENCE_S, Process, end_process

NEAR, FAR = "10.77.0.1", "10.77.0.2"
_HOLD = "mount -t tmpfs tmpfs /dev/shm && ip link set lo up && echo up && exec cat"
_AWAIT_LINK = 'until ip link show wire | grep -q "state UP"; do sleep 0.05; done'


class Host:
    """It has its own shared memory, and lasts as long as `cleanup`."""

    def __init__(self, unshare, folder, cleanup):
        self._folder, self._cleanup = folder, cleanup
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        command = [*unshare, "--net", "--mount", "sh", "-c", _HOLD]
        holder = subprocess.Popen(command, text=True, stderr=subprocess.STDOUT, **pipes)
        cleanup.enter_context(holder)
        if (answer := holder.stdout.readline().strip()) != "up":
            raise OSError(answer)
        self.pid = holder.pid
        self.enter = ["nsenter", f"-t{self.pid}", "-U", "-n", "-m", "-w", "--preserve-credentials"]

    def shell(self, line):
        result = subprocess.run([*self.enter, "sh", "-c", line], capture_output=True, text=True)
        if result.returncode:
            raise OSError(result.stderr.strip())

    def python(self, code, *arguments, **variables):
        """With ROS's stock settings, but for `variables`."""
        stock = ["env", "-u", "ROS_AUTOMATIC_DISCOVERY_RANGE", "-u", "ROS_LOCALHOST_ONLY"]
        settings = [f"{name}={value}" for name, value in variables.items()]
        command = [*self.enter, *stock, *settings, sys.executable, "-c", code, *map(str, arguments)]
        process = Process(command, self._folder / f"{uuid.uuid4().hex}.log")
        self._cleanup.callback(end_process, process)
        return process

    def watch(self, *topics, **variables):
        code = Path(__file__).with_name("watcher.py").read_text()
        return self.python(code, *topics, **variables)


@contextmanager
def two_hosts(folder):
    with ExitStack() as cleanup:
        try:
            near = Host(["unshare", "--user", "--map-root-user"], folder, cleanup)
            far = Host([*near.enter, "unshare"], folder, cleanup)
            near.shell(f"ip link add wire type veth peer name wire netns {far.pid}")
            for host, address in (near, NEAR), (far, FAR):
                host.shell(f"ip address add {address}/24 dev wire && ip link set wire up")
            # The link comes up a second later, and Fast DDS looks for it only as it starts.
            for host in near, far:
                host.shell(f"timeout {PATIENCE_S} sh -c '{_AWAIT_LINK}'")
        except OSError as error:
            pytest.skip(f"needs `unshare`, `nsenter`, `ip` and user namespaces: {error}")
        yield near, far


def heard(watcher):
    return set(watcher.output().split())


def wait_until_heard(watcher, topics, senders=()):
    deadline = time.monotonic() + PATIENCE_S
    while missing := set(topics) - heard(watcher):
        for process in (watcher, *senders):
            assert process.poll() is None, process.output()
        assert time.monotonic() < deadline, (missing, [item.output() for item in senders])
        time.sleep(0.1)
