"""The nodes' entry points. Signals are caught before the slow imports, so Ctrl-C is always clean."""

import gc
import importlib
import os
import signal
import sys
from threading import Event

from sava_ros.errors import USER_ERROR_STATUS, SavaError
from sava_ros.heap import FOR_FRAMES, keep_freed_memory

# What no arm is waiting for gives way to what one is.
NICENESS = {"recorder": 5, "encoder": 5, "console": 10}


def run(name: str) -> int:
    stopping = Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    # Workers give up the interpreter at every tensor operation, and should get it back soon.
    sys.setswitchinterval(0.0005)
    keep_freed_memory(FOR_FRAMES)

    import rclpy
    from rclpy.signals import SignalHandlerOptions

    from sava_ros.nodes.wiring.environment import RANGE, without_shared_memory
    from sava_ros.nodes.wiring.station_node import StationNode

    StationNode.stopping = stopping
    os.environ.setdefault(RANGE, "LOCALHOST")
    if name in ("driver", "encoder"):
        os.environ.update(without_shared_memory(rclpy.get_rmw_implementation_identifier()))
    os.nice(NICENESS.get(name, 0))
    # With rclpy's own handlers nothing can be published after a signal, a last hold included.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = getattr(importlib.import_module(f"sava_ros.nodes.{name}"), f"{name.title()}Node")()
        gc.freeze()  # a full collection over all that was imported would stall the node
        node.spin()
        node.finish()
        node.destroy_node()
    except (SavaError, OSError) as error:
        renamed = [word.removeprefix("__node:=") for word in sys.argv if word.startswith("__node:=")]
        print(f"sava {renamed[0] if renamed else name}: {error}", file=sys.stderr)
        return USER_ERROR_STATUS
    finally:
        # Ctrl-C arrives twice, from the terminal and from the launcher; Python drops handlers as it exits.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        rclpy.shutdown()
    return 0


def simulator() -> int:
    return run("simulator")


def physics() -> int:
    return run("physics")


def driver() -> int:
    return run("driver")


def camera() -> int:
    return run("camera")


def policy() -> int:
    return run("policy")


def recorder() -> int:
    return run("recorder")


def encoder() -> int:
    return run("encoder")


def console() -> int:
    return run("console")


if __name__ == "__main__":
    sys.exit(run(sys.argv[1]))
