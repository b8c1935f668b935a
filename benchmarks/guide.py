"""Follows docs/own-data.md word for word, and then measures the model that it gives.

The reader's files are stand-ins: the demonstrations are the simulator's, exported to LeRobot, and the station is the
simulator. Every prompt is answered with Enter. Run it again in the same folder to resume.
"""

import argparse
import json
import os
import re
import secrets
import shlex
import signal
import subprocess
from pathlib import Path

GUIDE = Path(__file__).parents[1] / "docs/own-data.md"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--demonstrations", type=int, default=600)
parser.add_argument("--episodes", type=int, default=100)
options = parser.parse_args()
options.folder.mkdir(parents=True, exist_ok=True)
guide = GUIDE.read_text()
os.chdir(options.folder)
os.environ |= {"ROS_DOMAIN_ID": str(1 + secrets.randbelow(100)), "XDG_DATA_HOME": str(Path("stations").absolute())}


def run(command, **more):
    print(f"$ {command}", flush=True)
    return subprocess.run(shlex.split(command), input="\n" * 1000, text=True, **more)


def stop(station):
    if station:
        station.send_signal(signal.SIGINT)
        station.wait()


if not Path("my_demos").exists():
    Path("scripted.yaml").write_text(f"demonstrations: {options.demonstrations}")
    run("sava collect --recipe scripted.yaml --out scripted", check=True)
    run("sava export scripted/demonstrations --instruction 'carry the corn to the plate' --out my_demos", check=True)
Path("mapping.yaml").write_text("{}")
Path("station.yaml").write_text("driver: sim")
Path("recipe.yaml").write_text(re.search(r"```yaml\n(.*?)```", guide, re.DOTALL)[1])

station, result = None, {}
try:
    for command in "".join(re.findall(r"```sh\n(.*?)```", guide, re.DOTALL)).splitlines():
        if command.startswith("sava train"):
            stop(station)
        if command.startswith("sava up"):
            station = subprocess.Popen(shlex.split(command))
            while '"ready": true' not in run("sava ctl status --json", capture_output=True).stdout:
                assert station.poll() is None, "the station did not start"
        elif command == "sava commission":
            result["commissioned"] = run(command).returncode == 0
        else:
            run(command, check=True)
finally:
    stop(station)

for shift, method in [("none", "base"), *((s, m) for s in ("bias", "encoder") for m in ("base", "grounded"))]:
    protocol = f"--shift {shift} --method {method} --episodes {options.episodes} --trials 1 --seed 2028 --out eval"
    scored = run(f"sava eval --model runs/mine/grounded {protocol} --json", check=True, stdout=subprocess.PIPE)
    result[f"{method}, shift {shift}"] = {
        k: v for k, v in json.loads(scored.stdout).items() if k.startswith(("steady", "error"))
    }
print(json.dumps(result))
