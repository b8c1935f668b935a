"""Where tensors live, and in what precision they are multiplied."""

import os

import numpy as np
import torch
from torch import Tensor


def best_device() -> torch.device:
    """Under `torchrun`, this process's own GPU."""
    if not torch.cuda.is_available():
        return torch.device("cpu")
    return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))


def has_bfloat16(device: torch.device) -> bool:
    """It halves a step where the processor has it, and is far slower where it is emulated."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def mixed_precision() -> torch.autocast:
    device = best_device()
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device))


def to_tensor(array: np.ndarray, device: torch.device) -> Tensor:
    """Reals become float32. Pixels and counts keep their type."""
    tensor = torch.from_numpy(array).to(device)
    return tensor.float() if tensor.is_floating_point() else tensor
