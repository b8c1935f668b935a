"""glibc hands large blocks back to the kernel, and the next frame or activation then faults in every page again."""

import ctypes

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
FOR_FRAMES, FOR_ACTIVATIONS = 1 << 25, 1 << 30


def keep_freed_memory(most_bytes: int = FOR_ACTIVATIONS) -> None:
    for option in (M_TRIM_THRESHOLD, M_MMAP_THRESHOLD):
        ctypes.CDLL(None).mallopt(option, most_bytes)
