"""Runs a network whose shapes never change, in the quickest way that its device has."""

import io
import os
import warnings
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

Runtime = Callable[[Sequence[Tensor]], np.ndarray]
# In a larger network the arithmetic outweighs torch's cost for each call, and a second copy is dear.
MOST_ONNX_PARAMETERS = 50e6


def quickest_runtime(network: nn.Module, example: Sequence[Tensor]) -> Runtime:
    """It has the weights as they are now."""
    if example[0].device.type == "cpu" and sum(p.numel() for p in network.parameters()) < MOST_ONNX_PARAMETERS:
        return onnx_runtime(network, example)
    return eager_runtime(network)


def eager_runtime(network: nn.Module) -> Runtime:
    @torch.inference_mode()
    def run(inputs: Sequence[Tensor]) -> np.ndarray:
        return np.asarray(network(*inputs).cpu().numpy())

    return run


def onnx_runtime(network: nn.Module, example: Sequence[Tensor]) -> Runtime:
    """One call that lets go of the GIL, in place of hundreds."""
    # Unless this is set before it loads, ONNX Runtime reports to its makers.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    graph, names = io.BytesIO(), [f"input{number}" for number in range(len(example))]
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        # Tracing takes a second, where torch.export takes ten.
        torch.onnx.export(network, tuple(example), graph, input_names=names, dynamo=False)  # type: ignore[arg-type]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(graph.getvalue(), options, ["CPUExecutionProvider"])
    used = {given.name: names.index(given.name) for given in session.get_inputs()}

    def run(inputs: Sequence[Tensor]) -> np.ndarray:
        return np.asarray(session.run(None, {name: inputs[number].numpy() for name, number in used.items()})[0])

    return run
