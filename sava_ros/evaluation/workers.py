"""Spreads simulation over the cores, with a progress bar."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from threading import Thread
from typing import TypeVar

import cv2
import torch

from sava_ros import cluster
from sava_ros.model.model import Model
from sava_ros.model.model_file import load_model
from sava_ros.model.policy import Policy
from sava_ros.progress import progress

Job = TypeVar("Job")
Result = TypeVar("Result")
MIN_JOBS_PER_WORKER = 4


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _start_worker() -> None:
    Thread(target=_exit_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job], title: str) -> list[Result]:
    """Over this host's cores, and over every process of a `torchrun`. Results come in the jobs' order."""
    own, cores = cluster.own_share(jobs), len(os.sched_getaffinity(0)) // cluster.processes_on_this_host()
    workers = max(1, min(cores, len(own) // MIN_JOBS_PER_WORKER, int(os.environ.get("SAVA_WORKERS") or cores)))
    # An OpenGL context does not survive a fork.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    try:
        return cluster.gather(list(progress(pool.map(work, own), title, len(own))))
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def shared_model(path: Path) -> Model:
    return load_model(path)


@cache
def shared_policy(path: Path, base: bool, instruction: str = "") -> Policy:
    return Policy(shared_model(path), base, instruction)
