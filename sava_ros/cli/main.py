"""The `sava` program. Commands import what they need only when they run."""

import atexit
import gc
import signal
import sys

import typer

from sava_ros.cli import bench, collect, commission, ctl, data, demo, doctor, encode, evaluate, train, up, urdf
from sava_ros.errors import USER_ERROR_STATUS, SavaError

app = typer.Typer(
    help="Self-Adaptive VLA: a robot policy that adapts to miscalibrated joints after one failed trial.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(demo.demo)
app.command()(up.up)
app.command()(ctl.ctl)
app.command()(doctor.doctor)
app.command()(urdf.urdf)
app.command()(data.inspect)
app.command("import")(data.import_)
app.command()(data.export)
app.command()(collect.collect)
app.command()(train.train)
app.command()(commission.commission)
app.command()(encode.encode)
app.command()(encode.replay)
app.command("eval")(evaluate.evaluate)
app.command()(bench.bench)


def main() -> int:
    atexit.register(gc.freeze)  # or Python's exit would search all that was imported for garbage
    # A shell starts background jobs with SIGINT ignored, so it is set as well.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    try:
        return int(app(sys.argv[1:] or ["--help"], prog_name="sava", standalone_mode=False) or 0)
    except typer.TyperException as error:
        message = " ".join(error.format_message().split())
    except (SavaError, OSError) as error:
        message = str(error)
    print(f"sava: {message}", file=sys.stderr)
    return USER_ERROR_STATUS
