"""Prints its process's CPU time, for `live.py`. Importing it starts it, in either environment.

Each line is "cpu", the monotonic clock, all CPU seconds, and those of the threads that decode.
"""

import os
import threading
import time


def _report() -> None:
    while True:
        decoders = [thread for thread in threading.enumerate() if thread.name == "capture"]
        clocks = [time.pthread_getcpuclockid(thread.ident) for thread in decoders if thread.ident]
        decoding = sum(map(time.clock_gettime, clocks))
        os.write(1, f"\ncpu {time.monotonic()} {time.process_time()} {decoding}\n".encode())
        time.sleep(1)


threading.Thread(target=_report, daemon=True).start()
