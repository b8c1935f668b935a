import subprocess
import sys

import pytest
from command_line import in_process, sava

from sava_ros.robot.description import DESCRIPTIONS


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("frobnicate", "frobnicate"),
        ("ctl dance", "dance"),
        ("ctl status --namespace 9x", "not a ROS namespace"),
        ("eval --episodes 0", "--episodes"),
        ("eval --task soup", "soup"),
        ("eval --shift sideways", "sideways"),
        ("eval --method paper", "cannot run on a grounded model"),
        ("train --recipe absent.yaml", "absent.yaml"),
        ("demo --model absent", "no model at"),
        ("up shift", "name:=value"),
        ("up colour:=red", "no argument 'colour'"),
        ("up driver:=telepathy", "driver"),
        ("up driver:=external shift:=bias", "only to driver:=sim"),
        ("up driver:=hardware", "trained only in simulation"),
        ("up driver:=hardware model:=none", "needs station:=FILE"),
        ("up use_sim_time:=true", "only to driver:=external"),
        ("doctor --station absent.yaml", "absent.yaml"),
        ("inspect other.yaml", "is no bag"),
        ("inspect absent", "there is no absent"),
        ("encode absent", "there is no absent"),
        ("import . --out run", "holds no bag"),
        ("collect rollouts --live 5", "needs --out"),
        ("up instruction:=juggle", "reads no language"),
        ("up robot:=other.yaml", "made for robot 'piper', not 'piper_x'"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (tmp_path / "other.yaml").write_text(
        (DESCRIPTIONS / "piper.yaml").read_text().replace("name: piper", "name: piper_x")
    )
    result = sava(*arguments.split(), cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert len(result.stderr.splitlines()) == 1
    assert cause in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["other.yaml"]


def test_help_imports_nothing_heavy():
    code = "import sys, sava_ros.cli.main; print({'torch', 'numpy', 'rclpy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_missing_egl_is_named_with_its_install_command():
    code = "import ctypes.util as u; u.find_library = lambda _: None; from sava_ros.cli.main import main; exit(main())"
    result = subprocess.run([sys.executable, "-c", code, "demo"], capture_output=True, text=True)
    assert result.returncode == 2
    assert "sudo apt install libegl1" in result.stderr


def test_bench_reports_each_time_beside_its_baseline(capsys, monkeypatch):
    monkeypatch.setattr("sava_ros.bench.chunks.SECONDS", 0.05)
    results = in_process(capsys, "bench", "compact_chunk", "token_cost")["results"]
    assert {"compact_chunk", "compact_chunk_eager", "chunk_with_token"} <= {result["name"] for result in results}
    assert all(0 < result["p50_ms"] <= result["p99_ms"] for result in results)
    assert "there are: compact_chunk" in sava("bench", "quick").stderr
