"""A station under `sava up`."""

import os
import signal
import subprocess
from contextlib import contextmanager

from command_line import SAVA
from scenarios import node_pids


@contextmanager
def station(arguments):
    process = subprocess.Popen([*SAVA, "up", *(f"{k}:={v}" for k, v in arguments.items())], start_new_session=True)
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGINT)  # as a terminal's Ctrl-C does
            assert process.wait(15) == 0
        assert node_pids(arguments["namespace"]) == []
