"""Seconds that `sava collect`, `export` and `import` take as commands, on small and large inputs."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from vga_bags import write_vga_bag


def seconds(*arguments):
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "sava_ros", *arguments], check=True, capture_output=True)
    return round(time.perf_counter() - began, 1)


def round_trip(source, folder):
    return {
        "export": seconds("export", source, "--instruction", "wave", "--out", folder / "lerobot"),
        "import_lerobot": seconds("import", folder / "lerobot", "--out", folder / "from_lerobot"),
    }


for count in (2, 200):
    with tempfile.TemporaryDirectory() as scratch:
        (recipe := Path(scratch, "recipe.yaml")).write_text(f"demonstrations: {count}")
        found = {"collect": seconds("collect", "--recipe", recipe, "--out", run := Path(scratch, "run"))}
        print(json.dumps({"demonstrations": count} | found | round_trip(run / "demonstrations", Path(scratch))))
for count in (1, 4):
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(count):  # bags that are alike would count as one
            write_vga_bag(Path(scratch, "bags", str(number)), 15 + number / 10)
        bags, run = Path(scratch, "bags"), Path(scratch, "run")
        found = {"import_bags": seconds("import", bags, "--instruction", "wave", "--out", run)}
        print(json.dumps({"vga_bags_of_15_s": count} | found | round_trip(bags, Path(scratch))))
